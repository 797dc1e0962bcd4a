package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A PositionUse is an argument of a block with lasting keys whose value still changes when
// its item changes position.
type PositionUse struct {
	Block    *config.Block
	Argument string
	At       hcl.Range
	// PicksFrom is the list that the position picks from. It is nil if the value is computed.
	PicksFrom Expression
}

// PositionUses follows each position in the module to the blocks with for_each. It leaves
// out what goes through an expression that known accepts.
func (m *Module) PositionUses(known func(Expression) bool) (uses []PositionUse) {
	var flows []flow
	// follow takes a position in the lists with these names. Reading one of those, or a list
	// in the same order, gives the item its own entry.
	follow := func(site Site, c cargo, lists []string, isOwn func(c cargo, lookup Expression) bool) {
		f := m.follower()
		f.flows, f.staysInModule = &flows, true
		f.stops = func(c cargo, e, picksFrom Expression) bool {
			if picksFrom == nil || c.picksFrom != nil {
				return known(e)
			}
			return !c.shifted && overlap(m.Search().orderOf(picksFrom), lists) || isOwn(c, e)
		}
		c.role, c.computed = names, true
		f.fromSite(site, 0, c)
	}
	for _, file := range m.Files {
		for _, site := range m.Sites(file.Body) {
			if b := m.Target(site.Ref); isKeyedCount(b) {
				steps := stepsIn(site.Steps)
				if at := slices.Index(steps, "positions"); at >= 0 {
					follow(site, cargo{within: append(steps[:at+1], anyElement)}, m.checkedBy(b), m.isInItemsOf(b))
				}
			} else if arguments, ok := config.CallTo(site.Parent(0), "index"); ok &&
				site.Kind == ToInstance && arguments[0] != site.ScopeTraversalExpr {
				// A list written in place is a fixed table, not a list of items.
				if _, isTable := arguments[0].(*hclsyntax.TupleConsExpr); !isTable {
					follow(site, cargo{flow: flow{perInstance: true}}, m.Search().orderOf(arguments[0]), func(cargo, Expression) bool {
						return false
					})
				}
			} else if list := m.listOfPosition(site); list != nil {
				// A loop may join two lists entry by entry, as zipmap does.
				follow(site, cargo{}, m.Search().orderOf(list), func(c cargo, lookup Expression) bool {
					return site.Kind == ToLoop && lookup.Range().Overlaps(site.SrcRange) && !c.shifted && !IsCallTo(lookup, "element")
				})
			}
		}
	}
	seen := map[[2]string]bool{}
	for _, fl := range flows {
		name := [2]string{fl.block.Address, fl.argument}
		isKeyed := fl.block.Argument("for_each") != nil &&
			m.MemberFor(fl.block) == nil && !strings.HasPrefix(fl.block.Address, "keyed_")
		if isKeyed && fl.perInstance && !seen[name] {
			uses, seen[name] = append(uses, PositionUse{fl.block, fl.argument, fl.at, fl.picksFrom}), true
		}
	}
	return uses
}

// listOfPosition returns the list that a loop's variable, or a data source's count.index, is
// a position in. It is nil for any other reference.
func (m *Module) listOfPosition(site Site) Expression {
	if loop := site.Loop(); loop != nil {
		if name, list := m.PositionIn(loop); name == site.Name {
			return list
		}
	} else if b := m.BlockAround(site); b != nil && b.Type == "data" &&
		site.Kind == ToInstance && site.Name == "count.index" {
		return m.Search().ListCounted(b.Argument("count"))
	}
	return nil
}

// checkedBy names the lists that a keyed_count keeps in step with its items: those that
// they are made from, and those in its parallel, or in that of another over its keys.
func (m *Module) checkedBy(count *config.Block) []string {
	lists := append(m.Search().orderOf(count.Argument("items")), count.Address)
	checkers := []*config.Block{count}
	for _, site := range m.references()[refName{ToBlock, count.Address}] {
		if argument, _ := site.Argument(); argument == "items" && m.BlockAround(site) != nil {
			checkers = append(checkers, m.BlockAround(site))
		}
	}
	for _, b := range checkers {
		if b.Argument("parallel") != nil {
			for _, list := range config.Attributes(b.Argument("parallel")) {
				lists = append(lists, m.Search().orderOf(list)...)
			}
		}
	}
	return lists
}

// isInItemsOf returns a test for a lookup with a computed index that a keyed_count's items
// make too, as they do for each pair of two lists.
func (m *Module) isInItemsOf(count *config.Block) func(cargo, Expression) bool {
	return func(_ cargo, lookup Expression) bool {
		collection, _, _ := splitAnyLookup(lookup)
		loop, ok := inside(count.Argument("items"), "sensitive").(*hclsyntax.ForExpr)
		return ok && slices.ContainsFunc(m.Sites(loop), func(s Site) bool {
			own, ok := LookupAround(s)
			return ok && s.Loop() == loop && !own.IsPlain() && m.listName(own.Collection) == m.listName(collection)
		})
	}
}
