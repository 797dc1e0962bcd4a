package facts

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// Hints are what a plan or the user says of a family, beyond its source.
type Hints struct {
	// Key has the parts that the user named the items by.
	Key [][]string
	// Pools has the lists that are known to be pools, as Column.Name gives them.
	Pools []string
	// Masked has the arguments that a plan masks, as in "local_sensitive_file.this.content".
	Masked []string
	// Repeats is set if a plan shows several items with one identity.
	Repeats bool
}

// A Reading says what the lists that a family reads by index are to it. Each is one of:
//
//   - driving: it is what the family counts, and has the items' identity;
//   - a pool: the items pick from it in turn, so each must go on picking by the same number;
//   - parallel: an input with an entry for each item, which must be edited with the others;
//   - derived: it is made from other lists or from resources, and follows them by itself.
type Reading struct {
	Identity
	// Parallel and Pools leave out the lists that have nothing which may be stored.
	Parallel, Pools []Column
	// HasCompanions is set if there is any parallel list or pool.
	HasCompanions bool
	// MayBePools are the lists that element reads, and that were not shown to be pools.
	MayBePools []Column
	picks      map[Expression]bool
}

// PicksFromPool reports whether a lookup is one in a pool.
func (r *Reading) PicksFromPool(l Lookup) bool { return r.picks[l.Expression] }

// HasPools reports whether any lookup is.
func (r *Reading) HasPools() bool { return len(r.picks) > 0 }

// A Column is some parts of each entry of a list.
type Column struct {
	List Expression
	// Name is the list as a person would give it, such as var.zones.
	Name  string
	Parts []Part
	// Lookups are where the members read it.
	Lookups []Lookup
	// Entry is the lookup that gives an item its entry, or nil if that is just List[index].
	Entry Expression
	// IsRequired is set if each item is sure to have an entry.
	IsRequired bool
	// AddsDependency is set if some member does not depend on the list.
	AddsDependency bool
}

// HasSecrets reports whether any of the parts is secret.
func (c Column) HasSecrets() bool {
	return slices.ContainsFunc(c.Parts, func(p Part) bool { return p.IsSecret })
}

// Read sorts the lists that a family reads, and finds its identity.
func (f *Family) Read(hints Hints) *Reading {
	r, read := &Reading{picks: map[Expression]bool{}}, f.columns()
	var parallel []Column
	for _, c := range slices.DeleteFunc(slices.Clone(read), f.drives) {
		picks := slices.DeleteFunc(slices.Clone(c.Lookups), func(l Lookup) bool { return !f.isPool(c, l, hints) })
		for _, l := range picks {
			r.picks[l.Expression] = true
		}
		if len(picks) > 0 {
			r.Pools = append(r.Pools, c)
		} else if f.isParallel(c) {
			parallel = append(parallel, c)
		}
	}
	r.Identity, parallel = f.identify(read, parallel, hints)
	r.HasCompanions = len(parallel)+len(r.Pools) > 0
	// A pool may have entries that no item picks, and so that the state lacks.
	r.Parallel = f.guarded(parallel, hints, Part.isUsable)
	r.Pools = f.guarded(r.Pools, hints, func(p Part) bool { return p.isUsable() && !p.IsSecret })
	r.MayBePools = slices.DeleteFunc(parallel, func(c Column) bool {
		return !slices.ContainsFunc(c.Lookups, Lookup.GoesRound)
	})
	return r
}

// ListsBeside names the lists that the members read by index, other than the driving ones.
func (f *Family) ListsBeside() (names []string) {
	for _, c := range slices.DeleteFunc(f.columns(), f.drives) {
		names = append(names, c.Name)
	}
	return names
}

// columns returns each list that the members read by index, with no parts yet.
func (f *Family) columns() (all []Column) {
	places := map[string]int{}
	for _, member := range f.Members {
		for _, l := range member.Lookups {
			list, _ := unpadded(l.Collection)
			if !f.Module.standsAlone(list, l.Site) || f.Module.hasIndex(list) {
				continue
			}
			name := f.Module.listName(list)
			if _, seen := places[name]; !seen {
				places[name], all = len(all), append(all, Column{List: list, Name: f.Module.Bare(list)})
			}
			all[places[name]].Lookups = append(all[places[name]].Lookups, l)
		}
	}
	for i := range all {
		f.chooseEntry(&all[i])
	}
	return all
}

// chooseEntry goes by the plainest of the lookups.
func (f *Family) chooseEntry(c *Column) {
	best := -1
	for _, l := range c.Lookups {
		member := f.Module.MemberFor(f.Module.BlockAround(f.Module.SitesIn(l.Site.SrcRange)[0]))
		isPlain := l.IsPlain() && !l.GoesRound()
		isSure := !l.isOptional() && !l.isPadded() && member != nil && member.IsAlwaysOn()
		score := 0
		if isSure {
			score++
		}
		if isPlain {
			score += 2
		}
		if score > best && f.Module.standsAlone(l.Index, l.Site) {
			if best, c.Entry, c.IsRequired = score, l.Expression, isSure; isPlain {
				c.Entry = nil
			}
		}
	}
}

// standsAlone reports whether an expression means the same when it is copied out of its
// block, and given the index.
func (m *Module) standsAlone(e Expression, at Site) bool {
	return !at.isInSplat() && !slices.ContainsFunc(m.Sites(e), func(s Site) bool {
		return s.Kind != ToLoop && (at.Binds(s.Traversal.RootName()) || s.Kind == ToInstance && s.Name != at.Name)
	})
}

func (m *Module) hasIndex(e Expression) bool {
	return slices.ContainsFunc(m.Sites(e), func(s Site) bool { return s.Kind == ToInstance })
}

// counted returns the lists that the family has an instance for each entry of.
func (f *Family) counted() []Expression {
	switch {
	case f.List != nil:
		return []Expression{f.List}
	case f.StandsFor != nil:
		return []Expression{f.StandsFor}
	}
	return f.Module.ListsCounted(f.Size)
}

// drives reports whether a list is one that is counted, or is made from one entry by entry.
func (f *Family) drives(c Column) bool {
	return slices.ContainsFunc(f.counted(), func(list Expression) bool { return f.Module.areAligned(list, c.List) })
}

func (f *Family) isPool(c Column, l Lookup, hints Hints) bool {
	m := f.Module
	if slices.Contains(hints.Pools, c.Name) {
		return true
	}
	if !l.GoesRound() || m.originOf(c.List, nil)&(fromResource|fromPosition) != 0 || f.isProduct() {
		return false
	}
	if l.hasModulo() || !f.isInput(c) && !f.sharesInputWith(c) {
		return true
	}
	// A module's defaults show what its author meant.
	defaults := map[string]cty.Value{}
	entries := lengthOf(m.evaluate(c.List, defaults, true))
	return entries > 0 && entries < lengthOf(m.evaluate(f.Size, defaults, true))
}

func (f *Family) isParallel(c Column) bool {
	return f.isInput(c) && !f.sharesInputWith(c) && slices.ContainsFunc(c.Lookups, Lookup.isAtPosition)
}

// isInput reports whether whoever edits the counted list can edit this one to match.
func (f *Family) isInput(c Column) bool {
	m := f.Module
	if m.originOf(c.List, nil)&(fromResource|fromData|fromPosition) != 0 {
		return false
	}
	return m.IsDeployed || lengthOf(m.Constant(c.List)) < 0 || f.FixedSize() >= 0
}

// sharesInputWith reports whether a list is worked out from what the counted list is, as
// sort(var.names) would be. Attributes of one variable are separate inputs.
func (f *Family) sharesInputWith(c Column) bool {
	return slices.ContainsFunc(f.counted(), func(list Expression) bool {
		return overlap(f.Module.Search().inputsOf(c.List), f.Module.Search().inputsOf(list))
	})
}

// inputsOf names the collections among the variables and locals that a value is made from.
func (s Search) inputsOf(e Expression) (inputs []string) {
	for _, site := range s.Sites(e) {
		if site.Kind == ToVariable && !s.typeOf(site.Ref).IsPrimitiveType() ||
			site.Kind == ToLocal && s.ShapeOf(site.ScopeTraversalExpr) == List {
			inputs = append(inputs, s.Bare(site.ScopeTraversalExpr))
		}
		if definition := s.localIn(site.ScopeTraversalExpr); s.Once(definition) {
			inputs = append(inputs, s.inputsOf(definition)...)
		}
		// A block's instances are made from what it repeats over.
		if b := s.Target(site.Ref); site.Kind == ToBlock && b != nil {
			if repeat := cmp.Or(b.Argument("for_each"), b.Argument("count")); s.Once(repeat) {
				inputs = append(inputs, s.inputsOf(repeat)...)
			}
		}
	}
	return inputs
}

// guarded gives each list the parts that a keyed_count may hold, to check them.
func (f *Family) guarded(lists []Column, hints Hints, test func(Part) bool) (columns []Column) {
	for _, c := range lists {
		if c.Parts = outermost(f.partsOf(c, hints, false), test); len(c.Parts) > 0 {
			c.AddsDependency = !f.canShare(c.List)
			columns = append(columns, c)
		}
	}
	return columns
}

// IsList reports whether e is what the family counts.
func (f *Family) IsList(e Expression) bool {
	return f.List != nil && f.Module.Canonical(e) == f.Module.Canonical(f.List)
}

// IsListIn reports whether e is a call to a function on what the family counts.
func (f *Family) IsListIn(e Expression, functions ...string) bool {
	arguments, ok := config.CallTo(Unwrap(e), functions...)
	return ok && f.IsList(arguments[0])
}

// AnyLookup reports whether any lookup in a member passes the test.
func (f *Family) AnyLookup(test func(Lookup) bool) bool {
	return slices.ContainsFunc(f.Members, func(member *Member) bool { return slices.ContainsFunc(member.Lookups, test) })
}

// IsMap reports whether the family has an instance for each key of a map.
func (f *Family) IsMap() bool {
	size, _ := config.CallTo(f.Size, "length")
	return !f.IsNumberedMap() && f.Module.ShapeOf(f.List) == Map ||
		len(size) == 1 && f.IsListIn(size[0], "keys", "values") ||
		f.AnyLookup(func(l Lookup) bool { return f.IsListIn(l.Collection, "keys", "values") })
}

// IsNumberedMap reports whether what the family counts is a map that it reads as a list, by
// the keys "0", "1" and so on.
func (f *Family) IsNumberedMap() bool {
	return f.AnyLookup(func(l Lookup) bool {
		return f.IsList(l.Collection) && (IsCallTo(l.Expression, "lookup") || f.Module.ShapeOf(f.List) == Map)
	})
}

// HasUniformType reports whether a variable is declared as a list or a map, so that a
// conditional leaves the types of its elements as they are.
func (m *Module) HasUniformType(e Expression) bool {
	t := m.typeOf(RefIn(m.underlying(e)))
	return t.IsListType() || t.IsMapType()
}
