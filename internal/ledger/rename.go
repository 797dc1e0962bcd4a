package ledger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Renames map old keys to new ones. Now is the renamed argument in this plan, and
// Applied is what it was at the last apply.
//
// An entry takes effect when its old key is removed and its new key is added. An entry
// that cannot take effect is an error only in the plan that introduces it. After that it
// is ignored, so that it can be left in place.
type Renames struct {
	Now, Applied map[string]string
}

// successors maps each held key to the key that it has after this plan: itself, or its
// new name. Keys that are removed are not in the result.
func successors[V any](
	held map[string]V, wanted set[string], renames Renames, problems *message.Problems,
) map[string]string {
	next := make(map[string]string, len(held))
	// leaving holds the keys that are removed, and not renamed.
	var leaving []string
	for key := range held {
		if wanted[key] {
			next[key] = key
		} else if _, carried := renames.Now[key]; !carried {
			leaving = append(leaving, key)
		}
	}
	slices.Sort(leaving)
	isHeld := func(key string) bool { _, ok := held[key]; return ok }
	claimed := map[string]string{}
	for _, old := range sortedKeys(renames.Now) {
		target := renames.destination(old, func(key string) bool { return wanted[key] || isHeld(key) })
		refuse := func(reason, remedy string) {
			problems.Add(fmt.Sprintf("renamed carries %s to %s, but %s.",
				message.Quote(old), message.Quote(target), reason), remedy)
		}
		introduced := renames.Applied[old] != renames.Now[old]
		switch {
		case !isHeld(old):
			// A module's renames also reach callers who never had the old key.
			if !introduced || !wanted[target] || isHeld(target) || problems.Full() {
				continue
			}
			if guess := message.DidYouMean(old, leaving); guess != "" {
				refuse("there is no such old key", strings.TrimSpace(guess)+" If not, remove that key in an apply of its own.")
			}
		case !wanted[old] && wanted[target] && !isHeld(target):
			if rival, ok := claimed[target]; ok {
				refuse("it also carries "+message.Quote(rival)+" there", "Keep one of the two entries.")
			}
			next[old], claimed[target] = target, old
		case !introduced, target == old, wanted[old] && !wanted[target]:
		case wanted[old]:
			refuse("both are in keys",
				"Take the old key out of keys. To use it again for something else, apply the rename first.")
		case isHeld(target):
			refuse("that key has an entry of its own", "Remove or rename that key and apply, then rename this one.")
		default:
			refuse("that is not in keys", "Correct the entry, or remove it.")
		}
	}
	return next
}

// destination follows a chain of renames to the first key that is in use.
func (r Renames) destination(old string, inUse func(string) bool) string {
	target := r.Now[old]
	for visited := (set[string]{}); !inUse(target) && !visited[target]; {
		further, ok := r.Now[target]
		if !ok {
			break
		}
		visited[target], target = true, further
	}
	return target
}

// CheckImported refuses an imported key that looks like a misspelling of a wanted one.
// The imported value would be dropped, and the real key would get a new one.
func CheckImported(imported, keys []string, renames Renames) error {
	var problems message.Problems
	had, wanted := setOf(imported), setOf(keys)
	arriving := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return had[key] })
	const mostCompared = 100
	leaving := slices.DeleteFunc(slices.Clone(imported), func(key string) bool {
		return wanted[key] || renames.Now[key] != ""
	})
	for _, key := range leaving[:min(len(leaving), mostCompared)] {
		if guess := message.DidYouMean(key, arriving); guess != "" {
			problems.Add(fmt.Sprintf("The import ID has %s, which is not in keys.%s", message.Quote(key), guess),
				"Correct the ID, or leave that entry out of it. "+
					"If the resource is in the state already, state rm it and import it again.")
		}
	}
	return problems.Err()
}
