// Package review holds the loops that -review passes, each by an assumption, and
// those that it asks about although there is no evidence of harm.
package review

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

func Check(limits map[string]int) error {
	// reason: any-error
	for name, n := range limits {
		if n < 0 {
			return fmt.Errorf("%s is negative", name)
		}
	}
	return nil
}

func FlushAll(sinks map[string]interface{ Flush() error }) error {
	var errs []error
	// reason: any-error, separate-entries
	for _, sink := range sinks {
		errs = append(errs, sink.Flush())
	}
	return errors.Join(errs...)
}

// It looks at every entry unless the query fails.
func Settle(open map[string]int, isPaid func(string) (bool, error)) error {
	// reason: any-error
	for id := range open {
		paid, err := isPaid(id)
		if err != nil {
			return err
		}
		if paid {
			delete(open, id)
		}
	}
	return nil
}

type logger interface {
	Infof(format string, args ...any)
	Fatal(args ...any)
}

func MustDrain(queues map[string]int, log logger) {
	// reason: any-error
	for name, n := range queues {
		if n > 0 {
			log.Fatal("still in use")
			return
		}
		delete(queues, name)
	}
}

type Team struct {
	Name    string
	Lead    *Person
	Founded time.Time
}

type Person struct{ Teams []string }

func Notify(peers map[string]io.Writer, message []byte) {
	// reason: separate-entries
	for _, peer := range peers {
		peer.Write(message)
	}
}

func Link(teams map[int]*Team) {
	// reason: separate-entries
	for _, team := range teams {
		team.Lead.Teams = append(team.Lead.Teams, team.Name)
	}
}

func Named(teams map[int]*Team, name string) *Team {
	// reason: one-match
	for _, team := range teams {
		if team.Name == name {
			return team
		}
	}
	return nil
}

func ByName(teams map[int]*Team) map[string]*Team {
	byName := map[string]*Team{}
	// reason: unique-names
	for _, team := range teams {
		byName[team.Name] = team
	}
	return byName
}

func Oldest(teams map[int]*Team) (oldest *Team) {
	// reason: unique-names
	for _, team := range teams {
		if oldest == nil || team.Founded.Before(oldest.Founded) {
			oldest = team
		}
	}
	return oldest
}

func Sorted(teams map[int]*Team) (all []*Team) {
	// reason: unique-names
	for _, team := range teams {
		all = append(all, team)
	}
	slices.SortFunc(all, func(a, b *Team) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func Put(cache map[string]int, key string, limit int) {
	if len(cache) >= limit {
		// reason: any-may-go
		for victim := range cache {
			delete(cache, victim)
			break
		}
	}
	cache[key] = 1
}

func Prefix(headers map[string]string) {
	// reason: new-keys-skipped
	for name, value := range headers {
		if !strings.HasPrefix(name, "x-") {
			headers["x-"+name] = value
		}
	}
}

func Total(prices map[string]float64) (sum float64) {
	// reason: rounding
	for _, price := range prices {
		sum += price
	}
	return sum
}

func Names(ages map[string]int, sorted bool) (names []string) {
	// reason: sorted-elsewhere
	for name := range ages {
		names = append(names, name)
	}
	if sorted {
		slices.Sort(names)
	}
	return names
}

func Complain(unknown map[string]int, log logger) {
	var names []string
	// reason: diagnostics
	for name := range unknown {
		fmt.Fprintln(os.Stderr, name)
		names = append(names, name)
	}
	log.Infof("unknown: %v", names)
}

func Disband(teams map[string]*Team, before time.Time) {
	// reason: unique-names
	for _, team := range teams {
		if team.Founded.Before(before) {
			delete(teams, team.Name)
		}
	}
}

func mount(mux *http.ServeMux, routes map[string]http.Handler) {
	// reason: in-dependency
	for pattern, handler := range routes {
		mux.Handle(pattern, handler)
	}
}

func Forward(dst, src http.Header) {
	// reason: unique-names
	for name, values := range src {
		for _, value := range values {
			dst.Add(name, value)
		}
	}
}

func Command(program string, settings map[string]string) *exec.Cmd {
	cmd := exec.Command(program)
	// reason: environment
	for name, value := range settings {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

func Accept(w http.ResponseWriter, query map[string]string, allowed map[string]bool) bool {
	// reason: any-error
	for name := range query {
		if !allowed[name] {
			http.Error(w, "unknown parameter "+name, http.StatusBadRequest)
			return false
		}
	}
	return true
}

const verbose = false

func announce(name string) {
	if verbose {
		fmt.Println(name)
	}
}

func Announce(members map[string]bool) {
	// reason: separate-entries
	for name := range members {
		announce(name)
	}
}
