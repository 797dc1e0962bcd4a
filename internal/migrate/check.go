package migrate

import (
	"context"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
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

// Check finds what would be an accident if the plan were applied as it is.
func Check(ctx context.Context, planner *Planner, allowed []address.Address) (Verdict, error) {
	p, err := planner.plan(ctx, "Planning")
	if err != nil {
		return Verdict{}, err
	}
	source, _ := config.Load(".", planner.dialect(ctx, p)) // The plan is enough without it.
	report, err := analyse(ctx, p, match.Options{Source: source})
	report, accepted := report.Accept(allowed, true)
	findings := report.Findings()
	return Verdict{Clean: len(findings) == 0, Partial: p.Partial, Allowed: accepted, Collections: append(match.Report{}, findings...)}, err
}
