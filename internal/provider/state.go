package provider

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A corruptState is an error in the state, not in the configuration.
type corruptState struct{ error }

func corrupt(err error) error {
	if err == nil {
		return nil
	}
	return corruptState{err}
}

// checkComplete refuses a state whose result has lost entries, which would
// otherwise be handed out anew.
func (r ledgerResource) checkComplete(prior *reader) error {
	var problems message.Problems
	if prior.get(r.result).IsNull() {
		problems.Add(r.result+" is null.", "It should hold an entry for each key.")
	} else {
		r.checkEntries(prior, r.result, &problems)
	}
	return corrupt(problems.Err())
}

func entryForEachKey(prior *reader, result string, problems *message.Problems) {
	entries := prior.get(result)
	for _, key := range readList(prior, "keys", asText) {
		if entries.HasIndex(cty.StringVal(key)).False() {
			problems.Add(fmt.Sprintf("%s is in keys, but not in %s.", message.Quote(key), result), "Each key has an entry.")
		}
	}
}

func entryForEachValue(prior *reader, result string, problems *message.Problems) {
	if len(readList(prior, "values", asText)) != prior.get(result).LengthInt() {
		problems.Add("values and "+result+" differ in length.", "Each value has an entry.")
	}
}
