package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// withItems takes all the blocks of one size, and returns the families among them: the
// blocks whose instances stand for distinct items, or a fleet that was asked for.
func (f *Family) withItems() []*Family {
	families := f.withDistinctItems()
	isAsked := slices.ContainsFunc(f.Members, func(member *Member) bool {
		return slices.Contains(f.Module.scope.Fleets, member.Block)
	})
	if families != nil || !isAsked || isNumber(f.Size, 1) {
		return families
	}
	f.IsFleet, f.List, f.Widest = true, nil, f.findWidest()
	return []*Family{f}
}

func (f *Family) withDistinctItems() (families []*Family) {
	m := f.Module
	some := func(test func(*Member) bool) bool { return slices.ContainsFunc(f.Members, test) }
	switch {
	case some(func(member *Member) bool { return !member.HasCount() }):
		return f.split()
	case len(m.ListsCounted(f.Size)) > 0:
		// A block that uses the index only in a label, such as "seat-${count.index}",
		// takes nothing from the list but its length.
		if some(func(member *Member) bool { return len(member.Lookups) > 0 || len(member.Indexes) == 0 }) {
			return f.split()
		}
		if i := slices.IndexFunc(f.Members, f.hasListAndPosition); i >= 0 {
			families = f.split()
			for _, family := range families {
				family.PicksUnseen = f.Members[i]
			}
		}
		return families
	}
	// The count may be a variable of its own, as it must be for a list of unknown IDs.
	list := f.listStoodFor()
	if list == nil || !m.Search().varies(f.Size) {
		return nil
	}
	with, without := f.divide(func(member *Member) bool {
		return (&Family{Module: m, Members: []*Member{member}}).canShare(list)
	})
	for _, family := range with.split() {
		family.StandsFor, families = list, append(families, family)
	}
	if len(with.Members) == 0 {
		return nil // It depends on the loops around it.
	}
	return append(families, without.withDistinctItems()...)
}

// hasListAndPosition reports whether a member has what it takes to pick its item with no
// lookup: the entries of a counted list, and its position as more than a label.
func (f *Family) hasListAndPosition(member *Member) bool {
	m := f.Module
	isWholeList := func(s Site) bool {
		return !IsCallTo(s.Parent(0), "length") && !member.Repeat.SrcRange.Overlaps(s.SrcRange) &&
			f.drives(Column{List: s.ScopeTraversalExpr})
	}
	return slices.ContainsFunc(member.Indexes, func(s Site) bool { return !m.looksLikeLabel(s) }) &&
		slices.ContainsFunc(m.Sites(member.Body), isWholeList)
}

// listStoodFor returns the list that must have an entry for each instance, and of several,
// the one that says most about which is which. If there is none, the blocks are a fleet:
// their instances are alike, and at most pick from pools.
func (f *Family) listStoodFor() (list Expression) {
	m, number, best := f.Module, PlainNames(f.Size), -1
	for _, member := range f.Members {
		for _, l := range member.Lookups {
			// A list that element goes round is no pool if the count is named after it, as
			// subnet_count is after subnets.
			names := PlainNames(l.Collection)
			named := len(number) > 1 && len(names) > 1 &&
				strings.Contains(number[len(number)-1], strings.TrimSuffix(names[len(names)-1], "s"))
			if !l.IsPlain() || l.Wraps() && !named || l.isOptional() || m.Search().isMadeFromFixedCount(l.Collection) ||
				!m.standsAlone(l.Collection, l.Site) || m.hasIndex(l.Collection) {
				continue
			}
			most := highestRole(m.flowsFrom(Column{List: l.Collection, Lookups: []Lookup{l}}))
			score := 2 * int(most)
			if named {
				score++
			}
			// A password for each instance does not make them distinct items.
			isSecret := most <= hidden || most < replaces && secretName.MatchString(m.Bare(l.Collection))
			if score > best && !isSecret {
				list, best = l.Collection, score
			}
		}
	}
	return list
}

// isProduct reports whether the size is a product, so that each instance stands for a pair.
func (f *Family) isProduct() bool { return f.sizeHas(hclsyntax.OpMultiply) }

// isArithmetic reports whether an instance's position may not be its position in a counted list.
func (f *Family) isArithmetic() bool {
	return f.sizeHas(hclsyntax.OpMultiply, hclsyntax.OpDivide, hclsyntax.OpAdd, hclsyntax.OpSubtract)
}

func (f *Family) sizeHas(operations ...*hclsyntax.Operation) bool {
	return f.Module.Search().MayBe(f.Size, func(e Expression) bool { return isOperation(e, operations...) })
}

// varies reports whether a size is made of more than literal numbers, whatever
// condition chooses between them.
func (s Search) varies(size Expression) bool {
	return s.MayBe(size, func(e Expression) bool {
		operands, isCall := config.CallTo(e, "length", "range", "max", "min")
		if operation, ok := e.(*hclsyntax.BinaryOpExpr); ok {
			operands = []Expression{operation.LHS, operation.RHS}
		} else if !isCall {
			return len(e.Variables()) > 0
		}
		return slices.ContainsFunc(operands, s.varies)
	})
}

// isMadeFromFixedCount is IsFixedCount, but also for a list that is made from such instances.
func (s Search) isMadeFromFixedCount(list Expression) bool {
	return s.MayBe(list, func(e Expression) bool {
		sources, _ := config.CallTo(e, "coalescelist", "concat")
		if loop, ok := e.(*hclsyntax.ForExpr); ok {
			sources = []Expression{loop.CollExpr}
		}
		return s.isFixed(e) || slices.ContainsFunc(sources, s.isMadeFromFixedCount)
	})
}

// ListsCounted returns the collections whose lengths go into a size. A length in a
// condition does not: that is an on/off switch.
func (m *Module) ListsCounted(size Expression) []Expression { return m.Search().listsCounted(size) }

func (s Search) listsCounted(size Expression) (lists []Expression) {
	s.MayBe(size, func(e Expression) bool {
		operands, _ := config.CallTo(e, "max", "min", "try", "coalesce", "ceil", "floor", "sum", "nonsensitive", "tonumber")
		switch t := e.(type) {
		case *hclsyntax.BinaryOpExpr:
			if t.Op.Type == cty.Number {
				operands = []Expression{t.LHS, t.RHS}
			}
		case *hclsyntax.TupleConsExpr:
			operands = t.Exprs
		}
		if arguments, ok := config.CallTo(e, "length"); ok && !s.isFixed(arguments[0]) {
			lists = append(lists, arguments[0])
		}
		// min(1, n) is a switch.
		if IsCallTo(e, "min") && slices.ContainsFunc(operands,
			func(operand Expression) bool { return isNumber(operand, 1) }) {
			return false
		}
		for _, operand := range operands {
			lists = append(lists, s.listsCounted(operand)...)
		}
		return false
	})
	return lists
}

// isFixed is IsFixedCount as a search of its own.
func (m *Module) isFixed(list Expression) bool {
	if _, known := m.fixed[list]; !known {
		m.fixed[list] = false // In a cycle, it is not.
		m.fixed[list] = m.Search().IsFixedCount(list)
	}
	return m.fixed[list]
}
