package facts

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A graph has the member that each block is. It finds the dependencies that sharing keys
// would add: each member will depend on everything that its family's keys are made from.
type graph map[*config.Block]*Member

// share completes the families, and returns them. A member whose condition depends on
// another member cannot share its keys, and becomes a family of its own.
func (g graph) share(found []*Family) (all []*Family) {
	for _, f := range found {
		for _, member := range f.Members {
			g[member.Block], member.Family = member, f
		}
		all = append(all, f)
		for f.Widest = f.findWidest(); len(f.Members) > 1; f.Widest = f.findWidest() {
			i := slices.IndexFunc(f.Widest, func(member *Member) bool { return g.makesCycle(member.Repeat.Expr, f) })
			if i < 0 {
				break
			}
			alone := f.Widest[i : i+1]
			f.Members = slices.DeleteFunc(slices.Clone(f.Members), func(member *Member) bool { return member == alone[0] })
			alone[0].Family = &Family{Module: f.Module, Size: f.Size, List: f.List, Members: alone, Widest: alone}
			all = append(all, alone[0].Family)
		}
	}
	for _, f := range all {
		g.chooseParts(f)
	}
	return all
}

// makesCycle reports whether making a family's keys from an expression would create a
// dependency cycle.
func (g graph) makesCycle(e Expression, f *Family) bool {
	for b := range f.Module.Dependencies(e, func(b *config.Block) (inputs []Expression) {
		if g[b] != nil {
			inputs = slices.Clone(g[b].Family.Parts)
			for _, member := range g[b].Family.Widest {
				inputs = append(inputs, member.Repeat.Expr)
			}
		}
		return inputs
	}) {
		if g[b] != nil && g[b].Family == f {
			return true
		}
	}
	return false
}

func (f *Family) findWidest() (widest []*Member) {
	for _, member := range f.Members {
		if !member.Follows() && !slices.ContainsFunc(widest, member.implies) {
			widest = append(slices.DeleteFunc(widest, func(other *Member) bool { return other.implies(member) }), member)
		}
	}
	if len(widest) == 0 {
		return f.Members // They follow each other, which the CLI will refuse.
	}
	return widest
}

// implies reports whether another member is switched on whenever this one is.
func (m *Member) implies(other *Member) bool {
	return !slices.ContainsFunc(other.Conditions, func(c string) bool { return !slices.Contains(m.Conditions, c) })
}

// IsAlwaysOn reports whether the member is switched on whenever any of its family is.
func (m *Member) IsAlwaysOn() bool {
	return !slices.ContainsFunc(m.Family.Widest, func(other *Member) bool { return !other.implies(m) })
}
