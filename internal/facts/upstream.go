package facts

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// Upstream is what an object or an output depends on, or is inside of, in any module.
type Upstream struct {
	Families []*Family
	// HasClock is set if that includes plantimestamp, which differs between any two plans.
	HasClock bool
}

// Upstream returns what the object at an address depends on.
func (t *Tree) Upstream(at address.Address) (u Upstream) {
	for depth := range at {
		if _, b := t.Find(at[:depth+1]); b != nil {
			t.addUpstream(t.CallAround(at[:depth+1]), b, &u)
		}
	}
	return u
}

// UpstreamOfOutput is Upstream for an output of the root module.
func (t *Tree) UpstreamOfOutput(name string) (u Upstream) {
	if output := t.Root().Outputs[name]; output != nil {
		t.addUpstream(t.Calls[0], output, &u)
	}
	return u
}

// addUpstream takes what depends on a module call to depend on all of its outputs.
func (t *Tree) addUpstream(call *config.Call, start *config.Block, u *Upstream) {
	add := func(member *Member) {
		if member != nil && !slices.Contains(u.Families, member.Family) {
			u.Families = append(u.Families, member.Family)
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
		Visit(at.node, func(e Expression) {
			call, isCall := e.(*hclsyntax.FunctionCallExpr)
			u.HasClock = u.HasClock || isCall && call.Name == "plantimestamp"
		})
		for _, site := range m.Sites(at.node) {
			switch b := m.Target(site.Ref); {
			case site.Kind == ToLocal:
				pending = append(pending, place{at.call, m.Locals[site.Name]})
			case site.Kind == ToVariable && at.call.Parent != nil:
				pending = append(pending, place{at.call.Parent, at.call.Block.Argument(site.Name)})
			case b != nil:
				add(m.MemberFor(b))
				pending = append(pending, place{at.call, b.Body})
				if child := at.call.Children[b]; child != nil {
					for _, name := range slices.Sorted(maps.Keys(child.Module.Outputs)) {
						pending = append(pending, place{child, child.Module.Outputs[name].Body})
					}
				}
			}
		}
	}
}
