// Package decision says, as values, what is to become of each family. fix makes the
// decisions, and rewrite and proof read them.
package decision

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// A Scheme is how a family's instances get their keys.
type Scheme string

// The schemes.
const (
	// Positions is count, or a for_each that is keyed by index.
	Positions Scheme = "positions"
	// Numbers come from a keyed_count.
	Numbers Scheme = "numbers"
	// Names come from the items, through keyed_set or a map's own keys.
	Names Scheme = "names"
	// Plain is names with no provider.
	Plain Scheme = "plain"
	// Fleet is the numbers that count gave, less those that the user retires.
	Fleet Scheme = "fleet"
)

// A Decision takes a family to another scheme, or refuses to. To is then Positions.
type Decision struct {
	*facts.Family
	To Scheme
	// Reading is what the family's lists are to it, given the Hints.
	Reading *facts.Reading
	Hints   facts.Hints
	// Refusal is why To is Positions. It completes "It is left because ...".
	Refusal string
	// WhyNumbers is why a family that might have had names does not.
	WhyNumbers string
	// Longest is the most instances that a member is known to have.
	Longest int
	// Existing has the most instances that each member can have in any state. It is nil if
	// some state cannot be seen.
	Existing map[string]int
	// Edited is set if the family gets names, and its list has changed since it was applied.
	Edited bool
	Naming
}

// A Naming is how a family gets names.
type Naming struct {
	// Paths are the attributes that make a key, such as "name" or "owner.login". There
	// are none for a list of strings, or for a map.
	Paths []string
	// HasSecrets is set if some other part of an item is sensitive.
	HasSecrets bool
	// HasNumbers is set if a key is made from a number.
	HasNumbers bool
	// SometimesEmpty is set if any instance of the module has no items.
	SometimesEmpty bool
	// Literal has the names in list order, if the source alone determines them.
	Literal []string
	// Keys otherwise has them for one root, by the address of the module instance. The index
	// of a name is the item's old index or number. A number that no item has gets "".
	Keys map[string][]string
}

// With returns the decision with the family's lists read again.
func (d Decision) With(hints facts.Hints) Decision {
	d.Hints, d.Reading = hints, d.Read(hints)
	return d
}

// Converts reports whether the family is to be rewritten.
func (d Decision) Converts() bool { return d.To == Numbers || d.To == Fleet || d.HasNames() }

// HasNames reports whether the keys are to come from the items.
func (d Decision) HasNames() bool { return d.To == Names || d.To == Plain }

// Refused returns the decision to leave the family as it is.
func (d Decision) Refused(reason string) Decision {
	return Decision{Family: d.Family, To: Positions, Refusal: reason}
}

// A Set has a decision for each family of a tree that was asked for.
type Set struct {
	Tree *facts.Tree
	All  []Decision
	byID map[facts.FamilyID]Decision
}

// NewSet returns a set of decisions.
func NewSet(tree *facts.Tree, all []Decision) Set {
	s := Set{tree, all, map[facts.FamilyID]Decision{}}
	for _, d := range all {
		s.byID[d.ID()] = d
	}
	return s
}

// Converted returns the decisions that are no refusals.
func (s Set) Converted() []Decision {
	return slices.DeleteFunc(slices.Clone(s.All), func(d Decision) bool { return !d.Converts() })
}

// For returns the decision on a family, which may be nil. It is empty if there is none.
func (s Set) For(f *facts.Family) Decision {
	if f == nil {
		return Decision{}
	}
	return s.byID[f.ID()]
}

// At returns the decision on the block that an address ends in.
func (s Set) At(at address.Address) Decision { return s.For(s.Tree.FamilyAt(at)) }

// Rekeyed gives an address from before the rewrite the keys that it has afterwards, if
// no list was edited: the name of the item at each index, or the index as a number.
func (s Set) Rekeyed(at address.Address) address.Address {
	rekeyed := s.Numbered(at)
	for depth, step := range at {
		names := s.At(at[:depth+1]).Keys[at[:depth].String()]
		if i, indexed := step.Key.Position(); indexed && i < len(names) && names[i] != "" {
			rekeyed[depth].Key = address.Name(names[i])
		}
	}
	return rekeyed
}

// Numbered is Rekeyed for just the families whose moves are in their own module.
func (s Set) Numbered(at address.Address) address.Address {
	rekeyed := slices.Clone(at)
	for depth, step := range at {
		d := s.At(at[:depth+1])
		if i, indexed := step.Key.Position(); indexed && i < len(d.Literal) {
			rekeyed[depth].Key = address.Name(d.Literal[i])
		} else if d.To == Numbers || d.To == Fleet {
			rekeyed[depth].Key = address.Name(step.Key.Text())
		}
	}
	return rekeyed
}
