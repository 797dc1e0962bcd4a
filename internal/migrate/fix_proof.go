package migrate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

const proofRemedy = "Leave its family out with --only, or convert it by hand and run migrate."

// compare is the proof. Apart from moves, new keyed_* resources and shifts that no
// longer happen, each object must have the same action and values as in the first
// plan, and each output the same value.
func (r *fixRun) compare(after *plan.Plan) error {
	var problems message.Problems
	edited := slices.ContainsFunc(r.families, r.needsEvidence)
	// An existing object is identified by its address in the state, and a new one by the
	// address that it will have.
	expected := map[string]*plan.Object{}
	for _, o := range r.before.Objects {
		if !r.isInEditedFamily(o.Address) {
			expected[identityOf(o, r.numbered(r.named(o.Address)))] = o
		}
	}
	for _, o := range after.Objects {
		identity := identityOf(o, o.Address)
		earlier := expected[identity]
		delete(expected, identity)
		switch {
		case r.isInEditedFamily(o.Address), earlier == nil && o.Memory != nil && !o.Existed():
		case earlier == nil && o.Imported:
			// Terraform 1.5 does not see that the object is moving to that address.
			problems.Add(fmt.Sprintf("%s would be imported again.", o.Address), "Delete its import block, which has done its work.")
		case earlier == nil:
			problems.Add(fmt.Sprintf("%s would be created, which it was not before the rewrite.", o.Address), proofRemedy)
		case edited && isNoWorse(o.Action, earlier.Action):
			// It may refer to the edited family, whose values no longer shift.
		case o.Action != earlier.Action:
			problems.Add(fmt.Sprintf("The plan would %s %s. Before the rewrite it would %s it.", o.Action, earlier.Address, earlier.Action), proofRemedy)
		default:
			if at, differs := o.DifferenceFrom(earlier.Planned); differs {
				problems.Add(fmt.Sprintf("%s of %s would change.", describePath(after, at), earlier.Address), proofRemedy)
			}
		}
	}
	for _, identity := range slices.Sorted(maps.Keys(expected)) {
		problems.Add(fmt.Sprintf("%s would no longer be in the plan.", expected[identity].Address), proofRemedy)
	}
	for _, name := range slices.Sorted(maps.Keys(r.before.Outputs)) {
		if _, differs := after.Outputs[name].DifferenceFrom(r.before.Outputs[name]); differs && !edited {
			problems.Add(fmt.Sprintf("The output %s would change.", message.Quote(name)), proofRemedy)
		}
	}
	// For an edited family there is nothing to compare with, so it must pass check.
	for _, o := range r.findings {
		if r.isInEditedFamily(o.Address) {
			problems.Add(fmt.Sprintf("Objects of %s that are still wanted would be destroyed or replaced.", o.Address),
				"Undo the edit to its list, run fix and apply, then edit the list again.")
		}
	}
	return problems.Err()
}

func identityOf(o *plan.Object, destination address.Address) string {
	if o.Existed() {
		return "at " + o.Origin().String()
	}
	return "for " + destination.String()
}

func (r *fixRun) isInEditedFamily(at address.Address) bool {
	for depth := range at {
		if r.needsEvidence(r.familyAt(at[:depth+1])) {
			return true
		}
	}
	return false
}

// isNoWorse reports whether an action does no more to an object than another did.
func isNoWorse(action, earlier plan.Action) bool {
	harm := []plan.Action{plan.Keep, plan.Update, plan.Replace}
	return action == earlier || slices.Contains(harm, action) && slices.Index(harm, action) < slices.Index(harm, earlier)
}

func describePath(p *plan.Plan, at plan.Value) string {
	if at.Path == "" {
		return "An empty value or a type"
	}
	return p.Secrets.Path(at)
}
