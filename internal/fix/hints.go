package fix

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A probe is what a plan shows of a family's lists, in one instance of its module.
type probe struct {
	*plan.Object
	// Size is the number of items, and Lengths has that of each list that may be a pool.
	Size    int
	Lengths []int
	// Items is nil unless the family counts over one list.
	Items []any
}

func probeOf(o *plan.Object) probe {
	input, _ := o.Input.Value.(map[string]any)
	number := func(v any) int {
		text, _ := v.(json.Number)
		n, _ := strconv.Atoi(text.String()) // What is not known counts as 0.
		return n
	}
	p := probe{Object: o, Size: number(input["size"])}
	p.Items, _ = input["items"].([]any)
	lengths, _ := input["lengths"].([]any)
	for _, length := range lengths {
		p.Lengths = append(p.Lengths, number(length))
	}
	return p
}

// hintsFor adds what the plans show to what the user said of a family.
func (seen observation) hintsFor(d decision.Decision) facts.Hints {
	hints := d.Hints
	hints.Pools = slices.Clone(hints.Pools)
	var probes []probe
	for _, r := range seen.roots {
		hints.Masked = append(hints.Masked, seen.plans[r].masked[d.Module]...)
		probes = append(probes, seen.plans[r].probes[d.ID()]...)
	}
	for _, p := range probes {
		for i, length := range p.Lengths {
			if length > 0 && length < p.Size {
				hints.Pools = append(hints.Pools, d.Reading.MayBePools[i].Name)
			}
		}
		hints.Repeats = hints.Repeats || hasRepeats(p.Items, d.Reading.Paths())
	}
	return hints
}

func hasRepeats(items []any, paths [][]string) bool {
	seen := map[string]bool{}
	for _, item := range items {
		var parts []any
		for _, path := range paths {
			parts = append(parts, valueAt(item, path))
		}
		identity, _ := json.Marshal(parts) // It came from JSON.
		if seen[string(identity)] && !slices.Contains(parts, nil) {
			return true
		}
		seen[string(identity)] = true
	}
	return false
}

func valueAt(value any, path []string) any {
	for _, step := range path {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = object[step]
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		}
	}
	return value
}

// maskedArguments returns, for each module, the arguments that a plan masks, as in
// facts.Hints.
func maskedArguments(p *plan.Plan, tree *facts.Tree) map[*facts.Module][]string {
	masked := map[*facts.Module][]string{}
	for _, o := range p.Objects {
		member := tree.MemberAt(o.Address)
		if member == nil {
			continue
		}
		for _, path := range o.Sensitive {
			// A mark deeper in the value stays on it, wherever it is copied to.
			m, argument := member.Family.Module, member.Address+"."+path
			if path == plan.ArgumentOf(path) && !slices.Contains(masked[m], argument) {
				masked[m] = append(masked[m], argument)
			}
		}
	}
	return masked
}
