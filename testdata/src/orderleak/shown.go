package orderleak

import (
	"database/sql"
	"encoding/json"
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

// What is printed is as often read by a program as by a person.
func printAll(m map[string]int) {
	for name, n := range m {
		fmt.Println(name, n)
	}
}

func complain(problems map[string]string) {
	for name, problem := range problems {
		fmt.Fprintf(os.Stderr, "%s: %s\n", name, problem)
	}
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

func printInLibrary(m map[string]int) {
	lib.Print(m)
	fmt.Println(shelf.Popular(m))
}
