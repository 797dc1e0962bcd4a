package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A Family is the blocks of a module that have one instance for each item of the same
// list, and know the item only by its position. Members may differ in the conditions
// that switch them on, as in count = var.create ? length(var.users) : 0.
type Family struct {
	// Size is how many instances a member has when it is switched on.
	Size Expression
	// List is L if Size is just length(L), and otherwise nil.
	List    Expression
	Members []*Member
}

// A Member is a resource or module call in a family.
type Member struct {
	*Block
	// Repeat is its count, or its for_each with the keys "0", "1" and so on.
	Repeat *hclsyntax.Attribute
	repetition
	// Lookups are the places where it takes something from a list by its index.
	Lookups []IndexLookup
}

// HasCount reports whether the member is under count, and not for_each.
func (m *Member) HasCount() bool { return m.Repeat.Name == "count" }

// IsIndex reports whether a reference in the member is to the instance's index.
func (m *Member) IsIndex(s Site) bool {
	if m.HasCount() {
		return s.Is("count", "index")
	}
	return s.Is("each", "key")
}

// An IndexLookup is an expression such as list[count.index] or element(list,
// count.index).
type IndexLookup struct {
	Expression
	Collection, Index Expression
	// Site is the count.index or each.key inside the lookup. The lookup itself is
	// Site.Parents[Level].
	Site  Site
	Level int
}

// IsPlain reports whether the index is just count.index or each.key, with no arithmetic.
func (l IndexLookup) IsPlain() bool { return Unwrap(l.Index) == Expression(l.Site.ScopeTraversalExpr) }

// Wraps reports whether it starts over at the end of a list that is too short.
func (l IndexLookup) Wraps() bool {
	_, isElement := CallTo(l.Expression, "element")
	return isElement || slices.ContainsFunc(l.Site.Parents[:l.Level], func(parent hclsyntax.Node) bool {
		operation, ok := parent.(*hclsyntax.BinaryOpExpr)
		return ok && operation.Op == hclsyntax.OpModulo
	})
}

// LookupAround returns the innermost lookup that has a reference in its index.
func LookupAround(s Site) (IndexLookup, bool) {
	inner := hclsyntax.Node(s.ScopeTraversalExpr)
	for level, parent := range s.Parents {
		e, _ := parent.(Expression)
		collection, index, ok := Lookup(e)
		if arguments, isCall := CallTo(e, "lookup"); isCall && len(arguments) > 1 {
			collection, index, ok = arguments[0], arguments[1], true
		}
		if ok && hclsyntax.Node(index) == inner {
			return IndexLookup{e, collection, index, s, level}, true
		}
		if _, isScope := parent.(hclsyntax.ChildScope); !isScope {
			inner = parent
		}
	}
	return IndexLookup{}, false
}

// Families returns the module's families, in the order of their first members.
func (m *Module) Families() []*Family {
	var all []*Family
	bySize := map[string]*Family{}
	for _, b := range m.Blocks {
		member := m.memberFor(b)
		if member == nil {
			continue
		}
		list := m.listOfLength(member.size)
		if member.IndexKeyed != nil {
			list = member.IndexKeyed.List
		}
		if counted, _ := m.BlockOf(PlainReference(list)); counted == b {
			continue // A cycle, which the CLI rejects.
		}
		size := m.describeSize(member.size, list)
		if bySize[size] == nil {
			bySize[size] = &Family{Size: member.size, List: list}
			all = append(all, bySize[size])
		}
		bySize[size].Members = append(bySize[size].Members, member)
	}
	return slices.DeleteFunc(all, func(f *Family) bool { return !m.standsForItems(f) })
}

func (m *Module) memberFor(b *Block) *Member {
	r, ok := m.Search().repetitionOf(b)
	if !ok || !b.HasState() || strings.HasPrefix(b.Address, "keyed_") {
		return nil
	}
	member := &Member{Block: b, Repeat: b.Body.Attributes["count"], repetition: r}
	if member.Repeat == nil {
		member.Repeat = b.Body.Attributes["for_each"]
	}
	for _, site := range Sites(b.Body) {
		if lookup, ok := LookupAround(site); ok && member.IsIndex(site) {
			member.Lookups = append(member.Lookups, lookup)
		}
	}
	return member
}

// describeSize returns a text that is the same for sizes that are plainly equal.
func (m *Module) describeSize(size, list Expression) string {
	if list == nil {
		return m.normalised(size, nil)
	}
	return "length of " + m.Canonical(list)
}

// Canonical writes an expression without its spaces and comments. It replaces a local
// that is only another name for something with that thing.
func (m *Module) Canonical(e Expression) string {
	for s := m.Search(); ; {
		e = Unwrap(e)
		names := PlainReference(e)
		if len(names) != 2 || names[0] != "local" || PlainReference(m.Locals[names[1]]) == nil || !s.Once(m.Locals[names[1]]) {
			return m.normalised(e, nil)
		}
		e = m.Locals[names[1]]
	}
}

// listOfLength returns L for length(L). A map is as long as its keys and its values.
func (m *Module) listOfLength(size Expression) Expression {
	arguments, ok := CallTo(size, "length")
	if !ok {
		return nil
	}
	if inner, ok := CallTo(Unwrap(arguments[0]), "keys", "values"); ok {
		arguments = inner
	}
	return Unwrap(arguments[0])
}

// standsForItems reports whether the blocks' instances stand for distinct items. They do
// not under a fixed count, such as count = 3, where all are alike.
func (m *Module) standsForItems(f *Family) bool {
	if slices.ContainsFunc(f.Members, func(member *Member) bool { return !member.HasCount() }) {
		return true
	}
	if len(m.ListsCounted(f.Size)) > 0 {
		// A block that uses the index only in a label, such as "seat-${count.index}",
		// takes nothing from the list but its length.
		return slices.ContainsFunc(f.Members, func(member *Member) bool {
			return len(member.Lookups) > 0 || !slices.ContainsFunc(Sites(member.Body), member.IsIndex)
		})
	}
	// The count may be a variable of its own, as it must be for a list of unknown IDs.
	// But a list that element() cycles through is a shared pool, not the items, unless
	// the count is named after it, as subnet_count is after subnets.
	number := PlainReference(f.Size)
	return !m.isConstant(f.Size) && slices.ContainsFunc(f.Members, func(member *Member) bool {
		return slices.ContainsFunc(member.Lookups, func(l IndexLookup) bool {
			list := PlainReference(l.Collection)
			named := len(number) > 1 && len(list) > 1 && strings.Contains(number[len(number)-1], strings.TrimSuffix(list[len(list)-1], "s"))
			return l.IsPlain() && (!l.Wraps() || named) && !m.isMadeFromFixedCount(l.Collection)
		})
	})
}

// isConstant reports whether a size is made only of literal numbers, even if a condition
// chooses between them.
func (m *Module) isConstant(size Expression) bool { return !m.Search().varies(size) }

func (s Search) varies(size Expression) bool {
	return s.MayBe(size, func(e Expression) bool {
		operands, isCall := CallTo(e, "length", "range", "max", "min")
		if operation, ok := e.(*hclsyntax.BinaryOpExpr); ok {
			operands = []Expression{operation.LHS, operation.RHS}
		} else if !isCall {
			return len(e.Variables()) > 0
		}
		return slices.ContainsFunc(operands, s.varies)
	})
}

// isMadeFromFixedCount is IsFixedCount, but also for a for expression over such instances.
func (m *Module) isMadeFromFixedCount(list Expression) bool {
	return m.Search().MayBe(list, func(e Expression) bool {
		if loop, ok := e.(*hclsyntax.ForExpr); ok {
			e = loop.CollExpr
		}
		return m.Search().IsFixedCount(e)
	})
}

// ListsCounted returns the collections whose lengths go into a size. A length in a
// condition does not: that is an on/off switch.
func (m *Module) ListsCounted(size Expression) []Expression { return m.Search().listsCounted(size) }

func (s Search) listsCounted(size Expression) (lists []Expression) {
	s.MayBe(size, func(e Expression) bool {
		operands, _ := CallTo(e, "max", "min", "try", "coalesce", "ceil", "floor", "sum", "nonsensitive", "tonumber")
		switch t := e.(type) {
		case *hclsyntax.BinaryOpExpr:
			if t.Op.Type == cty.Number {
				operands = []Expression{t.LHS, t.RHS}
			}
		case *hclsyntax.TupleConsExpr:
			operands = t.Exprs
		}
		if arguments, ok := CallTo(e, "length"); ok && !s.fork().IsFixedCount(arguments[0]) {
			lists = append(lists, arguments[0])
		}
		// min(1, n) is a switch.
		if _, isMin := CallTo(e, "min"); isMin && slices.ContainsFunc(operands, func(operand Expression) bool { return isNumber(operand, 1) }) {
			return false
		}
		for _, operand := range operands {
			lists = append(lists, s.listsCounted(operand)...)
		}
		return false
	})
	return lists
}
