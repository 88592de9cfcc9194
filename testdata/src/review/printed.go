package review

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"example.com/shelf"
)

func printAll(m map[string]int) {
	for name, n := range m { // want `is printed, in a new order each time`
		fmt.Println(name, n)
	}
}

func defineFormat(formats map[string]bool) *string {
	var names []string
	for name := range formats { // want `is shown in the help`
		names = append(names, name)
	}
	return flag.String("format", "", "one of "+strings.Join(names, ", "))
}

type stickers map[string]string

func (l stickers) String() (text string) {
	for k, v := range l { // want `is printed`
		text += k + "=" + v + " "
	}
	return text
}

func describe(l stickers) { fmt.Printf("labels: %v\n", l) }

func rejectUnknown(unknown map[string]bool) {
	var names []string
	// reason: any-error
	for name := range unknown {
		names = append(names, name)
	}
	fmt.Println(errors.New("unknown: " + strings.Join(names, ", ")))
}

func validate(problems map[string]string) {
	// reason: any-error
	for name, problem := range problems {
		fmt.Println(name, problem)
	}
}

func dumpState(m map[string]int) {
	// reason: diagnostics
	for name, n := range m {
		fmt.Println(name, n)
	}
}

func install(tools map[string]string, run func(string)) {
	// reason: diagnostics
	for name, command := range tools {
		fmt.Println("installing", name)
		run(command)
	}
}

func printBooks(books map[string]int) {
	// reason: in-dependency
	fmt.Println(shelf.Describe(books))
	fmt.Println(shelf.Titles(books)) // want `data that Titles takes from books in map order is printed`
}

// One finding speaks for the package.
func printBooksAgain(books map[string]int) { fmt.Println(shelf.Titles(books)) }
