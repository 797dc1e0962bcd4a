package match

import "slices"

// findSiblings lets a collection match as its siblings did, if they agree with
// each other and with it. This is how identical passwords follow their users.
func findSiblings(c *collection) []claim {
	if len(c.family.members) == 1 || every(c.olds, func(old *instance) bool { return old.match != nil }) {
		return nil
	}
	leaders, agreed := c.family.leaders()
	if !agreed {
		return nil
	}
	var claims []claim
	for _, old := range c.olds {
		if leader := leaders[originalKey(old)]; leader != nil {
			follows := same(old, c.newByKey[leader.matched().key.Text()],
				BySibling, "follows "+leader.collection.address.String())
			follows.leader = leader
			claims = append(claims, follows)
		}
	}
	return claims
}

// leaders returns, for each old key, a member's instance that is matched. The boolean is
// false if two members disagree about a key.
func (f *family) leaders() (map[string]*instance, bool) {
	leaders, sources := map[string]*instance{}, map[string]string{}
	for _, c := range f.members {
		for _, old := range c.olds {
			if old.match == nil || old.matched().collection != c {
				continue
			}
			from, to := originalKey(old), old.matched().key.Text()
			leader := leaders[from]
			if source, taken := sources[to]; taken && source != from || leader != nil && leader.matched().key.Text() != to {
				return nil, false
			}
			if leader == nil || leader.match.leader != nil && old.match.leader == nil {
				leaders[from], sources[to] = old, from
			}
		}
	}
	return leaders, true
}

// siblingWith returns an instance that has the same old key in a sibling collection and
// passes the test, or nil.
func (in *instance) siblingWith(test func(*instance) bool) *instance {
	for _, c := range in.collection.family.members {
		if sibling := c.oldByKey[originalKey(in)]; sibling != nil && sibling != in && test(sibling) {
			return sibling
		}
	}
	return nil
}

// findSiblingsGone gives an unmatched instance the verdict of a sibling that is
// gone, unless another sibling has a match.
func findSiblingsGone(c *collection) []claim {
	var claims []claim
	for _, old := range c.undecidedOld() {
		sibling := old.siblingWith(func(s *instance) bool { return s.gone != nil })
		if sibling != nil &&
			old.siblingWith(func(s *instance) bool { return s.match != nil && s.matched().collection == s.collection }) == nil {
			claims = append(claims, gone(old, "it goes with "+sibling.address().String()))
		}
	}
	return claims
}

// findSiblingsInDoubt keeps an instance from being called gone while its sibling
// is not settled, or has a match that it could not follow.
func findSiblingsInDoubt(c *collection) []claim {
	var claims []claim
	for _, old := range c.undecidedOld() {
		if sibling := old.siblingWith(func(s *instance) bool {
			return s.match != nil || s.undecided() && (s.doubt() != nil || s.probableMatch() != nil)
		}); sibling != nil {
			claims = append(claims, inDoubt(old, nil, "it may go with "+sibling.address().String()))
		}
	}
	return claims
}

// hasSecondKeyAttribute reports whether some attribute holds every key of the
// collection, but not each in its own instance. An example is "next" in a ring of
// servers. A sibling could be keyed by that attribute instead.
func (c *collection) hasSecondKeyAttribute() bool {
	t := c.table()
	return len(c.news) > 1 && slices.ContainsFunc(t.rows[c.news[0]], func(first feature) bool {
		a := first.attribute
		return every(c.news, func(in *instance) bool {
			value := t.at(in, a)
			return c.newByKey[value] != nil && len(t.news.holders[feature{a, value}]) == 1
		}) && !every(c.news, func(in *instance) bool { return t.at(in, a) == in.key.Text() })
	})
}
