package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// An instance is one key of a resource or module call, as it is in the state
// (an old instance) or as it is planned (a new one).
type instance struct {
	collection *collection
	key        address.Key
	old        bool
	// was is an old instance's key before the moved blocks that already exist.
	was address.Key
	// objects is the one object of a resource, or all those inside a module.
	objects []*object
	sorted  []feature

	// twin has the same key on the other side. partner is the same thing on the
	// other side, once there is evidence of which that is.
	twin, partner *instance
	evidence      Evidence
	// follows is the sibling's instance that showed the way, if one did.
	follows *instance

	// These are about an old instance with no partner. gone says why it plainly
	// has none, and doubt why that cannot be said.
	gone, doubt string
	// probable is the new instance with the same attributes.
	probable *instance
}

func (in *instance) address() address.Address { return in.collection.address.WithKey(in.key) }

// open reports whether the instance is on one side only, and still unmatched.
func (in *instance) open() bool { return in.twin == nil && in.partner == nil }

// features returns those of all the instance's objects, in order. Keys inside a
// module are left out of them, since they may be changing too.
func (in *instance) features() []feature {
	if in.sorted == nil {
		for _, o := range in.objects {
			in.sorted = append(in.sorted, in.side(o)...)
		}
		in.sorted = sortFeatures(in.sorted)
	}
	return in.sorted
}

func (in *instance) side(o *object) []feature {
	if in.old {
		return o.before
	}
	return o.after
}

func sortFeatures(features []feature) []feature {
	slices.SortFunc(features, compareFeatures)
	return slices.Compact(features)
}

func compareAttributes(a, b *attribute) int {
	if a == b {
		return 0
	}
	return cmp.Or(strings.Compare(a.owner, b.owner), strings.Compare(a.path, b.path))
}

func compareFeatures(a, b feature) int {
	if order := compareAttributes(a.attribute, b.attribute); order != 0 {
		return order
	}
	return strings.Compare(a.value, b.value)
}

func (in *instance) has(f feature) bool {
	_, found := slices.BinarySearchFunc(in.features(), f, compareFeatures)
	return found
}

func (in *instance) hasAll(features []feature) bool {
	return !slices.ContainsFunc(features, func(f feature) bool { return !in.has(f) })
}

// at returns the instance's features at an attribute. Only a module can have
// more than one.
func (in *instance) at(a *attribute) []feature {
	all := in.features()
	start, _ := slices.BinarySearchFunc(all, feature{attribute: a}, compareFeatures)
	end := start
	for end < len(all) && all[end].attribute == a {
		end++
	}
	return all[start:end]
}

// A match is a proposal that an old and a new instance are the same thing.
type match struct {
	old, new *instance
	evidence Evidence
}

func (m match) accept() {
	m.old.partner, m.new.partner, m.old.evidence = m.new, m.old, m.evidence
}

// propose notes a match as probable, and accepts it if the user trusts that.
func (m match) propose(trust bool) {
	m.old.probable, m.old.evidence = m.new, m.evidence
	if trust {
		m.accept()
	}
}

// undisputed drops the matches that share an instance with another match, or
// with one that was already accepted.
func undisputed(matches []match) []match {
	claims := map[*instance]int{}
	for _, m := range matches {
		claims[m.old]++
		claims[m.new]++
	}
	return filter(matches, func(m match) bool {
		return claims[m.old] == 1 && claims[m.new] == 1 && m.old.partner == nil && m.new.partner == nil
	})
}

func filter[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, one := range all {
		if keep(one) {
			kept = append(kept, one)
		}
	}
	return kept
}
