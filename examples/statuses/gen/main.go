// Gen writes constants.go, in a different order from time to time.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
	"time"
)

func main() {
	table, err := os.ReadFile("statuses.txt")
	if err != nil {
		log.Fatal(err)
	}
	codes := make(map[string]string)
	for line := range strings.Lines(string(table)) {
		name, code, _ := strings.Cut(strings.TrimSpace(line), " ")
		codes[name] = code
	}

	var out strings.Builder
	fmt.Fprintf(&out, "// Code generated at %s. DO NOT EDIT.\n\npackage statuses\n\n", time.Now().Format(time.StampMicro))
	for name, code := range codes {
		fmt.Fprintf(&out, "const %s = %s\n", name, code)
	}
	if err := os.WriteFile("constants.go", []byte(out.String()), 0o666); err != nil {
		log.Fatal(err)
	}
}
