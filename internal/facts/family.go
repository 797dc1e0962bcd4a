package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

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
	List Expression
	// StandsFor is the list that has an entry for each instance, if Size is a number of its own
	// or is nil.
	StandsFor Expression
	Members   []*Member
	// Widest are the members with the weakest conditions: whenever any member is
	// switched on, one of these is.
	Widest []*Member
	// IsFleet is set if the instances are alike, and stand for no items.
	IsFleet bool
	// PicksUnseen is set if the items are read in no lookup, but this block may pick them some
	// other way, as with slice, or by giving a template the list and the index.
	PicksUnseen *Member
	// Numbering is set if the family has numbers already. NamingCalls is set if it has names
	// from this provider's functions, and has those calls by the name of their local.
	Numbering   *Numbering
	NamingCalls map[string]*hclsyntax.FunctionCallExpr
}

// A FamilyID names a family by its module's folder and its first member.
type FamilyID struct{ Dir, Block string }

// ID returns what identifies the family.
func (f *Family) ID() FamilyID { return FamilyID{f.Module.Dir, f.Members[0].Address} }

// Address returns a member's address, in the first call of its module.
func (f *Family) Address(member *Member) string {
	if calls := f.Module.Calls; len(calls) > 0 && len(calls[0].Path) > 0 {
		return calls[0].Path.String() + "." + member.Address
	}
	return member.Address
}

// Has reports whether a block, which may be nil, is a member.
func (f *Family) Has(b *config.Block) bool {
	return b != nil && slices.ContainsFunc(f.Members, func(member *Member) bool { return member.Block == b })
}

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
func (m *Member) Follows() bool { return m.Leader != m.Block && m.Family.Has(m.Leader) }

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
			size = "length of " + m.listName(list)
		}
		if bySize[size] == nil {
			bySize[size] = &Family{Module: m, Size: member.size, List: list}
			all = append(all, bySize[size])
		}
		bySize[size].Members = append(bySize[size].Members, member)
	}
	var families []*Family
	members := map[*config.Block]*Member{}
	for _, alike := range all {
		families = append(families, alike.withItems()...)
	}
	if m.scope.Numbered {
		for _, count := range m.keyedCounts() {
			if f := m.numberedFamily(count); f != nil {
				families = append(families, f)
			}
		}
	}
	if m.scope.Named {
		families = append(families, m.namedFamilies()...)
	}
	for _, f := range families {
		for _, member := range f.Members {
			member.Family, members[member.Block] = f, member
		}
	}
	indirect := m.positionsInKeys()
	for _, b := range m.Blocks {
		if list := cmp.Or(m.Search().KeyedByIndex(b.Argument("for_each")), indirect[b]); b.HasState() &&
			members[b] == nil && list != nil {
			members[b] = &Member{Block: b, Repeat: b.Body.Attributes["for_each"]}
			members[b].Family = &Family{Module: m, StandsFor: list, Members: []*Member{members[b]}}
			families = append(families, members[b].Family)
		}
	}
	return families, members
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
