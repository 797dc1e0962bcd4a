package lint

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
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

var positionDerived = Rule{
	ID:      "position-derived",
	Summary: "A value such as a CIDR, priority or zone is derived from an item's position",
	Help: "Even with real keys, a value that comes from position changes for every later item when one is deleted. " +
		"Take ranges from keyed_subnets, priorities from keyed_slots with ordered = true, and zones from keyed_spread.",
	check: func(m *module) (faults []fault) {
		for _, b := range m.Blocks {
			if b.HasState() {
				faults = append(faults, m.derivedIn(b.Body, m.positionsOf(b), fault{block: b.Address, list: m.listOf(b)})...)
			}
		}
		for name, local := range m.Locals {
			faults = append(faults, m.derivedIn(local, nil, fault{block: "local." + name})...)
		}
		return append(faults, m.otherUsesOfPosition(faults)...)
	},
}

// otherUsesOfPosition finds whatever else follows position in the blocks that have lasting keys.
func (m *module) otherUsesOfPosition(known []fault) (faults []fault) {
	reported := map[hcl.Range]bool{}
	for _, f := range known {
		reported[f.at] = true
	}
	for _, use := range m.PositionUses(func(e config.Expression) bool { return reported[e.Range()] }) {
		f := fault{
			at: use.At, block: use.Block.Address, code: use.Argument,
			message: fmt.Sprintf("%s of %s is computed from the item's position.", use.Argument, use.Block.Address),
			fix:     "Write it in each item, or take it from keyed_slots, keyed_subnets or keyed_spread.",
		}
		if use.PicksFrom != nil {
			f.message = fmt.Sprintf("%s of %s is taken from %s by the item's position.",
				use.Argument, use.Block.Address, m.sourceName(use.PicksFrom))
			f.fix = "Edit the lists together, or write the value in each item. " +
				"If the list is a pool, take the value from keyed_spread."
		}
		faults = append(faults, f)
	}
	return faults
}

// sourceName is name, but for a for expression that lists a block's instances, that block's.
func (m *module) sourceName(list config.Expression) string {
	if loop, ok := list.(*hclsyntax.ForExpr); ok && facts.Spelling(list) == nil {
		if sites := m.Sites(loop.ValExpr); len(sites) > 0 && m.Target(sites[0].Ref) != nil {
			return sites[0].Name
		}
	}
	return name(list)
}

// positionsOf finds which of count.index, each.key and each.value are positions.
func (m *module) positionsOf(b *config.Block) []position {
	if list := m.Search().ListCounted(b.Argument("count")); list != nil {
		return []position{{[]string{"count", "index"}, list}}
	}
	if member := m.MemberFor(b); member != nil && b.Argument("count") != nil {
		return []position{{[]string{"count", "index"}, member.Family.Size}}
	}
	var positions []position
	m.Search().MayBe(b.Argument("for_each"), func(e config.Expression) bool {
		loop, ok := e.(*hclsyntax.ForExpr)
		if !ok {
			return false
		}
		name, list := m.PositionIn(loop)
		holds := func(e config.Expression) bool { return name != "" && m.Search().BuiltFrom(e, facts.IsNamed(name)) }
		if holds(loop.KeyExpr) {
			positions = append(positions, position{[]string{"each", "key"}, list})
		}
		if holds(loop.ValExpr) {
			positions = append(positions, position{[]string{"each", "value"}, list})
		}
		for member, value := range config.Attributes(loop.ValExpr) {
			// A member that is itself a priority is reported where it is computed, not
			// here.
			if holds(value) && !priorityName.MatchString(member) {
				positions = append(positions, position{[]string{"each", "value", member}, list})
			}
		}
		return false
	})
	return positions
}

func (m *module) derivedIn(node hclsyntax.Node, positions []position, owner fault) []fault {
	w := &derivedWalker{module: m, scopes: [][]position{positions}, owner: owner}
	_ = hclsyntax.Walk(node, w)
	return w.faults
}

// derivedWalker keeps the positions that are in scope at each node.
type derivedWalker struct {
	*module
	scopes [][]position
	// owner has the block and the list that each fault is in.
	owner  fault
	faults []fault
}

func (w *derivedWalker) report(at config.Expression, text, fix string) {
	w.faults = append(w.faults,
		fault{at: at.Range(), message: text, fix: fix, block: w.owner.block, list: w.owner.list, code: w.Bare(at)})
}

func (w *derivedWalker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	scope := w.scopes[len(w.scopes)-1]
	switch n := node.(type) {
	case *hclsyntax.ForExpr:
		scope = slices.DeleteFunc(slices.Clone(scope), func(p position) bool {
			return p.names[0] == n.KeyVar || p.names[0] == n.ValVar
		})
		if name, list := w.PositionIn(n); name != "" {
			scope = append(scope, position{[]string{name}, list})
		}
	case *hclsyntax.Block:
		if forEach, ok := n.Body.Attributes["for_each"]; ok &&
			facts.IteratorOf(n) != "" && w.ShapeOf(forEach.Expr) == facts.List {
			scope = append(slices.Clone(scope), position{[]string{facts.IteratorOf(n), "key"}, forEach.Expr})
		}
	case *hclsyntax.Attribute:
		w.checkNamed(n.Name, n.Expr, scope)
	case *hclsyntax.ObjectConsExpr:
		for _, item := range n.Items {
			w.checkNamed(config.LiteralString(item.KeyExpr), item.ValueExpr, scope)
		}
	case *hclsyntax.FunctionCallExpr:
		if arguments, ok := config.CallTo(n, "cidrsubnet", "cidrhost"); ok &&
			w.isPosition(arguments[len(arguments)-1], scope) {
			w.report(n, "This address comes from an item's position. Deleting an item changes it for every later one.",
				"Take the range from keyed_subnets, or the number from keyed_slots.")
		}
		if n.Name == "cidrsubnets" && n.ExpandFinal && len(n.Args) > 1 &&
			len(n.Args[len(n.Args)-1].Variables()) > 0 && !w.Search().IsFixedCount(loopedOver(n.Args[len(n.Args)-1])) {
			w.report(n, "These ranges are packed in list order. Deleting or resizing one moves every later one.",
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

func (w *derivedWalker) checkNamed(name string, value config.Expression, scope []position) {
	switch {
	case name == "lun" && w.isPosition(value, scope):
		w.report(value, name+" comes from an item's position. Deleting an item changes it for every later one.",
			"Write it in each item, or take it from keyed_slots.")
	case priorityName.MatchString(name) && w.isPosition(value, scope):
		w.report(value, name+" comes from an item's position. Deleting an item changes it for every later one.",
			"Write it in each item, or take it from keyed_slots with ordered = true.")
	case zoneName.MatchString(name) &&
		w.Search().BuiltFrom(value, func(e config.Expression) bool { return w.isChosenByPosition(e, scope) }):
		w.report(value, name+" is chosen by an item's position. Deleting an item moves every later one.",
			"Write it in each item, or take it from keyed_spread.")
	}
}

// isChosenByPosition reports whether e picks from one list by the position in
// another.
func (m *module) isChosenByPosition(e config.Expression, scope []position) bool {
	choices, index, ok := facts.SplitLookup(e)
	return ok && m.isPosition(index, slices.DeleteFunc(slices.Clone(scope), func(p position) bool {
		return slices.ContainsFunc(choices.Variables(), func(t hcl.Traversal) bool {
			return slices.Equal(facts.NamesIn(t), facts.PlainNames(p.list))
		}) ||
			m.Text(choices) == m.Text(p.list)
	}))
}

func (m *module) isPosition(e config.Expression, scope []position) bool {
	return m.Search().BuiltFrom(e, func(e config.Expression) bool {
		if arguments, ok := config.CallTo(e, "index"); ok {
			// A list written in place is a fixed table, not a list of items.
			_, table := arguments[0].(*hclsyntax.TupleConsExpr)
			// Looking for a fixed word finds a place in a text, not an item.
			return !table && len(arguments[len(arguments)-1].Variables()) > 0
		}
		return slices.ContainsFunc(scope, func(p position) bool { return facts.IsNamed(p.names...)(e) })
	})
}

// loopedOver returns the collection of a for expression, or else the expression.
func loopedOver(e config.Expression) config.Expression {
	if loop, ok := e.(*hclsyntax.ForExpr); ok {
		return loop.CollExpr
	}
	return e
}
