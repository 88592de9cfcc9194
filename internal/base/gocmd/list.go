package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// NoPGO keeps a default.pgo file from having every import listed, and compiled, again.
const NoPGO = "-pgo=off"

// List runs go list with some flags. Of the fields that make it do more work, which
// [Package] marks as costly, it asks only for those that are named.
func (g *Go) List(ctx context.Context, flags, patterns []string, costly ...string) ([]*Package, error) {
	fields := slices.Clone(costly)
	for field := range reflect.TypeFor[Package]().Fields() {
		if field.Tag.Get("list") != "costly" {
			fields = append(fields, field.Name)
		}
	}
	out, err := g.Run(ctx, slices.Concat([]string{"list", NoPGO, "-e", "-json=" + strings.Join(fields, ",")}, flags, []string{"--"}, patterns)...)
	if err != nil {
		return nil, err
	}
	var packages []*Package
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(Package)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("cannot read the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}
