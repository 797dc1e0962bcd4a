// Package ledger holds the rules of this provider's resources. Each is a pure function
// from the result that was last applied, and the arguments now, to the next result.
//
// The CLI plans twice, once for review and again while applying, and the two answers
// must agree. So nothing here depends on time, chance or map order.
package ledger

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Maybe is a string that may not be known until apply. The zero value is
// unknown.
type Maybe struct {
	Text  string
	Known bool
}

// Known returns a known string.
func Known(text string) Maybe { return Maybe{Text: text, Known: true} }

type set[T comparable] map[T]bool

func setOf[T comparable](members []T) set[T] {
	s := make(set[T], len(members))
	for _, member := range members {
		s[member] = true
	}
	return s
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func quoted(keys []string) string { return message.List(message.QuoteAll(keys)) }

// checkKeys returns the keys as a set, and reports those that cannot be keys.
func checkKeys(keys []string, problems *message.Problems) set[string] {
	checkLength("keys", len(keys), problems)
	known := make([]Maybe, len(keys))
	for i, key := range keys {
		known[i] = Known(key)
		if key == "" {
			problems.Add(fmt.Sprintf("keys[%d] is empty.", i), "Fill in a value, or remove the item.")
		} else if len(key) > limit.KeyBytes {
			problems.Add(fmt.Sprintf("keys[%d] is longer than the limit of %s bytes.", i, message.Number(limit.KeyBytes)),
				"Use a shorter key.")
		}
	}
	for _, r := range repeated("keys", known) {
		problems.Add(fmt.Sprintf("The key %s is at %s.", message.Quote(r.text), message.List(r.places)),
			"Remove or rename all but one.")
	}
	return setOf(keys)
}

func checkLength(argument string, length int, problems *message.Problems) {
	if length > limit.Items {
		problems.Add(fmt.Sprintf("%s has %s entries, over the limit of %s.",
			argument, message.Number(length), message.Number(limit.Items)),
			"Split it between several resources.")
	}
}

// checkDistinct reports repeats among values, which may be secret.
func checkDistinct(argument string, values []Maybe, problems *message.Problems) {
	checkLength(argument, len(values), problems)
	for _, r := range repeated(argument, values) {
		problems.Add(message.List(r.places)+" are the same.", "Remove all but one.")
	}
}

type repeat struct {
	text   string
	places []string
}

func repeated(argument string, values []Maybe) []repeat {
	indexes := make(map[string][]int, len(values))
	for i, v := range values {
		if v.Known {
			indexes[v.Text] = append(indexes[v.Text], i)
		}
	}
	var repeats []repeat
	for i, v := range values {
		if at := indexes[v.Text]; len(at) > 1 && at[0] == i {
			r := repeat{text: v.Text}
			for _, index := range at {
				r.places = append(r.places, fmt.Sprintf("%s[%d]", argument, index))
			}
			repeats = append(repeats, r)
		}
	}
	return repeats
}

// checkNamed reports the entries of an argument that name no key. A misspelt
// entry would otherwise leave the real key unpinned or unprotected.
func checkNamed(argument string, entries, keys []string, wanted set[string], problems *message.Problems) {
	for _, entry := range entries {
		if wanted[entry] {
			continue
		}
		guess := ""
		if !problems.Full() {
			guess = message.DidYouMean(entry, keys)
		}
		problems.Add(fmt.Sprintf("%s names %s, which is not in keys.%s", argument, message.Quote(entry), guess),
			fmt.Sprintf("Correct it, or remove it from %s.", argument))
	}
}
