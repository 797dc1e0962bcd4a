package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/nested"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// withNestedShifts adds to a report the shifts inside single resources. It asks the CLI for
// the schemas only if the plan looks as if it had one.
func withNestedShifts(ctx context.Context, planner *Planner, p *plan.Plan, report match.Report) (match.Report, error) {
	shifted := slices.DeleteFunc(slices.Clone(report), func(o match.Outcome) bool { return len(o.Shifts) == 0 })
	shifts := slices.DeleteFunc(nested.Shifts(p), func(s nested.Shift) bool {
		// Another item's values explain it.
		return slices.ContainsFunc(shifted, func(o match.Outcome) bool { return o.Address.Contains(s.Object.Address) })
	})
	schemas := &tfjson.ProviderSchemas{}
	if len(shifts) > 0 && (planner.PlansItself() || planner.Program != "") {
		planner.Progress("Reading the providers' schemas with " + planner.Name())
		if err := planner.Schemas(ctx, schemas); errors.Is(err, tfcli.ErrInterrupted) {
			return nil, err
		}
	}
	for _, s := range shifts {
		o, path := match.Outcome{Address: s.Object.Address.Block()}, p.Secrets.Path(plan.Value{Path: s.Path})
		fact := fmt.Sprintf("what is at %s[%d] passes to %[1]s[%[3]d]", path, s.From, s.To)
		switch isList, known := s.IsInList(schemas); {
		case !known:
			fact += ". That was not judged: it is harmless in a set, and only the provider's schema tells. " +
				"Run check with the CLI in the root module"
			o.Notes = []match.Note{{Address: s.Object.Address, Text: fact}}
		case !isList:
			continue
		case s.Forces:
			o.Hazards = []match.Hazard{
				{Kind: match.NestedShift, Address: s.Object.Address, Reason: fact + ", and that list forces replacement"},
			}
			o.Remedies = []match.Remedy{
				{Advice: "Add and remove only at the end of that list, or manage its elements as resources of their own."},
			}
		default:
			o.Notes = []match.Note{
				{Address: s.Object.Address, Text: fact + ". The provider may change each element into the next, and drop the last"},
			}
		}
		report = append(report, o)
	}
	return report, nil
}
