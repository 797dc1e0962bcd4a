package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A KeyTest is given an expression that makes a key, or a whole list of keys, and the
// for expression around it, which may be nil.
type KeyTest func(key Expression, loop *hclsyntax.ForExpr) bool

// AnyKey reports whether the test holds for any of the keys of a for_each.
func (s Search) AnyKey(forEach Expression, test KeyTest) bool {
	return s.MayBe(forEach, func(e Expression) bool {
		switch t := e.(type) {
		case *hclsyntax.ObjectConsExpr:
			return slices.ContainsFunc(t.Items, func(item hclsyntax.ObjectConsItem) bool { return test(item.KeyExpr, nil) })
		case *hclsyntax.ForExpr:
			if t.KeyExpr == nil {
				return s.AnyKey(t.ValExpr, test) // A list of maps, spread into merge.
			}
			return test(t.KeyExpr, t)
		case *hclsyntax.FunctionCallExpr:
			switch {
			case len(t.Args) == 0:
			case t.Name == "merge" || t.Name == "tomap" || s.KeyedFunction(t) == "merge":
				return slices.ContainsFunc(t.Args, func(argument Expression) bool { return s.AnyKey(argument, test) })
			case t.Name == "toset" || t.Name == "zipmap" || s.KeyedFunction(t) == "keyed_set" && len(t.Args) == 1:
				return s.AnyElement(t.Args[0], test)
			}
		}
		return false
	})
}

// AnyElement reports whether the test holds for an expression that gives a list its elements.
func (s Search) AnyElement(list Expression, test KeyTest) bool {
	return s.MayBe(list, func(e Expression) bool {
		if arguments, ok := config.CallTo(e, "compact", "concat", "distinct", "flatten", "sort", "tolist", "toset"); ok {
			return slices.ContainsFunc(arguments, func(argument Expression) bool { return s.AnyElement(argument, test) })
		}
		if loop, ok := e.(*hclsyntax.ForExpr); ok {
			return loop.KeyExpr == nil && test(loop.ValExpr, loop)
		}
		return test(e, nil)
	})
}

// KeyedFunction returns the name of a call to this provider, or "".
func (m *Module) KeyedFunction(c *hclsyntax.FunctionCallExpr) string {
	for _, provider := range []string{"keyed", m.ProviderName} {
		if name, ok := strings.CutPrefix(c.Name, "provider::"+provider+"::"); ok {
			return name
		}
	}
	return ""
}

// KeyedByIndex returns the list whose positions go into the keys of e, or nil.
func (s Search) KeyedByIndex(e Expression) (list Expression) {
	s.AnyKey(e, func(key Expression, loop *hclsyntax.ForExpr) bool {
		if loop == nil {
			list = s.Module.Search().ListIndexed(key)
		} else if position, over := s.PositionIn(loop); position != "" &&
			s.Module.Search().BuiltFrom(key, IsNamed(position)) {
			list = over
		}
		return list != nil
	})
	return list
}

// positionsInKeys returns, for each block whose keys hold positions, the list that those are
// in. Unlike KeyedByIndex, it follows a position through the items and defaults that keys are
// made from.
func (m *Module) positionsInKeys() map[*config.Block]Expression {
	lists := map[*config.Block]Expression{}
	for _, file := range m.Files {
		for _, site := range m.Sites(file.Body) {
			list := m.listOfPosition(site)
			if list == nil || site.Kind != ToLoop {
				continue
			}
			f := m.follower()
			f.staysInModule = true
			f.meets = func(at Site, b *config.Block, c cargo) {
				argument, _ := at.Argument()
				isKey := len(c.within) == 1 && (c.within[0] == anyKey || c.isSet)
				if argument == "for_each" && isKey && c.picksFrom == nil && c.role > decides && lists[b] == nil {
					lists[b] = list
				}
			}
			f.fromSite(site, 0, cargo{flow: flow{role: names}, computed: true})
		}
	}
	return lists
}
