package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestPageShowsTheExamples ties the manual to the files that the scripts use:
// it links to each, and a block that follows the link has the file's exact text.
func TestPageShowsTheExamples(t *testing.T) {
	var pages []byte
	for _, name := range []string{"../docs/integrations.md", "../docs/editors.md"} {
		page, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, page...)
	}
	shown := map[string]string{}
	linkAndBlock := regexp.MustCompile("\\]\\((\\.\\./examples/[^)]+)\\)(?:.*\n\n```\\w+\n([^`]*)```)?")
	for _, m := range linkAndBlock.FindAllStringSubmatch(string(pages), -1) {
		shown[m[1]] = m[2]
	}
	for host := range strings.FieldsSeq("github-actions golangci-lint pre-commit neovim helix emacs vscode") {
		files, _ := filepath.Glob("../examples/" + host + "/*")
		if len(files) == 0 {
			t.Errorf("no example for %s", host)
		}
		for _, file := range files {
			want, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if block, isLinked := shown[file]; !isLinked {
				t.Errorf("no page links to %s", file)
			} else if block != "" && block != string(want) {
				t.Errorf("for %s the page shows\n%s\nbut the file has\n%s", file, block, want)
			}
		}
	}
}
