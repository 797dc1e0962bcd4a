package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// chooseParts decides what goes into each item of the family's keyed_count: everything
// that the members look up by index, except what depends on a member or is ephemeral.
func (g graph) chooseParts(f *Family) {
	seen := map[string]bool{}
	for _, member := range f.Members {
		for _, lookup := range member.Lookups {
			part := g.wholeOf(lookup)
			// The same list is often looked up twice, once with a condition in the index.
			name := g.module.Canonical(lookup.Collection) + strings.TrimPrefix(g.module.Text(part), g.module.Text(lookup.Expression))
			if !lookup.IsPlain() && !isChosen(lookup) {
				name = g.module.Canonical(part)
			}
			if !seen[name] && !f.isOwnItem(lookup) && g.standsAlone(part, lookup.Site, member) && !g.makesCycle(part, f) && !g.isEphemeral(part) {
				f.parts, seen[name] = append(f.parts, part), true
			}
		}
	}
	switch {
	case f.List != nil && g.isEphemeral(f.List):
		f.Left = "its list is ephemeral, so keyed_count cannot store it"
	case f.List == nil && len(f.parts) == 0 && len(f.countedLists()) == 0:
		f.Left = "everything that it looks up by index depends on its own instances, so keyed_count has nothing to tell its items apart by"
	}
}

// isChosen reports whether a lookup's index is a conditional.
func isChosen(lookup config.IndexLookup) bool {
	_, ok := config.Unwrap(lookup.Index).(*hclsyntax.ConditionalExpr)
	return ok
}

func (f *Family) countedLists() []config.Expression { return f.Module.ListsCounted(f.Size) }

// wholeOf extends r[count.index] to r[count.index].id, so that an item does not hold
// a whole resource.
func (g graph) wholeOf(lookup config.IndexLookup) config.Expression {
	attribute, ok := lookup.Site.Parent(lookup.Level + 1).(*hclsyntax.RelativeTraversalExpr)
	if ok && isInstances(g.module, lookup.Collection) {
		return attribute
	}
	return lookup.Expression
}

// isInstances reports whether an expression is a block's instances, as a whole.
func isInstances(m *config.Module, e config.Expression) bool {
	if arguments, ok := config.CallTo(e, "values"); ok {
		e = arguments[0]
	}
	return blockNamedBy(m, e) != nil
}

// standsAlone reports whether an expression means the same when it is copied out of its
// block.
func (g graph) standsAlone(part config.Expression, at config.Site, member *config.Member) bool {
	inSplat := slices.ContainsFunc(at.Parents, func(parent hclsyntax.Node) bool {
		splat, ok := parent.(*hclsyntax.SplatExpr)
		return ok && splat.Each.Range().ContainsOffset(at.SrcRange.Start.Byte)
	})
	return !inSplat && !slices.ContainsFunc(config.Sites(part), func(s config.Site) bool {
		root := s.Traversal.RootName()
		return !s.IsBound() && !member.IsIndex(s) && (at.Binds(root) || root == "self" || root == "each")
	})
}

func (g graph) isEphemeral(e config.Expression) bool {
	return g.module.DependsOn(e, func(b *config.Block) bool { return b.Type == "ephemeral" || isSet(b, "ephemeral") }, nil)
}

// isSet reports whether a variable has an argument that is true.
func isSet(variable *config.Block, argument string) bool {
	if variable.Type != "variable" || variable.Argument(argument) == nil {
		return false
	}
	v, _ := variable.Argument(argument).Value(nil)
	return v.RawEquals(cty.True)
}

// isOwnItem reports whether a lookup gives the instance's element of the counted
// list, or its key in the counted map.
func (f *Family) isOwnItem(lookup config.IndexLookup) bool {
	if f.IsMap() {
		return lookup.IsPlain() && f.isListIn(lookup.Collection, "keys")
	}
	return lookup.IsPlain() && f.isList(lookup.Collection) && !isInstances(f.Module, f.List)
}

func (f *Family) isList(e config.Expression) bool {
	return f.List != nil && f.Module.Canonical(e) == f.Module.Canonical(f.List)
}

// isListIn reports whether e is a call to a function on what the family counts.
func (f *Family) isListIn(e config.Expression, functions ...string) bool {
	arguments, ok := config.CallTo(config.Unwrap(e), functions...)
	return ok && f.isList(arguments[0])
}

func (f *Family) anyLookup(test func(config.IndexLookup) bool) bool {
	return slices.ContainsFunc(f.Members, func(member *config.Member) bool { return slices.ContainsFunc(member.Lookups, test) })
}

// IsMap reports whether what the family counts is a map.
func (f *Family) IsMap() bool {
	if f.List == nil {
		return false
	}
	names := config.PlainReference(f.List)
	b, rest := f.Module.BlockOf(names)
	size, _ := config.CallTo(f.Size, "length")
	return len(names) == 2 && names[0] == "var" && f.Module.VariableType(names[1]).IsMapType() ||
		b != nil && len(rest) == 0 && b.Argument("for_each") != nil ||
		len(size) == 1 && f.isListIn(size[0], "keys", "values") ||
		f.anyLookup(func(l config.IndexLookup) bool { return f.isListIn(l.Collection, "keys", "values") })
}

// items writes keyed_count's items.
func (c *conversion) items() string {
	f := c.Family
	var texts []string
	for _, part := range f.parts {
		texts = append(texts, f.Module.Text(part))
	}
	i, item := unusedName(strings.Join(texts, " "), "i"), unusedName(strings.Join(texts, " "), "item")
	names, attributes := newNamer(), []string{}
	add := func(from config.Expression, value string) {
		attributes = append(attributes, names.take(nameIn(f.Module, from))+" = "+value)
	}
	var loop string
	switch {
	case f.List == nil:
		loop = i + " in range(" + c.size() + ")"
	case len(f.parts) == 0:
		return c.elements()
	default:
		loop = fmt.Sprintf("%s, %s in %s", i, item, c.elements())
		add(f.List, item)
	}
	// A list may be shorter than the others, or be read only under some condition.
	for _, part := range f.parts {
		add(part, "try("+c.module.renderWithIndex(part, i)+", null)")
	}
	if len(attributes) == 0 {
		for _, list := range f.countedLists() {
			add(list, fmt.Sprintf("try(%s[%s], null)", c.module.operand(list), i))
		}
	}
	if len(attributes) == 1 {
		_, value, _ := strings.Cut(attributes[0], " = ")
		return fmt.Sprintf("[for %s : %s]", loop, value)
	}
	return fmt.Sprintf("[for %s : {\n%s\n}]", loop, strings.Join(attributes, "\n"))
}

// elements writes what the family counts as a list.
func (c *conversion) elements() string {
	f, list := c.Family, c.module.operand(c.List)
	switch {
	case f.IsMap():
		return "keys(" + c.module.render(c.List) + ")"
	case f.Module.Search().IsList(f.List) || f.anyLookup(func(l config.IndexLookup) bool { return f.isList(l.Collection) }):
		return list
	default:
		return "[for item in " + list + " : item]"
	}
}
