package rewrite

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A Family is a family of blocks, and what is to become of it.
type Family struct {
	*config.Family
	Module *config.Module
	// Calls are the places where the module is in the tree.
	Calls []*config.Call
	// Left is why the family is not converted, or empty if it is. It completes the
	// sentence "It is left because ...".
	Left string
	// Naming is nil for numbers.
	Naming *Naming
	// Longest is the most instances that a member is known to have.
	Longest int

	isImported bool
	// triggers are the places where replace_triggered_by names one index. That argument
	// takes no expression, so index i is rewritten as the fixed key "i".
	triggers []config.Site
	// widest are the members with the weakest conditions: whenever any member is
	// switched on, one of these is.
	widest []*config.Member
	// parts are the expressions that go into each item of the keyed_count, besides the
	// element of the counted list.
	parts []config.Expression
}

// Survey returns the families in a tree, with the reason for each that cannot be
// converted. A block whose keys depend on position in a way that the rewrite does not
// understand is returned as a family of its own, with a reason.
func Survey(tree *config.Tree) []*Family {
	var all []*Family
	for i, call := range tree.Calls {
		calls := filter(tree.Calls, func(other *config.Call) bool { return other.Module == call.Module })
		if calls[0] != tree.Calls[i] {
			continue
		}
		families := surveyModule(call.Module)
		for _, f := range families {
			f.Calls = calls
		}
		all = append(all, families...)
	}
	findObstacles(tree, all)
	return all
}

func surveyModule(m *config.Module) []*Family {
	g := graph{module: m, familyOf: map[*config.Block]*Family{}}
	var families []*Family
	for _, found := range m.Families() {
		families = append(families, g.add(found)...)
	}
	for _, f := range families {
		g.chooseParts(f)
	}
	for _, b := range m.Blocks {
		if b.HasState() && g.familyOf[b] == nil && m.Search().KeyedByIndex(b.Argument("for_each")) != nil {
			member := &config.Member{Block: b, Repeat: b.Body.Attributes["for_each"]}
			families = append(families, &Family{
				Family: &config.Family{Members: []*config.Member{member}}, Module: m,
				Left: "its keys are made from positions, but may not be just 0, 1, 2 and so on. Key it by hand, and run migrate",
			})
		}
	}
	return families
}

// A graph is a module's dependencies, including those that the rewrite will add: each
// member will depend on everything that its family's keys are made from.
type graph struct {
	module   *config.Module
	familyOf map[*config.Block]*Family
}

// makesCycle reports whether making a family's keys from an expression would create a
// dependency cycle.
func (g graph) makesCycle(e config.Expression, f *Family) bool {
	return g.module.DependsOn(e, func(b *config.Block) bool { return g.familyOf[b] == f }, func(b *config.Block) []config.Expression {
		other := g.familyOf[b]
		if other == nil {
			return nil
		}
		inputs := slices.Clone(other.parts)
		for _, member := range other.widest {
			inputs = append(inputs, member.Repeat.Expr)
		}
		return inputs
	})
}

// add returns the family, and one more for each member that cannot share its keys
// because its condition depends on another member.
func (g graph) add(found *config.Family) []*Family {
	f := &Family{Family: &config.Family{Size: found.Size, List: found.List, Members: found.Members}, Module: g.module}
	for _, member := range f.Members {
		g.familyOf[member.Block] = f
	}
	var apart []*Family
	for f.widest = g.widestOf(f); len(f.Members) > 1; f.widest = g.widestOf(f) {
		i := slices.IndexFunc(f.widest, func(member *config.Member) bool { return g.makesCycle(member.Repeat.Expr, f) })
		if i < 0 {
			break
		}
		separated := f.widest[i]
		f.Members = filter(f.Members, func(member *config.Member) bool { return member != separated })
		alone := &Family{Family: &config.Family{Size: f.Size, List: f.List, Members: f.widest[i : i+1]}, Module: g.module, widest: f.widest[i : i+1]}
		apart, g.familyOf[separated.Block] = append(apart, alone), alone
	}
	return append([]*Family{f}, apart...)
}

// widestOf returns the family's members, except each that is switched on only when
// another is.
func (g graph) widestOf(f *Family) []*config.Member {
	var widest []*config.Member
	for _, member := range f.Members {
		follows := member.Leader != nil && member.Leader != member.Block && g.familyOf[member.Leader] == f
		if !follows && !slices.ContainsFunc(widest, func(other *config.Member) bool { return implies(member, other) }) {
			widest = append(filter(widest, func(other *config.Member) bool { return !implies(other, member) }), member)
		}
	}
	if len(widest) == 0 {
		return f.Members // They follow each other, which the CLI will refuse.
	}
	return widest
}

// implies reports whether b is switched on whenever a is.
func implies(a, b *config.Member) bool {
	return !slices.ContainsFunc(b.Conditions, func(condition string) bool { return !slices.Contains(a.Conditions, condition) })
}

// isAlwaysOn reports whether a member is on whenever the family has keys.
func (f *Family) isAlwaysOn(member *config.Member) bool {
	return !slices.ContainsFunc(f.widest, func(other *config.Member) bool { return !implies(other, member) })
}

// MemberFor returns the family's member that a block is, or nil.
func (f *Family) MemberFor(b *config.Block) *config.Member {
	if i := slices.IndexFunc(f.Members, func(member *config.Member) bool { return member.Block == b }); i >= 0 {
		return f.Members[i]
	}
	return nil
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}
