package facts

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// Numbering is how a family that fix has converted gets its numbers. Its members use only
// two locals, so defining those in another way gives the whole family other keys.
type Numbering struct {
	// Counts are its keyed_count, and any other that checks lists against that one's keys.
	Counts []*config.Block
	// Keys and Positions name the locals. Either may be empty.
	Keys, Positions string
	// Labels are the uses of each.key as a number, and not to find a sibling.
	Labels []Site
	// Unrecognised says what was edited by hand, if anything was.
	Unrecognised string
}

// IsConverted reports whether the family has lasting keys already.
func (f *Family) IsConverted() bool { return f.Numbering != nil || f.NamingCalls != nil }

// numberedFamily returns the blocks that have a keyed_count's keys, or nil if none has.
func (m *Module) numberedFamily(count *config.Block) *Family {
	f := &Family{Module: m, Numbering: &Numbering{Counts: []*config.Block{count}}}
	m.readResults(f.Numbering)
	if count.Argument("count") == nil {
		f.Numbering.Unrecognised = count.Address + " has no count"
	}
	whole := f.readSize(count)
	for _, b := range m.Blocks {
		forEach := b.Argument("for_each")
		if !b.HasState() || !m.Search().hasKeysOf(forEach, count) {
			continue
		}
		member := &Member{
			Block: b, Family: f, Repeat: b.Body.Attributes["for_each"], repetition: repetition{Conditions: slices.Clone(whole)},
		}
		if _, _, _, isSwitched := Switch(forEach); isSwitched {
			member.Conditions = append(member.Conditions, m.Bare(forEach))
		}
		for _, site := range m.Sites(b.Body) {
			lookup, isLookup := LookupAround(site)
			isSibling := isLookup && m.BlockIn(lookup.Collection) != nil && m.Search().hasKeysOf(lookup.Collection, count)
			switch {
			case site.Kind != ToInstance || isSibling:
			case site.Name == "each.value" && isLookup:
				member.Lookups = append(member.Lookups, lookup)
			case site.Name == "each.key" && (!isLookup || !m.Search().hasKeysOf(lookup.Collection, count)):
				f.Numbering.Labels = append(f.Numbering.Labels, site)
			}
		}
		f.Members = append(f.Members, member)
	}
	if f.Members == nil {
		return nil
	}
	return f
}

// readSize fills in what a keyed_count's count says of its family, and returns the
// conditions that all its members have. Widest stands in for the members as they were.
func (f *Family) readSize(count *config.Block) (conditions []string) {
	m, sizes := f.Module, []Expression{sizeOfCounter(count.Argument("count"))}
	// Members with different conditions gave the greatest of their sizes.
	if each, ok := config.CallTo(m.Search().splitRepetition(sizes[0]).size, "max"); ok {
		sizes = each
	}
	for i, size := range sizes {
		r := m.Search().splitRepetition(size)
		f.Widest = append(f.Widest,
			&Member{Block: count, Family: f, Repeat: &hclsyntax.Attribute{Name: "count", Expr: size}, repetition: r})
		if list := m.listOfLength(r.size); i == 0 {
			f.Size, f.List = r.size, list
		} else if list == nil || f.List == nil || m.listName(list) != m.listName(f.List) {
			f.List = nil
		}
		conditions = append(conditions, r.Conditions...)
	}
	if len(sizes) > 1 {
		return nil
	}
	return conditions
}

// sizeOfCounter returns N for "N > 0 ? 1 : 0" and for "min(1, N)".
func sizeOfCounter(count Expression) Expression {
	if arguments, ok := config.CallTo(count, "min"); ok && len(arguments) == 2 {
		return arguments[1]
	}
	condition, _, _, _ := Switch(count)
	if test, ok := condition.(*hclsyntax.BinaryOpExpr); ok && test.Op == hclsyntax.OpGreaterThan && isNumber(test.RHS, 0) {
		return Unwrap(test.LHS)
	}
	return count
}

// readResults finds what refers to the keyed_count.
func (m *Module) readResults(n *Numbering) {
	count := n.Counts[0]
	for _, site := range m.references()[refName{ToBlock, count.Address}] {
		name, around := site.Argument()
		result := stepsIn(site.Steps)
		local := map[string]*string{"0 keys": &n.Keys, "0 positions": &n.Positions}[strings.Join(result, " ")]
		switch b := m.BlockAround(site); {
		case around.Type == "locals" && local != nil && *local == "" &&
			IsCallTo(m.Locals[name], "try") && site.Parent(0) == hclsyntax.Node(m.Locals[name]):
			*local = name
		case slices.Contains(m.keyedCounts(), b) && len(m.references()[refName{ToBlock, b.Address}]) == 0:
			n.Counts = append(n.Counts, b)
		default:
			n.Unrecognised = count.Address + " is read in a way that fix does not write"
		}
	}
}

// hasKeysOf reports whether a map has the keys that a keyed_count gives.
func (s Search) hasKeysOf(e Expression, count *config.Block) bool {
	return s.MayBe(e, func(e Expression) bool {
		if loop, ok := e.(*hclsyntax.ForExpr); ok && loop.KeyExpr != nil {
			if keys, _, isLookup := SplitLookup(loop.KeyExpr); isLookup {
				return s.hasKeysOf(keys, count)
			}
			return (IsNamed(loop.KeyVar)(loop.KeyExpr) || IsNamed(loop.ValVar)(loop.KeyExpr)) &&
				s.hasKeysOf(loop.CollExpr, count)
		}
		if b := s.BlockIn(e); b != nil {
			return s.Once(b.Argument("for_each")) && s.hasKeysOf(b.Argument("for_each"), count)
		}
		return s.Target(RefIn(inside(e, "try"))) == count
	})
}

// namedFamilies returns the blocks whose keys come from keyed_set or stable_keys in a local,
// where a for expression could give the same. Blocks over one list are a family.
func (m *Module) namedFamilies() (all []*Family) {
	byList := map[string]*Family{}
	for _, name := range slices.Sorted(maps.Keys(m.Locals)) {
		call, ok := m.Locals[name].(*hclsyntax.FunctionCallExpr)
		if !ok || !slices.Contains([]string{"keyed_set", "stable_keys"}, m.KeyedFunction(call)) || len(call.Args) == 0 {
			continue
		}
		if _, isSimple := PathsIn(call); isSimple {
			list := m.listName(call.Args[0])
			if byList[list] == nil {
				byList[list] = &Family{Module: m, List: call.Args[0], NamingCalls: map[string]*hclsyntax.FunctionCallExpr{}}
				all = append(all, byList[list])
			}
			byList[list].NamingCalls[name] = call
		}
	}
	for _, b := range m.Blocks {
		forEach := b.Argument("for_each")
		if !b.HasState() || forEach == nil {
			continue
		}
		for _, f := range all {
			if m.Search().usesLocal(forEach, f.NamingCalls) {
				f.Members = append(f.Members, &Member{Block: b, Family: f, Repeat: b.Body.Attributes["for_each"]})
				break
			}
		}
	}
	return slices.DeleteFunc(all, func(f *Family) bool { return f.Members == nil })
}

func (s Search) usesLocal(e Expression, locals map[string]*hclsyntax.FunctionCallExpr) bool {
	return slices.ContainsFunc(s.Sites(e), func(site Site) bool {
		return site.Kind == ToLocal &&
			(locals[site.Name] != nil || s.Once(s.Locals[site.Name]) && s.usesLocal(s.Locals[site.Name], locals))
	})
}

// PathsIn returns the attributes that a call to keyed_set or stable_keys makes keys from. It
// fails if the call has options, or a path that is not just names.
func PathsIn(call *hclsyntax.FunctionCallExpr) (paths []string, ok bool) {
	specs := call.Args[1:]
	if len(specs) == 1 {
		if several, isTuple := specs[0].(*hclsyntax.TupleConsExpr); isTuple {
			specs = several.Exprs
		}
	}
	for _, spec := range specs {
		paths = append(paths, config.LiteralString(spec))
	}
	return paths, len(call.Args) <= 2 && !call.ExpandFinal && !slices.ContainsFunc(paths, func(path string) bool {
		return slices.ContainsFunc(strings.Split(path, "."), func(name string) bool {
			return !hclsyntax.ValidIdentifier(name)
		})
	})
}

// HasMemory reports whether one of this provider's resources is made from the family's keys.
func (f *Family) HasMemory() bool {
	return slices.ContainsFunc(f.Module.Blocks, func(b *config.Block) bool {
		return strings.HasPrefix(b.Address, "keyed_") && b.Argument("keys") != nil &&
			f.Module.Search().usesLocal(b.Argument("keys"), f.NamingCalls)
	})
}
