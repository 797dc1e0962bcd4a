package migrate

import (
	"regexp"
	"slices"
	"strconv"
)

// A rank is how likely a feature is to be what a person calls an instance.
type rank int

const (
	noRank rank = iota
	numberRank
	textRank
	nameRank
)

var nameLike = regexp.MustCompile(`(?i)(^|[._])(name|username|user|login|email|bucket|host|hostname|identifier|title)$`)

func rankOf(f feature) rank {
	if nameLike.MatchString(f.attribute.path) {
		return nameRank
	}
	if _, err := strconv.ParseFloat(f.value, 64); err == nil || f.value == "true" || f.value == "false" {
		return numberRank
	}
	return textRank
}

// matchShifts finds identities that pass to or from a key that stays.
//
// It weighs what travels between instances against what stays put. Two users
// who swap sizes have not shifted, because their names stay; users who shift
// have, though the priority that each key derives from its position stays.
func (c *collection) matchShifts() {
	numbered := areNumbered(c.olds) && areNumbered(c.news)
	if !slices.ContainsFunc(c.olds, func(old *instance) bool { return old.twin != nil }) || !numbered && c.address.IsModule() {
		return
	}
	if numbered {
		acceptShifts(c.lookalikes())
	}
	// resized holds the attributes whose values follow the list's change in
	// length, by leaving a key that goes or reaching one that comes.
	resized := map[*attribute]bool{}
	for _, in := range c.news {
		for _, f := range in.features() {
			if old := c.soleSource(f); old != nil && (old.twin == nil || in.twin == nil) {
				resized[f.attribute] = numbered
			}
		}
	}
	var matches []match
	for _, in := range c.news {
		old, f := c.bestTraveller(in)
		if old == nil || !numbered && rankOf(f) < nameRank {
			continue
		}
		if anchor := max(c.anchorRank(in, numbered), c.anchorRank(old.twin, numbered)); rankOf(f) > anchor || rankOf(f) == anchor && resized[f.attribute] {
			matches = append(matches, match{old, in, Evidence{ByAttributes, c.describe(f) + " is equal"}})
		}
	}
	acceptShifts(matches)
}

func acceptShifts(matches []match) {
	for _, m := range undisputed(matches) {
		if m.old.twin != nil || m.new.twin != nil {
			m.accept()
		}
	}
}

// soleSource returns the old instance with a feature that one old and one new
// instance have.
func (c *collection) soleSource(f feature) *instance {
	if olds := c.oldIndex()[f]; len(olds) == 1 && len(c.newIndex()[f]) == 1 {
		return olds[0]
	}
	return nil
}

// bestTraveller returns the most name-like feature that a new instance takes
// from another key, and the instance that it takes it from.
func (c *collection) bestTraveller(in *instance) (source *instance, best feature) {
	for _, f := range in.features() {
		if old := c.soleSource(f); old != nil && old != in.twin && (source == nil || rankOf(f) > rankOf(best)) {
			source, best = old, f
		}
	}
	return source, best
}

// anchorRank is that of the most name-like feature that a new instance keeps
// from its twin, and shares with no other.
func (c *collection) anchorRank(in *instance, numbered bool) rank {
	best := noRank
	if in == nil || in.twin == nil {
		return best
	}
	for _, f := range in.features() {
		if c.soleSource(f) == in.twin && (!numbered || !c.followsPosition(f.attribute)) {
			best = max(best, rankOf(f))
		}
	}
	return best
}

// followsPosition reports whether an attribute shows the position of each of
// the first few old instances.
func (c *collection) followsPosition(a *attribute) bool {
	const sample = 8
	return !slices.ContainsFunc(c.olds[:min(len(c.olds), sample)], func(old *instance) bool {
		return !slices.ContainsFunc(old.at(a), func(f feature) bool { return showsPosition(old, f.value) })
	})
}

// shiftOf words the shift of an old instance to its partner's key.
func (c *collection) shiftOf(old *instance) Shift {
	shift := Shift{From: old.address(), To: old.partner.address(), Evidence: old.evidence}
	displaced := old.partner.twin
	shift.InPlace = displaced != nil && !slices.ContainsFunc(displaced.objects, func(o *object) bool { return o.actions.Replace() || o.actions.Delete() })
	if old.follows != nil {
		old = old.follows
		displaced = old.partner.twin
	}
	if name, ok := old.collection.nameOf(old); ok {
		shift.Identity = c.plan.secrets.value(name)
		if displaced != nil && len(displaced.at(name.attribute)) > 0 {
			shift.Replaces = c.plan.secrets.value(displaced.at(name.attribute)[0])
		}
	}
	return shift
}

// nameOf picks the feature to call a shifted instance by: one that it takes
// along and that is new where it arrives, and not a secret if possible.
func (c *collection) nameOf(old *instance) (feature, bool) {
	taken := filter(old.partner.features(), func(f feature) bool {
		return old.has(f) && (old.partner.twin == nil || !old.partner.twin.has(f))
	})
	if len(taken) == 0 {
		return feature{}, false
	}
	score := func(f feature) int {
		points := int(rankOf(f))
		if len(c.oldIndex()[f]) == 1 {
			points += int(nameRank)
			if !c.plan.secrets.in(f.value) {
				points += int(nameRank)
			}
		}
		return points
	}
	return slices.MaxFunc(taken, func(a, b feature) int { return score(a) - score(b) }), true
}
