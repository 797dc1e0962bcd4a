package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Handles maps each handle, a number as text, to its value.
type Handles map[string]string

// Validate reports handles that no plan could have made.
func (h Handles) Validate() error {
	var problems message.Problems
	holders := make(map[string]string, len(h))
	for _, handle := range sortedKeys(h) {
		if _, isNumber := address.Name(handle).Position(); !isNumber {
			problems.Add(message.Quote(handle)+" is not a handle.", `Handles are "0", "1" and so on.`)
		}
		if other, taken := holders[h[handle]]; taken {
			problems.Add(fmt.Sprintf("The handles %s and %s hold the same value.", message.Quote(other), message.Quote(handle)),
				"Each value has one handle.")
		}
		holders[h[handle]] = handle
	}
	return problems.Err()
}

// Next gives every value a handle, and keeps the handle of each that has one.
//
// An unknown value may turn out to be one that seems to have been removed, and then gets
// its old handle back. So vacated handles are filled first, which makes the set of
// handles the same either way. Which value gets which of them is left unknown.
func (h Handles) Next(values []Maybe) (map[string]Maybe, error) {
	var problems message.Problems
	if checkDistinct("values", values, &problems); problems.Len() > 0 {
		return nil, problems.Err()
	}
	unclaimed := make(map[string]string, len(h))
	for handle, value := range h {
		unclaimed[value] = handle
	}
	next := make(map[string]Maybe, len(values))
	var waiting []Maybe
	for _, value := range values {
		if handle, ok := unclaimed[value.Text]; ok && value.Known {
			next[handle] = value
			delete(unclaimed, value.Text)
		} else {
			waiting = append(waiting, value)
		}
	}
	vacated := slices.SortedFunc(maps.Values(unclaimed), compareHandles)
	ambiguous := len(vacated) > 0 && slices.Contains(waiting, Maybe{})
	if ambiguous && len(vacated) > len(waiting) {
		return nil, message.Error(
			fmt.Sprintf("The values of the handles %s are no longer listed. "+
				"Only %s left to take those handles, and not all are known yet, so the plan cannot tell which handle to drop.",
				quoted(vacated), message.Count(len(waiting), "value")+message.Plural(len(waiting), " is", " are")),
			"Apply in two steps: first only the removal, then the change that makes values unknown.")
	}
	lowest := 0
	for i, value := range waiting {
		if ambiguous {
			value = Maybe{}
		}
		if i < len(vacated) {
			next[vacated[i]] = value
			continue
		}
		for _, taken := next[strconv.Itoa(lowest)]; taken; _, taken = next[strconv.Itoa(lowest)] {
			lowest++
		}
		next[strconv.Itoa(lowest)] = value
	}
	return next, nil
}

// compareHandles orders handles as numbers.
func compareHandles(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
