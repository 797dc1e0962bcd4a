package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A candidateShift is a set of values that leave one key and appear at another.
type candidateShift struct {
	old, new *instance
	// best is the value that is most likely to be an identity, and rank is how likely.
	best feature
	rank rank
	// unique is set if a value is in no other instance, and forces if one forces
	// replacement.
	unique, forces bool
	// distance is how many places it moves along the list.
	distance int64
}

// findShifts finds items that pass to or from a key that is still declared.
//
// It weighs the values that move between instances against those that stay. Two users
// who swap sizes have not shifted, because their names stay. If the names move, the
// users have shifted, even though a priority that comes from position stays.
func findShifts(c *collection) []claim {
	if c.unchanged || !slices.ContainsFunc(c.olds, func(old *instance) bool { return old.sameAddress != nil }) {
		return nil
	}
	candidates := c.findCandidateShifts()
	judge := shiftJudge{
		collection: c, numbered: c.isKeyedByPosition(), runs: map[int64]int{}, generated: map[*attribute]bool{},
	}
	for _, shift := range candidates {
		judge.runs[shift.distance]++
		judge.resized = judge.resized || shift.old.sameAddress == nil || shift.new.sameAddress == nil
	}
	// Once one candidate is a shift, so is each that moves as far, in either direction.
	convincing := map[int64]bool{}
	for _, shift := range candidates {
		if !convincing[shift.distance] && judge.isShift(shift) {
			convincing[shift.distance], convincing[-shift.distance] = true, true
		}
	}
	var claims []claim
	for _, shift := range candidates {
		if judge.numbered && convincing[shift.distance] || !judge.numbered && judge.isShift(shift) {
			detail := c.describe(shift.best) + " is equal"
			if c.table().hasAll(shift.old, c.table().rows[shift.new]) {
				detail = allEqual
			}
			claims = append(claims, same(shift.old, shift.new, ByAttributes, detail))
		}
	}
	return claims
}

// isKeyedByPosition reports whether the old keys may stand for places in a list.
func (c *collection) isKeyedByPosition() bool {
	return areNumbered(c.olds, currentKey) && c.keyIssuer() == nil
}

// findCandidateShifts pairs up the instances whose values change. It pairs first by a
// name, then by all the values that move, and then by any one of those.
func (c *collection) findCandidateShifts() []candidateShift {
	t := c.table()
	changes := func(in *instance) bool {
		return in.match == nil && (in.sameAddress == nil || !slices.Equal(t.rows[in], t.rows[in.sameAddress]))
	}
	olds, news, moving := filter(c.olds, changes), filter(c.news, changes), c.movingAttributes()
	var candidates []candidateShift
	taken := map[*instance]bool{}
	take := func(old, in *instance) {
		if taken[old] || taken[in] || old.match != nil || old == in.sameAddress ||
			old.sameAddress == nil && in.sameAddress == nil {
			return
		}
		if shift := c.candidateOf(old, in, moving); shift.rank > noRank {
			candidates, taken[old], taken[in] = append(candidates, shift), true, true
		}
	}
	byOneValue := func(least rank) {
		for _, in := range news {
			for _, f := range t.rows[in] {
				if old, _ := t.soleHolders(f); old != nil && moving[f.attribute] && f.rank() >= least {
					take(old, in)
				}
			}
		}
	}
	byOneValue(ownerRank)
	valuesOf := func(in *instance) string {
		return signature(filter(t.rows[in], func(f feature) bool { return moving[f.attribute] }), func(f feature) string {
			return f.attribute.path + "=" + f.value
		})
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
	return candidates
}

// movingAttributes returns the attributes at which an instance that keeps its key takes
// another's value, or passes its own to another.
func (c *collection) movingAttributes() map[*attribute]bool {
	t, moving := c.table(), map[*attribute]bool{}
	for _, in := range filter(c.news, func(in *instance) bool { return in.sameAddress != nil }) {
		for _, f := range t.differences(in.sameAddress, in) {
			moving[f.attribute] = moving[f.attribute] || len(t.olds.holders[f]) > 0
		}
		for _, f := range t.differences(in, in.sameAddress) {
			moving[f.attribute] = moving[f.attribute] || len(t.news.holders[f]) > 0
		}
	}
	return moving
}

func (c *collection) candidateOf(old, in *instance, moving map[*attribute]bool) candidateShift {
	t, shift := c.table(), candidateShift{old: old, new: in}
	for _, f := range t.rows[in] {
		// The value must be new to the address that it reaches, or leave its own.
		if !moving[f.attribute] || !t.has(old, f) || t.has(cmp.Or(in.sameAddress, old.sameAddress), f) {
			continue
		}
		worth, unique := t.worthOf(f)
		if worth > shift.rank || worth == shift.rank && unique && !shift.unique {
			shift.best, shift.rank = f, worth
		}
		shift.unique, shift.forces = shift.unique || unique, shift.forces || f.attribute.forces
	}
	_, from, _ := splitKey(old.key.Text())
	_, to, _ := splitKey(in.key.Text())
	shift.distance = to - from
	return shift
}

// worthOf is a feature's rank, given how many instances have it.
func (t *table) worthOf(f feature) (worth rank, unique bool) {
	switch holder, _ := t.soleHolders(f); {
	case holder == nil:
		return min(f.rank(), textRank), false
	case f.isSetting():
		return f.rank(), true
	default:
		// A number that only one instance has may be all that its item is.
		return max(f.rank(), textRank), true
	}
}

// A shiftJudge holds what is needed to decide which of a collection's candidates are
// shifts.
type shiftJudge struct {
	*collection
	numbered bool
	// resized is set if values leave a key that goes, or reach one that comes.
	resized bool
	// runs counts the candidates that move each distance.
	runs map[int64]int
	// generated caches isGenerated.
	generated map[*attribute]bool
}

// isShift reports whether the values that move outweigh each value that stays at the
// candidate's two addresses and tells them apart.
func (judge shiftJudge) isShift(shift candidateShift) bool {
	// A key that is not a position identifies its item, unless a name says otherwise.
	if !judge.numbered && shift.rank < nameRank {
		return false
	}
	t := judge.table()
	for _, in := range []*instance{shift.new, shift.old.sameAddress} {
		if in == nil || in.sameAddress == nil {
			continue
		}
		for _, f := range t.rows[in] {
			stays := t.has(in.sameAddress, f) && t.at(shift.old, f.attribute) != t.at(shift.new, f.attribute)
			if stays && !judge.outweighs(shift, f) {
				return false
			}
		}
	}
	return true
}

func (judge shiftJudge) outweighs(shift candidateShift, staying feature) bool {
	a := staying.attribute
	worth, unique := judge.table().worthOf(staying)
	if unique && a.forces && staying.rank() == textRank {
		worth = nameRank
	}
	if !judge.numbered {
		return worth < nameRank && !judge.keyClues().carries[a]
	}
	origin, plainEdit := judge.originOf(a, shift.best.attribute), !judge.resized && !shift.forces
	switch {
	case origin == sameItem && shift.rank < nameRank &&
		(plainEdit || !a.followsPosition) && (!shift.unique || worth >= shift.rank):
		// The list holds both values in one item, and one that says as much stayed.
		return false
	case a.followsPosition || judge.isGenerated(a):
		// If web-1 and web-2 only swap sizes, their labels are the only names that they
		// have.
		keptByKey := plainEdit || shift.old.key.IsName() && !isDigits(shift.old.key.Text()) && !shift.forces
		return shift.rank > settingRank || worth < nameRank || !keptByKey
	case (a.cycles || a.isZone) && shift.rank > settingRank && (shift.unique || judge.resized):
		// Zones are dealt out by position, even if the list is too short to show a cycle.
		return true
	case origin == otherList &&
		(judge.resized || shift.rank > settingRank &&
			(worth < ownerRank || judge.isFromCountedList(shift.best.attribute) && !judge.isFromCountedList(a))):
		// What stays is from a parallel list that was not edited.
		return true
	case shift.forces:
		return shift.unique || worth < nameRank || origin == otherList
	case judge.resized && judge.runs[shift.distance] > 1 && (shift.unique && shift.rank > settingRank || worth < nameRank):
		return true
	default:
		return shift.rank > worth ||
			shift.rank == worth && (judge.resized && shift.unique || worth == nameRank && origin != sameItem)
	}
}

// An origin says whether two attributes are read from the same item, or from different
// lists.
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

// isFromCountedList reports whether an attribute is read from the list that the block
// repeats over.
func (c *collection) isFromCountedList(a *attribute) bool {
	list, _ := a.list()
	return slices.Contains(c.block.RepeatsOver, list)
}

// isGenerated reports whether an attribute holds the ID or another result of another block's
// instance of the same key, such as a random_pet. That stays at its position
// unless the other block has an identity of its own.
func (judge shiftJudge) isGenerated(a *attribute) bool {
	found, known := judge.generated[a]
	if !known {
		old := judge.olds[0]
		value := judge.table().at(old, a)
		found = slices.ContainsFunc(judge.collections, func(other *collection) bool {
			sibling := other.oldByKey[originalKey(old)]
			return other != judge.collection && sibling != nil &&
				len(other.olds) == len(judge.olds) && len(sibling.objects) > 0 &&
				slices.ContainsFunc(sibling.objects[0].Before, func(v plan.Value) bool {
					isResult := slices.Contains(idsOf(sibling.objects[0]), v.Text) ||
						slices.Contains(a.references, other.name()) && len(v.Text) > 3
					return isResult && strings.Contains(value, v.Text) &&
						!slices.ContainsFunc(other.table().rows[sibling], func(f feature) bool { return f.value == v.Text })
				})
		})
		judge.generated[a] = found
	}
	return found
}
