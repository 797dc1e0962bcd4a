package migrate

import (
	"context"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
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
}

// Check finds the damage that applying the plan as it is would do.
func Check(ctx context.Context, planner *Planner, allowed []address.Address, gates Gates) (CheckResult, error) {
	p, err := planner.plan(ctx, "Planning")
	if err != nil {
		return CheckResult{}, err
	}
	report, err := Analyse(ctx, p, match.Options{Source: planner.Source(planner.dialect(ctx, p))})
	report, accepted := report.Accept(allowed, true)
	result := CheckResult{Verdict: Verdict{Partial: p.Partial, Allowed: accepted, Collections: append(match.Report{}, report.Findings()...)}}
	result.Breaches, result.UnusedPatterns = gates.check(p, allowed)
	result.Clean = len(result.Collections)+len(result.Breaches) == 0
	return result, err
}
