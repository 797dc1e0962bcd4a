package match

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// An instance is one key of a resource or module call, as it is in the state
// (an old instance) or as it is planned (a new one).
type instance struct {
	collection *collection
	key        address.Key
	// originalKey is an old instance's key before the moved blocks that exist.
	originalKey address.Key
	isOld       bool
	// objects is the one object of a resource, or all those inside a module.
	objects []*plan.Object
	// depth is how many steps of an object's address lead to the instance.
	depth int
	// sameAddress is the new instance with this old one's key, or the reverse. It may be
	// nil.
	sameAddress *instance

	// The resolver sets these. match is on both instances of a pair, and the rest
	// are on the old one.
	match, probable, gone *claim
	doubts                []claim
}

func (in *instance) address() address.Address { return in.collection.address.WithKey(in.key) }

func (in *instance) valuesOf(o *plan.Object) []plan.Value {
	if in.isOld {
		return o.Before
	}
	return o.After
}

// matched returns the instance that evidence has paired this one with, or nil.
func (in *instance) matched() *instance {
	switch {
	case in.match == nil:
		return nil
	case in.isOld:
		return in.match.new
	default:
		return in.match.old
	}
}

// unmatched reports whether the instance's key is only old or only new, and it has no
// match.
func (in *instance) unmatched() bool { return in.sameAddress == nil && in.match == nil }

// undecided reports whether an old instance is unmatched, and not known to be gone.
func (in *instance) undecided() bool { return in.unmatched() && in.gone == nil }

// successor returns the new instance that an old one becomes, or nil.
func (in *instance) successor() *instance {
	if in.match == nil && in.sameAddress != nil && in.sameAddress.match == nil {
		return in.sameAddress
	}
	return in.matched()
}

// doubt returns a doubt about an old instance, or nil. A doubt that names a new instance
// no longer counts once that instance is matched to another.
func (in *instance) doubt() *claim {
	if i := slices.IndexFunc(in.doubts, func(d claim) bool { return d.new == nil || d.new.match == nil }); i >= 0 {
		return &in.doubts[i]
	}
	return nil
}

// does reports whether the plan takes one of the actions on any of its objects.
func (in *instance) does(actions ...plan.Action) bool {
	return slices.ContainsFunc(in.objects, func(o *plan.Object) bool { return slices.Contains(actions, o.Action) })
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

func every[T any](all []T, test func(T) bool) bool {
	return !slices.ContainsFunc(all, func(one T) bool { return !test(one) })
}
