package match

import (
	"cmp"
	"slices"
	"strings"
)

// A journey is a set of values that leave one key and turn up at another.
type journey struct {
	old, new *instance
	// best is the most telling of the values, and rank what it is worth.
	best feature
	rank rank
	// unique is set if a value is in no other instance, and forces if one forces
	// replacement.
	unique, forces bool
	// distance is how many places it moves along the list.
	distance int64
}

// findShifts finds identities that pass to or from a key that stays.
//
// It weighs what travels between instances against what stays put. Two users who
// swap sizes have not shifted, because their names stay. Users who shift have,
// though the priority that each key gets from its position stays.
func findShifts(c *collection) []claim {
	if c.unchanged || !slices.ContainsFunc(c.olds, func(old *instance) bool { return old.sameAddress != nil }) {
		return nil
	}
	journeys := c.findJourneys()
	w := weighing{collection: c, numbered: c.isKeyedByPosition(), runs: map[int64]int{}, generated: map[*attribute]bool{}}
	for _, j := range journeys {
		w.runs[j.distance]++
		w.resized = w.resized || j.old.sameAddress == nil || j.new.sameAddress == nil
	}
	// One convincing journey vouches for those that go the same way, or back.
	convincing := map[int64]bool{}
	for _, j := range journeys {
		if !convincing[j.distance] && w.isShift(j) {
			convincing[j.distance], convincing[-j.distance] = true, true
		}
	}
	var claims []claim
	for _, j := range journeys {
		if w.numbered && convincing[j.distance] || !w.numbered && w.isShift(j) {
			detail := c.describe(j.best) + " is equal"
			if c.table().hasAll(j.old, c.table().rows[j.new]) {
				detail = allEqual
			}
			claims = append(claims, same(j.old, j.new, ByAttributes, detail))
		}
	}
	return claims
}

// isKeyedByPosition reports whether the old keys may stand for places in a list.
func (c *collection) isKeyedByPosition() bool {
	return areNumbered(c.olds, currentKey) && c.keeper() == nil
}

// findJourneys pairs the instances whose addresses change in some way: first by
// a name, then by all the values that travel, then by any one of those.
func (c *collection) findJourneys() []journey {
	t := c.table()
	changes := func(in *instance) bool {
		return in.match == nil && (in.sameAddress == nil || !slices.Equal(t.rows[in], t.rows[in.sameAddress]))
	}
	olds, news, travels := filter(c.olds, changes), filter(c.news, changes), c.travellingAttributes()
	var journeys []journey
	taken := map[*instance]bool{}
	take := func(old, in *instance) {
		if taken[old] || taken[in] || old.match != nil || old == in.sameAddress || old.sameAddress == nil && in.sameAddress == nil {
			return
		}
		if j := c.journeyOf(old, in, travels); j.rank > noRank {
			journeys, taken[old], taken[in] = append(journeys, j), true, true
		}
	}
	byOneValue := func(least rank) {
		for _, in := range news {
			for _, f := range t.rows[in] {
				if old, _ := t.soleHolders(f); old != nil && travels[f.attribute] && f.rank() >= least {
					take(old, in)
				}
			}
		}
	}
	byOneValue(ownerRank)
	valuesOf := func(in *instance) string {
		return signature(filter(t.rows[in], func(f feature) bool { return travels[f.attribute] }), func(f feature) string { return f.attribute.path + "=" + f.value })
	}
	waiting := map[string][]*instance{}
	for _, old := range filter(olds, func(old *instance) bool { return !taken[old] }) {
		values := valuesOf(old)
		waiting[values] = append(waiting[values], old)
	}
	// From the end, since what follows a deletion or insertion is what shifts.
	for _, in := range slices.Backward(news) {
		if values := valuesOf(in); !taken[in] && len(waiting[values]) > 0 {
			last := len(waiting[values]) - 1
			take(waiting[values][last], in)
			waiting[values] = waiting[values][:last]
		}
	}
	byOneValue(textRank)
	byOneValue(settingRank)
	return journeys
}

// travellingAttributes returns those at which an address that stays takes a value
// that another had, or passes its own on.
func (c *collection) travellingAttributes() map[*attribute]bool {
	t, travels := c.table(), map[*attribute]bool{}
	for _, in := range filter(c.news, func(in *instance) bool { return in.sameAddress != nil }) {
		for _, f := range t.differences(in.sameAddress, in) {
			travels[f.attribute] = travels[f.attribute] || len(t.olds.holders[f]) > 0
		}
		for _, f := range t.differences(in, in.sameAddress) {
			travels[f.attribute] = travels[f.attribute] || len(t.news.holders[f]) > 0
		}
	}
	return travels
}

func (c *collection) journeyOf(old, in *instance, travels map[*attribute]bool) journey {
	t, j := c.table(), journey{old: old, new: in}
	for _, f := range t.rows[in] {
		// The value must be new to the address that it reaches, or leave its own.
		if !travels[f.attribute] || !t.has(old, f) || t.has(cmp.Or(in.sameAddress, old.sameAddress), f) {
			continue
		}
		holder, _ := t.soleHolders(f)
		worth := f.rank()
		if holder == nil {
			worth = min(worth, textRank)
		}
		if worth > j.rank || worth == j.rank && holder != nil && !j.unique {
			j.best, j.rank = f, worth
		}
		j.unique, j.forces = j.unique || holder != nil, j.forces || f.attribute.forces
	}
	_, from, _ := splitKey(old.key.Text())
	_, to, _ := splitKey(in.key.Text())
	j.distance = to - from
	return j
}

// A weighing is what the journeys of a collection have in common.
type weighing struct {
	*collection
	numbered bool
	// resized is set if values leave a key that goes, or reach one that comes.
	resized bool
	// runs counts the journeys of each distance.
	runs map[int64]int
	// generated caches isGenerated.
	generated map[*attribute]bool
}

// isShift reports whether a journey outweighs each value that stays at its two
// addresses, and that tells its two instances apart.
func (w weighing) isShift(j journey) bool {
	// A real key is its own identity, unless a name says otherwise.
	if !w.numbered && j.rank < nameRank {
		return false
	}
	t := w.table()
	for _, in := range []*instance{j.new, j.old.sameAddress} {
		if in == nil || in.sameAddress == nil {
			continue
		}
		for _, f := range t.rows[in] {
			stays := t.has(in.sameAddress, f) && t.at(j.old, f.attribute) != t.at(j.new, f.attribute)
			if stays && !w.outweighs(j, f) {
				return false
			}
		}
	}
	return true
}

func (w weighing) outweighs(j journey, staying feature) bool {
	a := staying.attribute
	holder, _ := w.table().soleHolders(staying)
	worth := staying.rank()
	switch {
	case holder == nil:
		worth = min(worth, textRank)
	case a.forces && worth == textRank:
		worth = nameRank
	}
	if !w.numbered {
		return worth < nameRank && !w.keyClues().carries[a]
	}
	origin, plainEdit := w.originOf(a, j.best.attribute), !w.resized && !j.forces
	switch {
	case origin == sameItem && j.rank < nameRank && (plainEdit || !a.followsPosition):
		// The list holds both values in one item, and one of them stayed.
		return false
	case a.followsPosition || w.isGenerated(a):
		// Such a label is all the name that web-1 and web-2 have when they swap sizes.
		keptByKey := plainEdit || j.old.key.IsName() && !isDigits(j.old.key.Text()) && !j.forces
		return j.rank > settingRank || worth < nameRank || !keptByKey
	case a.cycles && j.rank > settingRank && (j.unique || w.resized):
		return true
	case origin == otherList && (w.resized || j.rank > settingRank && (worth < ownerRank || w.counts(j.best.attribute) && !w.counts(a))):
		// What stays is from a parallel list that was not edited.
		return true
	case j.forces:
		return j.unique || worth < nameRank || origin == otherList
	case w.resized && w.runs[j.distance] > 1 && (j.unique && j.rank > settingRank || worth < nameRank):
		return true
	default:
		return j.rank > worth || j.rank == worth && (w.resized && j.unique || worth == nameRank && origin != sameItem)
	}
}

// An origin is how the configuration relates two attributes.
type origin int

const (
	unknownOrigin origin = iota
	sameItem
	otherList
)

// originOf compares the lists that two attributes are looked up in. Only an input
// of the root module is taken to be as a person wrote it: a local may have been
// zipped together from parallel lists.
func (c *collection) originOf(a, b *attribute) origin {
	first, firstIndexed := a.list()
	second, secondIndexed := b.list()
	switch {
	case c.address.IsModule() || !firstIndexed && !secondIndexed:
		return unknownOrigin
	case first == "" || first != second:
		return otherList
	case strings.HasPrefix(first, "var.") && len(c.address) == 1:
		return sameItem
	default:
		return unknownOrigin
	}
}

// counts reports whether an attribute is looked up in the list that is counted.
func (c *collection) counts(a *attribute) bool {
	list, _ := a.list()
	return slices.Contains(c.block.RepeatsOver, list)
}

// isGenerated reports whether an attribute holds the ID of another block's
// instance of the same key, such as a random_pet. That stays at its position
// unless the other block has an identity of its own.
func (w weighing) isGenerated(a *attribute) bool {
	found, known := w.generated[a]
	if !known {
		old := w.olds[0]
		value := w.table().at(old, a)
		found = slices.ContainsFunc(w.collections, func(other *collection) bool {
			sibling := other.oldByKey[originalKey(old)]
			return other != w.collection && sibling != nil && len(other.olds) == len(w.olds) && len(sibling.objects) > 0 &&
				slices.ContainsFunc(idsOf(sibling.objects[0]), func(id string) bool {
					return strings.Contains(value, id) && !slices.ContainsFunc(other.table().rows[sibling], func(f feature) bool { return f.value == id })
				})
		})
		w.generated[a] = found
	}
	return found
}
