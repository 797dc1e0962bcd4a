package migrate

import (
	"context"
	"errors"
	"fmt"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/lint"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// A Verdict is what check and migrate both say of a plan.
type Verdict struct {
	// Clean is set when the plan is safe to apply.
	Clean bool `json:"clean"`
	// Partial is set when the plan leaves objects out, so Clean says nothing of them.
	Partial bool `json:"partial"`
	// Allowed counts the findings that the user accepted.
	Allowed     int          `json:"allowed"`
	Collections match.Report `json:"collections"`
}

// A CheckResult is a verdict, with the gates that were asked for.
type CheckResult struct {
	Verdict
	Breaches []Breach `json:"breaches"`
	// UnusedPatterns were given to protect, and match no object.
	UnusedPatterns []string `json:"unused_patterns"`
	// Notes do not make the plan unsafe.
	Notes []match.Note `json:"notes"`
}

// Check finds the damage that applying the plan as it is would do.
func Check(ctx context.Context, planner *Planner, allowed []address.Address, gates Gates) (CheckResult, error) {
	p, err := planner.plan(ctx, "Planning")
	if err != nil {
		return CheckResult{}, withUnknownKeys(planner, err)
	}
	report, err := Analyse(ctx, p, match.Options{Source: planner.Source(planner.dialect(ctx, p))})
	if err == nil {
		report, err = withNestedShifts(ctx, planner, p, report)
	}
	notes := report.Notes()
	report, accepted := report.Accept(allowed, true)
	result := CheckResult{
		Verdict: Verdict{Partial: p.Partial, Allowed: accepted, Collections: append(match.Report{}, report.Findings()...)},
		Notes:   notes,
	}
	result.Breaches, result.UnusedPatterns = gates.check(p, allowed)
	result.Clean = len(result.Collections)+len(result.Breaches) == 0
	return result, err
}

// withUnknownKeys adds to a plan's error what lint knows of its cause, which is often in a
// caller and not where the CLI points.
func withUnknownKeys(planner *Planner, err error) error {
	if !errors.Is(err, tfcli.ErrUnknownRepetition) {
		return err
	}
	var causes message.Problems
	if source := planner.Source(planner.FolderDialect()); source != nil {
		for _, finding := range lint.UnknownKeys(source) {
			causes.Add(fmt.Sprintf("%s:%d: %s", message.Visible(finding.File), finding.Line, finding.Message), finding.Fix)
		}
	}
	if causes.Len() == 0 {
		return err
	}
	return fmt.Errorf("%w\n\nThe likely cause, from lint's rule unknown-key:\n\n%w", err, causes.Err())
}
