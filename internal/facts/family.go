package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A Family is the blocks of a module that have one instance for each item of the same
// list, and know the item only by its position. Members may differ in the conditions
// that switch them on, as in count = var.create ? length(var.users) : 0.
type Family struct {
	Module *Module
	// Size is how many instances a member has when it is switched on. It is nil for a
	// block whose keys hold positions in a way that is not understood.
	Size Expression
	// List is L if Size is just length(L), and otherwise nil.
	List    Expression
	Members []*Member
	// Widest are the members with the weakest conditions: whenever any member is
	// switched on, one of these is.
	Widest []*Member
	// Parts are what the members look up by index besides the element of List, if it
	// can be known before they exist.
	Parts []Expression
}

// A FamilyID names a family by its module's folder and its first member.
type FamilyID struct{ Dir, Block string }

// ID returns what identifies the family.
func (f *Family) ID() FamilyID { return FamilyID{f.Module.Dir, f.Members[0].Address} }

// A Member is a resource or module call in a family.
type Member struct {
	*config.Block
	Family *Family
	// Repeat is its count, or its for_each with the keys "0", "1" and so on.
	Repeat *hclsyntax.Attribute
	repetition
	// Indexes are the references to its instance's index.
	Indexes []Site
	// Lookups are the places where it takes something from a list by its index.
	Lookups []Lookup
}

// HasCount reports whether the member is under count, and not for_each.
func (m *Member) HasCount() bool { return m.Repeat.Name == "count" }

// IsIndex reports whether a reference in the member is to the instance's index.
func (m *Member) IsIndex(r Ref) bool {
	index := "each.key"
	if m.HasCount() {
		index = "count.index"
	}
	return r.Kind == ToInstance && r.Name == index && len(r.Steps) == 0
}

// Follows reports whether the member repeats over another member's instances.
func (m *Member) Follows() bool {
	return m.Leader != m.Block && slices.ContainsFunc(m.Family.Members, func(other *Member) bool { return other.Block == m.Leader })
}

func (m *Module) findFamilies() ([]*Family, map[*config.Block]*Member) {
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
		if m.Target(RefIn(list)) == b {
			continue // A cycle, which the CLI rejects.
		}
		size := m.Bare(member.size)
		if list != nil {
			size = "length of " + m.Canonical(list)
		}
		if bySize[size] == nil {
			bySize[size] = &Family{Module: m, Size: member.size, List: list}
			all = append(all, bySize[size])
		}
		bySize[size].Members = append(bySize[size].Members, member)
	}
	g := graph{}
	all = g.share(slices.DeleteFunc(all, func(f *Family) bool { return !m.standsForItems(f) }))
	for _, b := range m.Blocks {
		if b.HasState() && g[b] == nil && m.Search().KeyedByIndex(b.Argument("for_each")) != nil {
			g[b] = &Member{Block: b, Repeat: b.Body.Attributes["for_each"]}
			g[b].Family = &Family{Module: m, Members: []*Member{g[b]}}
			all = append(all, g[b].Family)
		}
	}
	return all, g
}

func (m *Module) memberFor(b *config.Block) *Member {
	r, ok := m.Search().repetitionOf(b)
	if !ok || !b.HasState() || strings.HasPrefix(b.Address, "keyed_") {
		return nil
	}
	member := &Member{Block: b, Repeat: b.Body.Attributes["count"], repetition: r}
	if member.Repeat == nil {
		member.Repeat = b.Body.Attributes["for_each"]
	}
	member.Indexes = slices.DeleteFunc(slices.Clone(m.Sites(b.Body)), func(s Site) bool { return !member.IsIndex(s.Ref) })
	for _, site := range member.Indexes {
		if lookup, ok := LookupAround(site); ok {
			member.Lookups = append(member.Lookups, lookup)
		}
	}
	return member
}

// listOfLength returns L for length(L). A map is as long as its keys and its values.
func (m *Module) listOfLength(size Expression) Expression {
	arguments, ok := config.CallTo(size, "length")
	if !ok {
		return nil
	}
	return Unwrap(inside(Unwrap(arguments[0]), "keys", "values"))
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
			return len(member.Lookups) > 0 || len(member.Indexes) == 0
		})
	}
	// The count may be a variable of its own, as it must be for a list of unknown IDs.
	// But a list that element() cycles through is a shared pool, not the items, unless
	// the count is named after it, as subnet_count is after subnets.
	number := PlainNames(f.Size)
	return m.Search().varies(f.Size) && slices.ContainsFunc(f.Members, func(member *Member) bool {
		return slices.ContainsFunc(member.Lookups, func(l Lookup) bool {
			list := PlainNames(l.Collection)
			named := len(number) > 1 && len(list) > 1 && strings.Contains(number[len(number)-1], strings.TrimSuffix(list[len(list)-1], "s"))
			return l.IsPlain() && (!l.Wraps() || named) && !m.isMadeFromFixedCount(l.Collection)
		})
	})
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
		operands, _ := config.CallTo(e, "max", "min", "try", "coalesce", "ceil", "floor", "sum", "nonsensitive", "tonumber")
		switch t := e.(type) {
		case *hclsyntax.BinaryOpExpr:
			if t.Op.Type == cty.Number {
				operands = []Expression{t.LHS, t.RHS}
			}
		case *hclsyntax.TupleConsExpr:
			operands = t.Exprs
		}
		if arguments, ok := config.CallTo(e, "length"); ok && !s.fork().IsFixedCount(arguments[0]) {
			lists = append(lists, arguments[0])
		}
		// min(1, n) is a switch.
		if IsCallTo(e, "min") && slices.ContainsFunc(operands, func(operand Expression) bool { return isNumber(operand, 1) }) {
			return false
		}
		for _, operand := range operands {
			lists = append(lists, s.listsCounted(operand)...)
		}
		return false
	})
	return lists
}
