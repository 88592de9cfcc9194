package cli

import (
	"context"
	"errors"
	"os"

	"github.com/mapmutcheck/mapmutcheck/internal/command/driver"
	"github.com/mapmutcheck/mapmutcheck/internal/command/output"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder"
)

// staticFindings serves mapmutcheck test. It analyses at the strict level, since
// a failing test has already supplied the evidence that the default level asks for.
func staticFindings(ctx context.Context, dirs []string, tags string) ([]forceorder.Finding, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	flags := options{strict: true}.analyzerFlags()
	result, err := driver.Run(ctx, driver.Config{Dir: dir, Args: dirs, Tags: tags, Tests: true, Flags: flags})
	if err != nil {
		return nil, err
	}

	report := output.Report{Result: result, Dir: dir}
	var findings []forceorder.Finding
	for _, f := range result.Findings {
		finding := forceorder.Finding{Position: forceorder.Position(f.Start), Message: f.Text()}
		for _, related := range f.Related {
			finding.Related = append(finding.Related, forceorder.Position(related.Start))
		}
		if patches, _ := planFixes(report, f); len(patches) > 0 {
			finding.Fix, finding.Diff = f.Fix.Message, unifiedDiff(report, patches)
		}
		findings = append(findings, finding)
	}
	if len(result.Failures) > 0 {
		err = errors.New(report.Failure(result.Failures[0]))
	}
	return findings, err
}
