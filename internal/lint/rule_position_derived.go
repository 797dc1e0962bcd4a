package lint

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

var (
	priorityName = regexp.MustCompile(`(^|_)priority$|^rule_(no|number)$`)
	zoneName     = regexp.MustCompile(`^(az|zone|zones|availability_zone|availability_zone_id|availability_domain)$`)
)

// A position is a name that stands for an item's place in a list.
type position struct {
	names []string
	list  config.Expression
}

// checkDerived applies position-derived to a block.
func (m *module) checkDerived(b *config.Block) {
	if b.HasState() {
		m.checkDerivedIn(b.Body, m.positionsOf(b))
	}
}

// positionsOf finds which of count.index, each.key and each.value are positions.
func (m *module) positionsOf(b *config.Block) []position {
	if list := m.Search().ListCounted(b.Argument("count")); list != nil {
		return []position{{[]string{"count", "index"}, list}}
	}
	var positions []position
	m.Search().MayBe(b.Argument("for_each"), func(e config.Expression) bool {
		loop, ok := e.(*hclsyntax.ForExpr)
		if !ok {
			return false
		}
		name, list := m.PositionIn(loop)
		holds := func(e config.Expression) bool { return name != "" && m.Search().BuiltFrom(e, config.IsNamed(name)) }
		if holds(loop.KeyExpr) {
			positions = append(positions, position{[]string{"each", "key"}, list})
		}
		if holds(loop.ValExpr) {
			positions = append(positions, position{[]string{"each", "value"}, list})
		}
		for _, member := range config.MemberNames(loop.ValExpr) {
			// One that is already a priority is reported where it is made.
			if holds(config.MemberOf(loop.ValExpr, member)) && !priorityName.MatchString(member) {
				positions = append(positions, position{[]string{"each", "value", member}, list})
			}
		}
		return false
	})
	return positions
}

func (m *module) checkDerivedIn(node hclsyntax.Node, positions []position) {
	_ = hclsyntax.Walk(node, &derivedWalker{module: m, scopes: [][]position{positions}})
}

// derivedWalker keeps the positions that are in scope at each node.
type derivedWalker struct {
	*module
	scopes [][]position
}

func (w *derivedWalker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	scope := w.scopes[len(w.scopes)-1]
	switch n := node.(type) {
	case *hclsyntax.ForExpr:
		scope = slices.DeleteFunc(slices.Clone(scope), func(p position) bool { return p.names[0] == n.KeyVar || p.names[0] == n.ValVar })
		if name, list := w.PositionIn(n); name != "" {
			scope = append(scope, position{[]string{name}, list})
		}
	case *hclsyntax.Attribute:
		w.checkNamed(n.Name, n.Expr, scope)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range n.Items {
			w.checkNamed(config.ItemName(item), item.ValueExpr, scope)
		}
	case *hclsyntax.FunctionCallExpr:
		if arguments, ok := config.CallTo(n, "cidrsubnet", "cidrhost"); ok && w.isPosition(arguments[len(arguments)-1], scope) {
			w.report(positionDerived, n.Range(), "This address comes from an item's position. Deleting an item changes it for every later one.",
				"Take the range from keyed_subnets, or the number from keyed_slots.")
		}
		if n.Name == "cidrsubnets" && n.ExpandFinal && len(n.Args) > 1 && len(n.Args[len(n.Args)-1].Variables()) > 0 && !w.Search().IsFixedCount(loopedOver(n.Args[len(n.Args)-1])) {
			w.report(positionDerived, n.Range(), "These ranges are packed in list order. Deleting or resizing one moves every later one.",
				"Take them from keyed_subnets, whose first apply gives the same ranges.")
		}
	}
	w.scopes = append(w.scopes, scope)
	return nil
}

func (w *derivedWalker) Exit(hclsyntax.Node) hcl.Diagnostics {
	w.scopes = w.scopes[:len(w.scopes)-1]
	return nil
}

func (m *module) checkNamed(name string, value config.Expression, scope []position) {
	switch {
	case priorityName.MatchString(name) && m.isPosition(value, scope):
		m.report(positionDerived, value.Range(), name+" comes from an item's position. Deleting an item changes it for every later one.",
			"Write it in each item, or take it from keyed_slots with ordered = true.")
	case zoneName.MatchString(name) && m.Search().BuiltFrom(value, func(e config.Expression) bool { return m.isChosenByPosition(e, scope) }):
		m.report(positionDerived, value.Range(), name+" is chosen by an item's position. Deleting an item moves every later one.",
			"Write it in each item, or take it from keyed_spread.")
	}
}

// isChosenByPosition reports whether e picks from one list by the position in
// another.
func (m *module) isChosenByPosition(e config.Expression, scope []position) bool {
	choices, index, ok := config.Lookup(e)
	return ok && m.isPosition(index, slices.DeleteFunc(slices.Clone(scope), func(p position) bool {
		return slices.ContainsFunc(choices.Variables(), func(t hcl.Traversal) bool { return slices.Equal(config.NamesIn(t), config.PlainReference(p.list)) }) ||
			m.Text(choices) == m.Text(p.list)
	}))
}

func (m *module) isPosition(e config.Expression, scope []position) bool {
	return m.Search().BuiltFrom(e, func(e config.Expression) bool {
		if arguments, ok := config.CallTo(e, "index"); ok {
			// A list written in place is a fixed table, not a list of items.
			_, table := arguments[0].(*hclsyntax.TupleConsExpr)
			return !table
		}
		return slices.ContainsFunc(scope, func(p position) bool { return config.IsNamed(p.names...)(e) })
	})
}

// loopedOver returns the collection of a for expression, or else the expression.
func loopedOver(e config.Expression) config.Expression {
	if loop, ok := e.(*hclsyntax.ForExpr); ok {
		return loop.CollExpr
	}
	return e
}
