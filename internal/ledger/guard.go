package ledger

import (
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Guard is a list of keys, and the rules for removing them.
type Guard struct {
	Keys    []string
	Protect []string
	// MaxRemovals is math.MaxInt64 for no bound.
	MaxRemovals  int64
	AllowEmpty   bool
	AllowRemoval []string
}

// Check reports the removals between g, as it was applied, and next that the
// rules forbid. The rules are those of next, except that what g protects is
// protected too: one edit cannot drop both a key and its protection.
func (g Guard) Check(next Guard, renames Renames) error {
	var problems message.Problems
	wanted, held, exempt := checkKeys(next.Keys, &problems), setOf(g.Keys), setOf(next.AllowRemoval)
	newKeys := successors(held, wanted, renames, &problems)
	leaves := func(key string) bool { _, stays := newKeys[key]; return held[key] && !stays }

	// A protect entry whose key is being removed is reported below, as a removal.
	entries := slices.DeleteFunc(slices.Clone(next.Protect), func(key string) bool { return exempt[key] || leaves(key) })
	checkNamed("protect", entries, next.Keys, wanted, &problems)

	protect := setOf(slices.Concat(g.Protect, next.Protect))
	removed := slices.DeleteFunc(slices.Clone(g.Keys), func(key string) bool { return exempt[key] || !leaves(key) })
	if lost := slices.DeleteFunc(slices.Clone(removed), func(key string) bool { return !protect[key] }); len(lost) > 0 {
		problems.Add(fmt.Sprintf("This plan removes the protected %s %s.",
			message.Plural(len(lost), "key", "keys"), quoted(lost)),
			"To remove a key on purpose, list it in allow_removal. If it only has a new name, add it to renamed.")
	}
	if len(next.Keys) == 0 && len(removed) > 0 && !next.AllowEmpty {
		problems.Add(fmt.Sprintf("keys is empty, which removes %s.", quoted(removed)),
			"Check where the list comes from. If it really is empty, set allow_empty = true or list the keys in allow_removal.")
	}
	if next.MaxRemovals < 0 {
		problems.Add(fmt.Sprintf("max_removals is %d.", next.MaxRemovals), "Make it 0 or more, or leave it out for no limit.")
	} else if int64(len(removed)) > next.MaxRemovals {
		problems.Add(fmt.Sprintf("This plan removes %s, and max_removals is %d: %s.",
			message.Count(len(removed), "key"), next.MaxRemovals, quoted(removed)),
			"List the intended removals in allow_removal, or remove fewer at a time. "+
				"A key that only has a new name belongs in renamed.")
	}
	return problems.Err()
}

// CheckDestroy refuses to destroy a guard that protects anything.
func (g Guard) CheckDestroy() error {
	exempt := setOf(g.AllowRemoval)
	protected := slices.DeleteFunc(slices.Clone(g.Protect), func(key string) bool { return exempt[key] })
	if len(protected) == 0 {
		return nil
	}
	return message.Error(fmt.Sprintf("This plan destroys a guard that protects %s.", quoted(protected)),
		"If the guard or its module was renamed, add a moved block from the old address to the new one. "+
			"To tear down on purpose, keep the guard's block, empty protect or list those keys in allow_removal, "+
			"and apply. Then destroy.")
}

// RenamedProtected maps each protected key that next renames to its new key. The guard
// allows a rename, but the instances are destroyed unless they have moved blocks.
func (g Guard) RenamedProtected(next Guard, renames Renames) map[string]string {
	protect, renamed := setOf(slices.Concat(g.Protect, next.Protect)), map[string]string{}
	for key, newKey := range successors(setOf(g.Keys), setOf(next.Keys), renames, &message.Problems{}) {
		if key != newKey && (protect[key] || protect[newKey]) {
			renamed[key] = newKey
		}
	}
	return renamed
}
