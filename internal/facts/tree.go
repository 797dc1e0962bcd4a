package facts

import (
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

// OfTree returns the facts of a tree.
func OfTree(source *config.Tree) *Tree {
	t := &Tree{Tree: source, modules: map[*config.Module]*Module{}}
	for _, call := range source.Calls {
		if t.modules[call.Module] == nil {
			t.modules[call.Module] = Of(call.Module)
			t.modules[call.Module].tree = t
			t.Modules = append(t.Modules, t.modules[call.Module])
		}
		t.modules[call.Module].Calls = append(t.modules[call.Module].Calls, call)
	}
	return t
}

// OfDeployedTree is OfTree for a root module that is known to have a state.
func OfDeployedTree(source *config.Tree) *Tree {
	t := OfTree(source)
	t.Modules[0].IsDeployed = true
	return t
}

// Families returns the families of every module.
func (t *Tree) Families() (all []*Family) {
	for _, m := range t.Modules {
		all = append(all, m.Families()...)
	}
	return all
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
