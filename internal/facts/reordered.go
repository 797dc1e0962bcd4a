package facts

import "slices"

// ReorderedIdentity finds a member whose objects are told apart by the counted items in
// another order, as by sort(var.names)[count.index], and returns it with that lookup. Keys
// that follow the counted list would replace objects that count keeps. It is nil if there is none.
func (f *Family) ReorderedIdentity() (*Member, Expression) {
	if f.isArithmetic() || f.IsMap() {
		return nil, nil
	}
	m := f.Module
	for _, member := range f.Members {
		own, other := decides, decides
		var reordered Expression
		for _, site := range m.Sites(member.Body) {
			if site.Kind == ToInstance && site.Name == "each.value" {
				own = max(own, m.roleReached(site, 0))
			}
		}
		for _, l := range member.Lookups {
			list, _ := unpadded(l.Collection)
			switch c, reached := (Column{List: list, Lookups: []Lookup{l}}), m.roleReached(l.Site, l.Level+1); {
			case f.isReordered(c, l):
				if reached > other {
					other, reordered = reached, l.Expression
				}
			case f.drives(c) || f.isParallel(c):
				own = max(own, reached)
			}
		}
		// An object that its own item replaces is one that count could not keep either.
		if own < replaces && other > max(own, describes) && (own < stored || other >= replaces) {
			return member, reordered
		}
	}
	return nil, nil
}

// isReordered reports whether a lookup may give an instance what belongs to another item.
func (f *Family) isReordered(c Column, l Lookup) bool {
	if !f.drives(c) {
		return f.sharesInputWith(c) && !l.hasModulo()
	}
	// A map is in the order of its keys, whatever list it was made from.
	return l.isShifted() || !slices.ContainsFunc(f.counted(), func(list Expression) bool {
		return f.Module.Search().isMapOrder(list) == f.Module.Search().isMapOrder(c.List)
	})
}

// isMapOrder reports whether a list is the keys or values of a map, or is made from them entry by entry.
func (s Search) isMapOrder(e Expression) bool {
	return s.MayBe(e, func(e Expression) bool {
		e = s.underlying(e)
		return IsCallTo(e, "keys", "values") || slices.ContainsFunc(s.orderedBy(e), s.isMapOrder)
	})
}

// roleReached returns the most telling role that a reference has in its block, or that the
// expression so many levels around it has.
func (m *Module) roleReached(site Site, level int) role {
	f := m.follower()
	f.from(m.SitesIn(site.SrcRange)[0], level, cargo{flow: flow{role: names}})
	return highestRole(*f.flows)
}
