package orderleak

import (
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"os"
	"sort"
	"strings"

	"github.com/ryanuber/columnize"

	"example.com/fixtures/orderleak/lib"
	"example.com/shelf"
)

func printAll(m map[string]int) {
	// reason: printed
	for name, n := range m { // want `is printed, in a new order each time`
		fmt.Println(name, n)
	}
}

func complain(problems map[string]string) {
	for name, problem := range problems {
		fmt.Fprintf(os.Stderr, "%s: %s\n", name, problem)
	}
}

func defineFormat(formats map[string]bool) *string {
	var names []string
	for name := range formats { // want `is shown in the help`
		names = append(names, name)
	}
	return flag.String("format", "", "one of "+strings.Join(names, ", "))
}

type menu struct {
	items  map[string]int
	labels []string
}

func (m *menu) View() string {
	// reason: on-screen
	for label := range m.items { // want `goes into a table or a user interface`
		m.labels = append(m.labels, label)
	}
	return strings.Join(m.labels, "\n")
}

func sortedRows(m map[string]int) []string {
	var names []string
	for name := range m {
		names = append(names, name)
	}
	rows := strings.Split(columnize.SimpleFormat(names), "\n")
	sort.Strings(rows)
	return rows
}

type registry interface{ Users() []string }

type memory map[string]bool

func (m memory) Users() (users []string) {
	for user := range m {
		users = append(users, user)
	}
	return users
}

func serveUsers(w http.ResponseWriter, r registry) error { return json.NewEncoder(w).Encode(r.Users()) }

func serveStatus(w http.ResponseWriter, peers map[string]bool) error {
	var status struct{ Peers []string }
	for peer := range peers {
		status.Peers = append(status.Peers, peer)
	}
	return json.NewEncoder(w).Encode(status)
}

func echo(w http.ResponseWriter, r *http.Request) {
	for name, values := range r.Header {
		fmt.Fprintln(w, name, values)
	}
}

func renderPage(w io.Writer, t *template.Template, m map[string]int) error {
	var data struct{ Names []string }
	// reason: in-template
	for name := range m { // want `is rendered by a template`
		data.Names = append(data.Names, name)
	}
	return t.Execute(w, data)
}

type stickers map[string]string

func (l stickers) String() (text string) {
	for k, v := range l { // want `is printed`
		text += k + "=" + v + " "
	}
	return text
}

func describe(l stickers) { fmt.Printf("labels: %v\n", l) }

func createView(db *sql.DB, columns map[string]bool) error {
	var names []string
	for name := range columns {
		names = append(names, name)
	}
	_, err := db.Exec("CREATE VIEW v AS SELECT " + strings.Join(names, ", ") + " FROM t")
	return err
}

// The terms of a condition mean the same in any order.
func deleteWhere(db *sql.DB, columns map[string]bool) error {
	var terms []string
	for name := range columns {
		terms = append(terms, name+" IS NULL")
	}
	_, err := db.Exec("DELETE FROM t WHERE " + strings.Join(terms, " AND "))
	return err
}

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

// The shell sorts these.
func printCompletions(tags map[string]bool) {
	for tag := range tags {
		fmt.Println(tag)
	}
}

func printInLibrary(m map[string]int) {
	lib.Print(m)
	fmt.Println(shelf.Popular(m))
}

func printBooks(books map[string]int) {
	// reason: in-dependency
	fmt.Println(shelf.Describe(books))
	fmt.Println(shelf.Titles(books)) // want `data that Titles takes from books in map order is printed`
}

// One finding speaks for the package.
func printBooksAgain(books map[string]int) { fmt.Println(shelf.Titles(books)) }
