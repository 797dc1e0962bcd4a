package fix

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
)

// A choice is the decision on a family for every root, with what differs between them.
type choice struct {
	decision.Decision
	// keys and edited are the Decision's Keys and Edited, for each root.
	keys   map[*root]map[string][]string
	edited map[*root]bool
}

func refused(c choice, reason string) choice { return choice{Decision: c.Refused(reason)} }

// choices has one for each family that was asked for.
type choices []choice

// in returns the decisions as one root sees them.
func (all choices) in(r *root) decision.Set {
	var decisions []decision.Decision
	for _, c := range all {
		if r.has(c.Module) {
			c.Keys, c.Edited = c.keys[r], c.edited[r]
			decisions = append(decisions, c.Decision)
		}
	}
	return decision.NewSet(r.tree, decisions)
}

// revised makes each choice to convert again.
func (all choices) revised(revise func(choice) choice) choices {
	all = slices.Clone(all)
	for i, c := range all {
		if c.Converts() {
			all[i] = revise(c)
		}
	}
	return all
}

func (all choices) converted() choices {
	return slices.DeleteFunc(slices.Clone(all), func(c choice) bool { return !c.Converts() })
}
