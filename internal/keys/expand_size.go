package keys

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// checkSize refuses a result that is too large to send. Each row has its own copy of
// every level's item, so a parent's long list is repeated for each of its children.
func checkSize(rows []row, levels []*level, problems *message.Problems) {
	copies := map[*node]int64{}
	for _, r := range rows {
		for _, n := range r.nodes {
			copies[n]++
		}
	}
	var total, most int64
	var remedy string
	for _, l := range levels {
		byAttribute := map[string]int64{}
		for _, n := range l.nodes {
			if total += copies[n]; !hasMembers(n.shown) {
				total += copies[n] * countValues(n.shown)
				continue
			}
			for name, v := range n.shown.Elements() {
				byAttribute[name.AsString()] += copies[n] * countValues(v)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(byAttribute)) {
			if total += byAttribute[name]; byAttribute[name] > most {
				most = byAttribute[name]
				remedy = fmt.Sprintf("Add omit = [%s] to the level %s, which saves %s.",
					message.Quote(name), message.Quote(l.name), message.Number(int(byAttribute[name])))
			}
		}
	}
	if total > limit.ExpandedValues {
		if 2*most < total-limit.ExpandedValues || remedy == "" {
			remedy += " Use omit for whatever else the rows do not need, or split the collection."
		}
		problems.Add(fmt.Sprintf("The rows would hold %s values, over the limit of %s.",
			message.Number(int(total)), message.Number(limit.ExpandedValues)), remedy)
	}
}

func countValues(v cty.Value) int64 {
	count := int64(1)
	if v.IsKnown() && !v.IsNull() && v.CanIterateElements() {
		for _, element := range v.Elements() {
			count += countValues(element)
		}
	}
	return count
}
