// Package proof compares the plans from before and after a rewrite. It does no I/O.
//
// Apart from moves and new keyed_* resources, each object must have the same action and
// values in both, and each output the same value. A family whose list was already edited
// is the exception: the first plan shifts its objects, so the second must instead be free
// of what check finds. What depends on that family may only come to less harm.
package proof

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A Violation is a difference that the rewrite must not make.
type Violation struct {
	Fact, Remedy string
	// Families has the converted family that the object is in. For any other object or
	// output, it has those that this depends on.
	Families []facts.FamilyID
}

// ByHand is the usual remedy.
const ByHand = "Convert it by hand, and run migrate."

type comparison struct {
	decision.Set
	violations []Violation
	upstreams  map[string]facts.Upstream
}

// Compare returns the violations. findings is what check finds in the second plan.
func Compare(before, after *plan.Plan, findings match.Report, decisions decision.Set) []Violation {
	c := &comparison{Set: decisions, upstreams: map[string]facts.Upstream{}}
	expected := map[string]*plan.Object{}
	for _, o := range before.Objects {
		if !IsEdited(c.Set, o.Address) && !c.isRemoved(o) {
			expected[identityOf(o, c.Rekeyed(o.Address))] = o
		}
	}
	for _, o := range after.Objects {
		identity := identityOf(o, o.Address)
		earlier := expected[identity]
		delete(expected, identity)
		switch {
		case IsEdited(c.Set, o.Address), c.isRemoved(o), earlier == nil && o.Memory != nil && !o.Existed():
		case earlier == nil && o.Imported:
			// Terraform 1.5 does not see that the object is moving to that address.
			c.add(o.Address, "Delete its import block, which has done its work.", "%s would be imported again.")
		case earlier == nil:
			c.add(o.Address, ByHand, "%s would be created, which it was not before the rewrite.")
		default:
			c.compareObjects(earlier, o, after)
		}
	}
	for _, identity := range slices.Sorted(maps.Keys(expected)) {
		c.add(expected[identity].Address, ByHand, "%s would no longer be in the plan.")
	}
	for _, name := range slices.Sorted(maps.Keys(before.Outputs)) {
		if _, differs := after.Outputs[name].DifferenceFrom(before.Outputs[name]); !differs {
			continue
		}
		if upstream := c.Tree.UpstreamOfOutput(name); !c.hasEdited(upstream) && !c.onlyTheClock(upstream) {
			fact := fmt.Sprintf("The output %s would change.", message.Quote(name))
			c.violations = append(c.violations, Violation{fact, ByHand, c.converted(upstream.Families)})
		}
	}
	for _, o := range findings {
		if IsEdited(c.Set, o.Address) {
			c.add(o.Address, "Undo the edit to its list, run fix and apply, then edit the list again.",
				"Objects of %s that are still wanted would be destroyed or replaced.")
		}
	}
	return c.violations
}

func (c *comparison) compareObjects(earlier, now *plan.Object, after *plan.Plan) {
	at, differs := now.DifferenceFrom(earlier.Planned)
	switch {
	case !differs && now.Action == earlier.Action:
	case c.onlyTheClock(c.upstream(now.Address)):
	case c.hasEdited(c.upstream(now.Address)) && isNoWorse(now.Action, earlier.Action):
		// The values that it takes from the edited family no longer shift.
	case now.Action != earlier.Action:
		c.add(earlier.Address, ByHand,
			"The plan would %[2]s %[1]s. Before the rewrite it would %[3]s it.", now.Action, earlier.Action)
	default:
		c.add(earlier.Address, ByHand, "%[2]s of %[1]s would change.", describePath(after, at))
	}
}

// isRemoved reports whether an object is the keyed_count of a family that goes on to names.
func (c *comparison) isRemoved(o *plan.Object) bool {
	if o.Memory == nil {
		return false
	}
	_, b := c.Tree.Find(o.Address)
	return slices.ContainsFunc(c.All, func(d decision.Decision) bool {
		return d.Converts() && d.Numbering != nil && slices.Contains(d.Numbering.Counts, b)
	})
}

func (c *comparison) upstream(at address.Address) facts.Upstream {
	name := at.InConfiguration().String()
	if _, known := c.upstreams[name]; !known {
		c.upstreams[name] = c.Tree.Upstream(at)
	}
	return c.upstreams[name]
}

func (c *comparison) hasEdited(upstream facts.Upstream) bool {
	return slices.ContainsFunc(upstream.Families, func(f *facts.Family) bool { return c.For(f).Edited })
}

// onlyTheClock reports whether something differs between any two plans, and depends on
// nothing that is converted.
func (c *comparison) onlyTheClock(upstream facts.Upstream) bool {
	return upstream.HasClock && c.converted(upstream.Families) == nil
}

// add records a violation. The address is the format's first operand.
func (c *comparison) add(at address.Address, remedy, format string, operands ...any) {
	families := c.converted([]*facts.Family{c.Tree.FamilyAt(at)})
	if families == nil {
		families = c.converted(c.upstream(at).Families)
	}
	c.violations = append(c.violations,
		Violation{fmt.Sprintf(format, append([]any{at}, operands...)...), remedy, families})
}

func (c *comparison) converted(families []*facts.Family) (ids []facts.FamilyID) {
	for _, f := range families {
		if c.For(f).Converts() {
			ids = append(ids, f.ID())
		}
	}
	return ids
}

// identityOf tells an existing object by its address in the state, and a new one by the
// address that it will have.
func identityOf(o *plan.Object, destination address.Address) string {
	if o.Existed() {
		return "at " + o.Origin().String()
	}
	return "for " + destination.String()
}

// IsEdited reports whether an address is in a family whose list was already edited.
func IsEdited(decisions decision.Set, at address.Address) bool {
	return len(at) > 0 && (decisions.At(at).Edited || IsEdited(decisions, at.Module()))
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
