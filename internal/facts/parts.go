package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// chooseParts decides what goes into each item of the family's keyed_count: everything
// that the members look up by index, except what depends on a member or is ephemeral.
func (g graph) chooseParts(f *Family) {
	seen := map[string]bool{}
	for _, member := range f.Members {
		for _, lookup := range member.Lookups {
			part := f.wholeOf(lookup)
			// The same list is often looked up twice, once with a condition in the index.
			name := f.Module.Canonical(lookup.Collection) + strings.TrimPrefix(f.Module.Text(part), f.Module.Text(lookup.Expression))
			if !lookup.IsPlain() && !isChosen(lookup) {
				name = f.Module.Canonical(part)
			}
			if !seen[name] && !f.isOwnItem(lookup) && member.standsAlone(part, lookup.Site) && !g.makesCycle(part, f) && !f.Module.IsEphemeral(part) {
				f.Parts, seen[name] = append(f.Parts, part), true
			}
		}
	}
}

// isChosen reports whether a lookup's index is a conditional.
func isChosen(lookup Lookup) bool {
	_, ok := Unwrap(lookup.Index).(*hclsyntax.ConditionalExpr)
	return ok
}

// wholeOf extends r[count.index] to r[count.index].id, so that an item does not hold
// a whole resource.
func (f *Family) wholeOf(lookup Lookup) Expression {
	attribute, ok := lookup.Site.Parent(lookup.Level + 1).(*hclsyntax.RelativeTraversalExpr)
	if ok && f.Module.BlockIn(inside(lookup.Collection, "values")) != nil {
		return attribute
	}
	return lookup.Expression
}

// standsAlone reports whether an expression means the same when it is copied out of its
// block.
func (m *Member) standsAlone(part Expression, at Site) bool {
	inSplat := slices.ContainsFunc(at.Parents, func(parent hclsyntax.Node) bool {
		splat, ok := parent.(*hclsyntax.SplatExpr)
		return ok && splat.Each.Range().ContainsOffset(at.SrcRange.Start.Byte)
	})
	return !inSplat && !slices.ContainsFunc(m.Family.Module.Sites(part), func(s Site) bool {
		return s.Kind != ToLoop && !m.IsIndex(s.Ref) && (at.Binds(s.Traversal.RootName()) || s.Kind == ToInstance)
	})
}

// isOwnItem reports whether a lookup gives the instance's element of the counted
// list, or its key in the counted map.
func (f *Family) isOwnItem(lookup Lookup) bool {
	if f.IsMap() {
		return lookup.IsPlain() && f.IsListIn(lookup.Collection, "keys")
	}
	return lookup.IsPlain() && f.IsList(lookup.Collection) && f.Module.BlockIn(f.List) == nil
}

// IsList reports whether e is what the family counts.
func (f *Family) IsList(e Expression) bool {
	return f.List != nil && f.Module.Canonical(e) == f.Module.Canonical(f.List)
}

// IsListIn reports whether e is a call to a function on what the family counts.
func (f *Family) IsListIn(e Expression, functions ...string) bool {
	arguments, ok := config.CallTo(Unwrap(e), functions...)
	return ok && f.IsList(arguments[0])
}

// AnyLookup reports whether any lookup in a member passes the test.
func (f *Family) AnyLookup(test func(Lookup) bool) bool {
	return slices.ContainsFunc(f.Members, func(member *Member) bool { return slices.ContainsFunc(member.Lookups, test) })
}

// IsMap reports whether what the family counts is a map.
func (f *Family) IsMap() bool {
	size, _ := config.CallTo(f.Size, "length")
	return f.Module.ShapeOf(f.List) == Map || len(size) == 1 && f.IsListIn(size[0], "keys", "values") ||
		f.AnyLookup(func(l Lookup) bool { return f.IsListIn(l.Collection, "keys", "values") })
}

// IsEphemeral reports whether a value may not be stored.
func (m *Module) IsEphemeral(e Expression) bool {
	return m.DependsOn(e, func(b *config.Block) bool { return b.Type == "ephemeral" || IsDeclared(b, "ephemeral") })
}
