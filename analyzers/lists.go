package analyzers

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/spelling"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
	"github.com/mapmutcheck/mapmutcheck/internal/finding/check"
)

// A nameList is the value of a flag that takes names, separated by commas.
type nameList struct {
	names    *[]string
	validate func(name string) error
	adds     bool // to the names that are there, so that the flag can be repeated
}

func (l nameList) String() string {
	if l.names == nil { // package flag asks a zero value
		return ""
	}
	return strings.Join(*l.names, ",")
}

func (l nameList) Set(text string) error {
	var names []string
	if l.adds {
		names = *l.names
	}
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if err := l.validate(name); err != nil {
			return err
		}
		names = append(names, name)
	}
	*l.names = names
	return nil
}

func validateCheck(name string) error {
	if !slices.Contains(finding.Checks, name) {
		return fmt.Errorf("unknown check %q; the checks are %s", name, strings.Join(finding.Checks, ", "))
	}
	return nil
}

func validateRule(name string) error {
	byCheck := map[string][]string{finding.DirectiveCheck: slices.Sorted(maps.Keys(finding.DirectiveRules))}
	for _, a := range checks {
		_, rules := check.Help(a)
		for _, rule := range rules {
			byCheck[a.Name] = append(byCheck[a.Name], rule.Name)
		}
	}
	if rules, ok := byCheck[name]; ok {
		return fmt.Errorf("%q is a check and not a rule; its rules are %s", name, strings.Join(rules, ", "))
	}
	all := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(byCheck))...)))
	if !slices.Contains(all, name) {
		return fmt.Errorf("unknown rule %q; did you mean %q?", name, spelling.Nearest(name, all))
	}
	return nil
}
