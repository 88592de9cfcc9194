package scripts

import "fmt"

func count(m map[string]int) {
	// reason: developer-tool
	for name, n := range m {
		fmt.Println(name, n)
	}
}
