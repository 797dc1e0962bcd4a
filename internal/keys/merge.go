package keys

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Merge joins maps, and refuses a key that two of them hold. Like Terraform's
// merge, it skips a null argument.
func Merge(arguments []cty.Value) (cty.Value, error) {
	var report argumentProblems
	k := keyer{problems: &report.Problems}
	merged, holders, known := map[string]cty.Value{}, map[string][]int{}, true
	for i, argument := range arguments {
		place := fmt.Sprintf("argument %d", i+1)
		switch {
		case !argument.IsKnown():
			known = false
		case argument.IsNull():
		case !isRecord(argument.Type()):
			report.Add(fmt.Sprintf("%s is %s, not a map.", place, describe(argument)),
				"Key a list with keyed_set first. To merge a list of maps, put ... after it.")
		default:
			for _, it := range k.elements(argument, place) {
				if len(*it.name) > limit.KeyBytes {
					report.Add(explainLongKey("an entry in "+place, *it.name))
				} else if k.fitsDepth(it) {
					merged[*it.name], holders[*it.name] = it.value, append(holders[*it.name], i)
				}
			}
		}
		report.assignTo(i)
	}
	if len(merged) > limit.Items {
		report.Add(fmt.Sprintf("The maps have %s keys together, over the limit of %s.",
			message.Number(len(merged)), message.Number(limit.Items)),
			"Split the collection.")
	}
	maps.DeleteFunc(holders, func(_ string, indexes []int) bool { return len(indexes) == 1 })
	for _, key := range slices.Sorted(maps.Keys(holders)) {
		var places []string
		for _, i := range holders[key] {
			places = append(places, fmt.Sprintf("argument %d", i+1))
		}
		report.Add(fmt.Sprintf("The key %s is in %s.", message.Quote(key), message.ListUpTo(places, placesInClash)),
			"Remove or rename one, or give each map's keys a part of their own, such as a direction or a kind.")
		report.assignTo(holders[key][1])
	}
	if err := report.err(); err != nil || !known {
		return cty.DynamicVal, err
	}
	return cty.ObjectVal(merged), nil
}
