package keys

import (
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A miss is a parent that has nothing at a level's from.
type miss struct {
	place string
	found lookup
}

// reportTypos finds a parent that has its collection under nearly the right name. It
// would otherwise get no rows, and lose the instances that it had.
func (l *level) reportTypos(misses []miss, problems *message.Problems) {
	// uses counts, for each name, the parents that have it and lack the collection.
	// beside holds the names that occur next to the right name, and so cannot be typos
	// of it.
	uses, beside := map[string]int{}, map[string]bool{}
	for _, m := range misses {
		for _, name := range memberNames(m.found.value) {
			uses[name]++
		}
	}
	for _, parent := range l.parent.nodes {
		if found, holder := l.from.follow(parent.value), parent.value; !found.absent() {
			for _, step := range found.taken {
				for _, name := range memberNames(holder) {
					beside[name] = true
				}
				holder, _ = step.follow(holder)
			}
		}
	}
	for _, m := range misses {
		wanted := m.found.rest[0].name
		for _, name := range memberNames(m.found.value) {
			v, _ := member(m.found.value, name)
			if holdsMany := !v.IsNull() && (isGroup(v.Type()) || isRecord(v.Type())); holdsMany &&
				!beside[name] && isTypo(name, wanted, uses[name] == 1) {
				problems.Add(fmt.Sprintf("%s has %s, where the others have %s.",
					m.place, message.Quote(name), message.Quote(wanted)),
					fmt.Sprintf("Correct it. If it is something else, give that %s an empty %s as well.",
						l.parent.name, message.Quote(wanted)))
			}
		}
	}
}

// isTypo reports whether a name has a letter too many or too few, or two exchanged.
// One wrong letter can make another word, as in roles and rules, so it counts only if
// the name is rare.
func isTypo(name, wanted string, isRare bool) bool {
	a, b := []rune(foldCase(name)), []rune(foldCase(wanted))
	if len(b) < 3 {
		return false
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	ends := []string{string(a), string(b)}
	return len(a)+len(b) <= 1 || len(a) == 1 && len(b) == 1 && isRare ||
		len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0] ||
		slices.Contains(ends, "") && slices.Contains(ends, "es") || slices.Contains(ends, "y") && slices.Contains(ends, "ies")
}
