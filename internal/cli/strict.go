package cli

import (
	"context"

	"github.com/mapmutcheck/mapmutcheck/internal/driver"
	"github.com/mapmutcheck/mapmutcheck/internal/output"
	"github.com/mapmutcheck/mapmutcheck/internal/unit"
)

// A StrictFinding is a finding, with absolute file names, and its fix alone as
// a unified diff, or "" if it has none.
type StrictFinding struct {
	unit.Finding
	Diff string
}

// StrictFindings analyses what args name, with their tests, at the strict level
// and prints nothing. dir is the absolute working folder. A package that cannot
// be analysed has no findings.
func StrictFindings(ctx context.Context, dir, tags string, args []string) ([]StrictFinding, error) {
	result, err := driver.Run(ctx, driver.Config{Dir: dir, Args: args, Tags: tags, Tests: true, Flags: options{strict: true}.analyzerFlags()})
	if err != nil {
		return nil, err
	}
	report := output.Report{Result: result, Dir: dir}
	findings := make([]StrictFinding, len(result.Findings))
	for i, f := range result.Findings {
		patches, _ := planFixes(report, f)
		findings[i] = StrictFinding{f, unifiedDiff(report, patches)}
	}
	return findings, nil
}
