package testinput

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
)

// This file finds where order counts in a JSON or YAML document that a test
// expects: in a sequence and within a scalar, but not among a mapping's members.

// A sequence holds the text of each element. A scalar is a sequence of one.
type sequence []string

// ordersTwoEntries reports whether text, read in the given way, has two entries
// of one map in s in a fixed order.
func (s scope) ordersTwoEntries(text string, reading known.Reading) bool {
	if !s.showsTwoEntries(text) {
		return false
	}
	if !reading.Has(known.AsDocument) {
		return true
	}
	sequences := jsonSequences(json.RawMessage(text))
	if !json.Valid([]byte(text)) {
		sequences = yamlSequences(text)
	}
	return slices.ContainsFunc(sequences, func(elements sequence) bool {
		inOneElement := len(elements) > 1 && slices.ContainsFunc(elements, s.showsTwoEntries)
		return !inOneElement && s.showsTwoEntries(strings.Join(elements, "\n"))
	})
}

func jsonSequences(value json.RawMessage) []sequence {
	var (
		members  map[string]json.RawMessage
		elements []json.RawMessage
		found    []sequence
	)
	switch {
	case json.Unmarshal(value, &members) == nil:
		for _, name := range slices.Sorted(maps.Keys(members)) {
			elements = append(elements, members[name])
		}
	case json.Unmarshal(value, &elements) != nil:
		return []sequence{{string(value)}}
	case len(elements) > 1:
		var array sequence
		for _, element := range elements {
			array = append(array, string(element))
		}
		found = append(found, array)
	}
	for _, element := range elements {
		found = append(found, jsonSequences(element)...)
	}
	return found
}

// yamlSequences reads block style, by indentation. It takes a sequence in flow
// style for a scalar, and leaves out any line with a mapping in that style.
func yamlSequences(text string) []sequence {
	var found []sequence
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		switch {
		case isItem(line):
			if items := itemsFrom(lines[i:]); len(items) > 1 {
				found = append(found, items)
			}
		case strings.HasSuffix(strings.TrimRight(line, "+-"), "|"), strings.HasSuffix(strings.TrimRight(line, "+-"), ">"):
			found = append(found, sequence{strings.Join(block(lines[i:]), "\n")})
		}
		if !strings.Contains(line, "{") {
			found = append(found, sequence{line})
		}
	}
	return found
}

// itemsFrom returns the items of the sequence that lines starts with.
func itemsFrom(lines []string) (items sequence) {
	for depth := indent(lines[0]); len(lines) > 0 && indent(lines[0]) == depth && isItem(lines[0]); {
		item := block(lines)
		items, lines = append(items, strings.Join(item, "\n")), lines[len(item):]
	}
	return items
}

// block returns the first line and those that are indented below it.
func block(lines []string) []string {
	end := 1
	for end < len(lines) && indent(lines[end]) > indent(lines[0]) {
		end++
	}
	return lines[:end]
}

func isItem(line string) bool { return strings.HasPrefix(strings.TrimSpace(line)+" ", "- ") }

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
