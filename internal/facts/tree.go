package facts

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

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
			t.Modules = append(t.Modules, t.modules[call.Module])
		}
		t.modules[call.Module].Calls = append(t.modules[call.Module].Calls, call)
	}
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

// Upstream returns the families that an object depends on, or is inside of, in any module.
func (t *Tree) Upstream(at address.Address) (families []*Family) {
	for depth := range at {
		if _, b := t.Find(at[:depth+1]); b != nil {
			families = t.upstream(t.CallAround(at[:depth+1]), b, families)
		}
	}
	return families
}

// UpstreamOfOutput is Upstream for an output of the root module.
func (t *Tree) UpstreamOfOutput(name string) []*Family {
	if output := t.Root().Outputs[name]; output != nil {
		return t.upstream(t.Calls[0], output, nil)
	}
	return nil
}

// upstream adds to families. What depends on a module call is taken to depend on all of
// its outputs.
func (t *Tree) upstream(call *config.Call, start *config.Block, families []*Family) []*Family {
	add := func(member *Member) {
		if member != nil && !slices.Contains(families, member.Family) {
			families = append(families, member.Family)
		}
	}
	add(t.modules[call.Module].MemberFor(start))
	type place struct {
		call *config.Call
		node hclsyntax.Node
	}
	pending, seen := []place{{call, start.Body}}, map[place]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		at := pending[0]
		if at.node == nil || seen[at] {
			continue
		}
		seen[at] = true
		m := t.modules[at.call.Module]
		for b := range m.Dependencies(at.node, nil) {
			add(m.MemberFor(b))
			if child := at.call.Children[b]; child != nil {
				for _, output := range child.Module.Outputs {
					pending = append(pending, place{child, output.Body})
				}
			}
			if b.Type == "variable" && at.call.Parent != nil {
				pending = append(pending, place{at.call.Parent, at.call.Block.Argument(b.Address)})
			}
		}
	}
	return families
}
