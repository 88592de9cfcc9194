package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/command/settings"
)

// noFile is the value of -config and -baseline that reads none.
const noFile = "off"

// configure checks the names in opts, and fills in from the settings file what no flag has set.
func (c *command) configure(opts options, dir string) (options, error) {
	flags := opts.analyzerFlags()
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		if err := c.analyzer.Flags.Set(name, flags[name]); err != nil {
			return opts, fmt.Errorf("-%s: %w", name, err)
		}
	}
	file := opts.config
	if file == "" {
		found, err := settings.Find(dir)
		if err != nil || found == "" {
			return opts, err
		}
		file = paths.Relative(dir, found)
	}
	if file == noFile {
		return opts, nil
	}
	s, err := settings.Read(file, c.analyzer.Flags.Set)
	if s.Baseline != "" {
		s.Baseline = paths.Relative(dir, s.Baseline)
	}
	return opts.over(s), err
}

// over returns o with the settings that its flags leave open.
func (o options) over(s settings.Settings) options {
	o.exclude = s.Exclude
	if !o.given["review"] {
		o.levels.Review = s.Review
	}
	if !o.given["strict"] {
		o.levels.Strict = s.Strict
	}
	if !o.given["checks"] {
		o.checks = strings.Join(s.Checks, ",")
	}
	if !o.given["disable"] {
		// The flag -enable wins over the file's disable too.
		o.disable = slices.DeleteFunc(s.Disable, func(rule string) bool { return slices.Contains(o.enable, rule) })
	}
	if !o.given["enable"] {
		o.enable = s.Enable
	}
	if !o.given["tags"] {
		o.tags = strings.Join(s.Tags, ",")
	}
	if !o.given["baseline"] && !o.given["write-baseline"] {
		o.baseline = s.Baseline
	}
	return o
}
