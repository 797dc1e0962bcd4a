package facts

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// Each member of a family depends on everything that the family's keys are made from. So
// that this adds no dependency, the keys are made only from what each already depends on.

// split divides blocks of one size into those that can share keys.
func (f *Family) split() []*Family {
	if f.Widest = f.findWidest(); len(f.Members) == 0 {
		return nil
	}
	for _, widest := range f.Widest {
		isBlock := func(b *config.Block) bool { return b.Type != "variable" }
		if len(f.Members) == 1 || f.allDependOn(widest.Repeat.Expr, isBlock) {
			continue
		}
		with, without := f.divide(func(member *Member) bool { return member.implies(widest) })
		if len(without.Members) == 0 {
			with, without = f.divide(func(member *Member) bool { return member == widest })
		}
		return slices.Concat(without.split(), with.split())
	}
	return []*Family{f}
}

func (f *Family) divide(test func(*Member) bool) (with, without *Family) {
	with = &Family{Module: f.Module, Size: f.Size, List: f.List}
	without = &Family{Module: f.Module, Size: f.Size, List: f.List}
	for _, member := range f.Members {
		if test(member) {
			with.Members = append(with.Members, member)
		} else {
			without.Members = append(without.Members, member)
		}
	}
	return with, without
}

// canShare reports whether the family's keys can be made from a list. A caller may make a
// variable depend on anything, but a variable of a deployed root depends on nothing.
func (f *Family) canShare(list Expression) bool {
	return f.allDependOn(list, func(b *config.Block) bool { return b.Type != "variable" || !f.Module.IsDeployed })
}

// allDependOn reports whether every member depends on those dependencies of e that count.
func (f *Family) allDependOn(e Expression, counts func(*config.Block) bool) bool {
	for _, needed := range f.Module.directDependencies(e) {
		if counts(needed) && slices.ContainsFunc(f.Members, func(member *Member) bool {
			return !f.Module.DependsOn(member.Body, func(b *config.Block) bool { return b == needed })
		}) {
			return false
		}
	}
	return true
}

func (f *Family) findWidest() (widest []*Member) {
	for _, member := range f.Members {
		if !f.Has(member.Leader) && !slices.ContainsFunc(widest, member.implies) {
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
