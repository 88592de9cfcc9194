package unit

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"log"
	"os"

	"golang.org/x/tools/go/analysis"
)

// work serves the driver until it hangs up. A panic is not recovered from: the
// driver has to cope with a stack overflow anyway, and treats the two alike.
func work(a *analysis.Analyzer) {
	log.SetFlags(0)
	requests, replies := gob.NewDecoder(bufio.NewReader(os.Stdin)), gob.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // a stray print must not pass for a reply

	if err := registerFacts(a); err != nil {
		log.Fatalf("registering the facts: %v", err)
	}
	var setup Setup
	if err := requests.Decode(&setup); err != nil {
		log.Fatalf("reading the setup: %v", err)
	}
	for name, value := range setup.Flags {
		if err := a.Flags.Set(name, value); err != nil {
			log.Fatalf("setting -%s: %v", name, err)
		}
	}

	memory := watchMemory(setup.Resident)
	dependencies := newDependencies()
	for {
		req := new(Request)
		if err := requests.Decode(req); errors.Is(err, io.EOF) {
			os.Exit(0)
		} else if err != nil {
			log.Fatalf("reading a request: %v", err)
		}
		if memory.isShort() {
			dependencies.dropDecoded()
		}
		imports := dependencies.importsOf(req)
		go func() {
			reply := analyse(a, req, imports, memory)
			reply.ID = req.ID
			if err := replies.Encode(reply); err != nil {
				log.Fatalf("writing a reply: %v", err)
			}
		}()
	}
}
