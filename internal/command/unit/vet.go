package unit

import (
	"log"
	"os"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/mapmutcheck/mapmutcheck/internal/base/toolchain"
)

// isVetCommand recognises the three ways in which go vet and go fix call a tool.
func isVetCommand(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	if len(args) == 1 && (last == "-V=full" || last == "-flags") {
		return true
	}
	// The name is not enough, as in: mapmutcheck -baseline known.cfg
	var job Job
	return strings.HasSuffix(last, ".cfg") && readJob(last, &job) == nil && job.ImportPath != ""
}

func vet(a *analysis.Analyzer, args []string) {
	delayFirstCollection()
	var job Job
	isPackage := readJob(args[len(args)-1], &job) == nil
	// The go command exports its version. It hides what a tool says about -flags,
	// so this is said for the named packages, and not for each of their imports.
	if err := toolchain.Check(os.Getenv("GOVERSION")); err != nil && isPackage {
		if job.VetxOnly {
			os.Exit(0)
		}
		log.New(os.Stderr, "mapmutcheck: ", 0).Fatal(err)
	}
	if job.VetxOnly {
		singlechecker.Main(factsOnly(a))
	}
	singlechecker.Main(printingNotices(a))
}

// printingNotices returns a variant of a that prints its notices, for which
// the vet protocol has no place. The go command passes standard error on.
func printingNotices(a *analysis.Analyzer) *analysis.Analyzer {
	variant := *a
	variant.Run = func(pass *analysis.Pass) (any, error) {
		result, err := runForResult(a, pass)
		if err != nil {
			return nil, err
		}
		stderr := log.New(os.Stderr, "", 0)
		for _, n := range result.Notices {
			stderr.Printf("%s: note: %s", pass.Fset.Position(n.Pos), n.Message)
		}
		return result, nil
	}
	return &variant
}
