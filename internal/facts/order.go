package facts

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// underlying looks through other names for a list, and through the functions that change
// only its type or its mask.
func (m *Module) underlying(e Expression) Expression {
	strip := func(e Expression) Expression {
		for e = Unwrap(e); IsCallTo(e, "nonsensitive", "sensitive", "tolist"); {
			e = Unwrap(operandsOf(e)[0])
		}
		return e
	}
	e = strip(e)
	for s := m.Search(); PlainNames(strip(m.localIn(e))) != nil && s.Once(m.localIn(e)); {
		e = strip(m.localIn(e))
	}
	return e
}

// listName is the same for two expressions that are the same list.
func (m *Module) listName(e Expression) string { return m.Bare(m.underlying(e)) }

// unpadded returns L for concat(L, [""]), which lets element take from an empty list.
func unpadded(e Expression) (_ Expression, padded bool) {
	arguments, ok := config.CallTo(Unwrap(e), "concat")
	if ok && len(arguments) == 2 && len(arguments[1].Variables()) == 0 && len(arguments[0].Variables()) > 0 {
		return arguments[0], true
	}
	return e, false
}

// areAligned reports whether two collections have their entries in the same order, because
// both are made entry by entry from the same list.
func (m *Module) areAligned(a, b Expression) bool {
	return overlap(m.Search().orderOf(a), m.Search().orderOf(b))
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(one string) bool { return slices.Contains(b, one) })
}

// orderOf names the lists that give a collection its order.
func (s Search) orderOf(e Expression) (lists []string) {
	if name := s.underlying(e); PlainNames(name) != nil {
		lists = append(lists, s.Bare(name))
	}
	s.MayBe(e, func(e Expression) bool {
		if e = s.underlying(e); !isEmptyCollection(e) {
			lists = append(lists, s.Bare(e))
		}
		for _, source := range s.orderedBy(e) {
			lists = append(lists, s.orderOf(source)...)
		}
		if b := s.Target(RefIn(e)); isKeyedCount(b) {
			lists = append(lists, b.Address)
		}
		return false
	})
	return lists
}

// orderedBy returns the collections that one is made from entry by entry.
func (s Search) orderedBy(e Expression) []Expression {
	switch t := e.(type) {
	case *hclsyntax.SplatExpr:
		return []Expression{t.Source}
	case *hclsyntax.ForExpr:
		if t.CondExpr != nil && !s.skipsMissingInstances(t) {
			return nil
		}
		// A loop over numbers has the order of the lists that it reads.
		if IsCallTo(t.CollExpr, "range") {
			if read := s.listsReadBy(t, func(l Lookup) bool { return l.Site.Loop() == t }); read != nil {
				return read
			}
		}
		return []Expression{t.CollExpr}
	case *hclsyntax.FunctionCallExpr:
		switch {
		case len(t.Args) == 0:
		case t.Name == "range":
			return s.ListsCounted(limitOfRange(t.Args))
		case t.Name == "formatlist":
			return t.Args[1:]
		case t.Name == "concat" || t.Name == "coalescelist" || t.Name == "zipmap":
			return slices.DeleteFunc(slices.Clone(t.Args), func(e Expression) bool { return len(e.Variables()) == 0 })
		case t.Name == "try" || t.Name == "keys" || t.Name == "values" ||
			s.KeyedFunction(t) == "stable_keys" || s.KeyedFunction(t) == "keyed_set":
			return t.Args[:1]
		}
	}
	if definition := s.localIn(e); s.Once(definition) {
		return []Expression{definition}
	}
	if b := s.Target(RefIn(e)); isKeyedCount(b) && s.Once(b.Argument("items")) {
		return []Expression{b.Argument("items")}
	}
	if b := s.BlockIn(e); b != nil && s.Once(b.Argument("for_each")) {
		return []Expression{b.Argument("for_each")}
	} else if b != nil && s.Once(b.Argument("count")) {
		if lists := s.ListsCounted(b.Argument("count")); lists != nil {
			return lists
		}
		return s.listsReadBy(b.Body, func(l Lookup) bool { return l.Site.Name == "count.index" && l.isRequired() })
	}
	return nil
}

// skipsMissingInstances recognises "if contains(keys(BLOCK), key)".
func (m *Module) skipsMissingInstances(loop *hclsyntax.ForExpr) bool {
	arguments, ok := config.CallTo(loop.CondExpr, "contains")
	return ok && IsCallTo(arguments[0], "keys") && m.BlockIn(operandsOf(arguments[0])[0]) != nil
}

// listsReadBy returns the collections of those lookups in a node that pass a test.
func (m *Module) listsReadBy(node hclsyntax.Node, test func(Lookup) bool) (lists []Expression) {
	for _, site := range m.Sites(node) {
		if lookup, ok := LookupAround(site); ok && test(lookup) {
			lists = append(lists, lookup.Collection)
		}
	}
	return lists
}
