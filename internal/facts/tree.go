package facts

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A Tree is the facts of a root module and of every module that it calls.
type Tree struct {
	*config.Tree
	// Modules has each module once, the root first.
	Modules []*Module
	modules map[*config.Module]*Module
}

// A Scope is what is known of some trees, or asked of them, beyond their source.
type Scope struct {
	// Deployed has the trees that have a state.
	Deployed []*config.Tree
	// Numbered and Named ask for the families that already get their keys from a keyed_count,
	// and from this provider's functions.
	Numbered, Named bool
	// Fleets has the blocks that are to be families although their instances are alike.
	Fleets []*config.Block
}

// OfTree returns the facts of a tree.
func OfTree(source *config.Tree) *Tree { return OfTrees([]*config.Tree{source}, Scope{})[0] }

// OfTrees returns the facts of trees that were loaded together. They share those of each
// module that they have in common.
func OfTrees(sources []*config.Tree, scope Scope) (trees []*Tree) {
	modules := map[*config.Module]*Module{}
	for _, source := range sources {
		t, listed := &Tree{Tree: source, modules: modules}, map[*Module]bool{}
		for _, call := range source.Calls {
			isDeployed := call.Parent == nil && slices.Contains(scope.Deployed, source)
			m := modules[call.Module]
			if m == nil {
				m = Of(call.Module)
				m.tree, m.scope, m.IsDeployed, modules[call.Module] = t, scope, isDeployed, m
			}
			if m.Calls, m.IsDeployed = append(m.Calls, call), m.IsDeployed && isDeployed; !listed[m] {
				t.Modules, listed[m] = append(t.Modules, m), true
			}
		}
		trees = append(trees, t)
	}
	return trees
}

// Families returns the families of every module.
func (t *Tree) Families() (all []*Family) {
	for _, m := range t.Modules {
		all = append(all, m.Families()...)
	}
	return all
}

// Has reports whether a call is in this tree, and not another that shares its module.
func (t *Tree) Has(call *config.Call) bool {
	return call == t.Calls[0] || call.Parent != nil && t.Has(call.Parent)
}

// MemberAt returns the member of a family that an address ends in, or nil.
func (t *Tree) MemberAt(at address.Address) *Member {
	if source, b := t.Find(at); b != nil {
		return t.modules[source].MemberFor(b)
	}
	return nil
}

// FamilyAt returns the family of MemberAt, or nil.
func (t *Tree) FamilyAt(at address.Address) *Family {
	if member := t.MemberAt(at); member != nil {
		return member.Family
	}
	return nil
}
