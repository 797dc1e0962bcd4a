package migrate

import (
	"slices"
	"strings"
)

// families groups the collections of one module instance that repeat over the
// same thing. The plan does not hold the old configuration, so they must also
// have had the same keys as each other, and be getting the same.
func families(collections []*collection) [][]*collection {
	byName := map[string]*collection{}
	for _, c := range collections {
		byName[c.name()] = c
	}
	type likeness struct{ source, oldKeys, newKeys string }
	places := map[likeness]int{}
	var groups [][]*collection
	for _, c := range collections {
		like := likeness{sourceOf(c, byName), keysOf(c.olds), keysOf(c.news)}
		if _, ok := places[like]; !ok {
			places[like], groups = len(groups), append(groups, nil)
		}
		groups[places[like]] = append(groups[places[like]], c)
	}
	return filter(groups, func(group []*collection) bool {
		return len(group) > 1 && slices.ContainsFunc(group, func(c *collection) bool { return !c.quiet })
	})
}

// sourceOf names what a collection repeats over. It follows one that repeats
// over another, or over the result of one of this provider's resources. A block
// that repeats over a literal is its own source.
func sourceOf(c *collection, byName map[string]*collection) string {
	b, _ := c.block()
	over := b.repeatsOver
	for range len(byName) {
		if len(over) == 0 {
			break
		}
		// References are sorted, so a block comes before its attributes.
		next := byName[over[0]]
		if next == nil || slices.ContainsFunc(over[1:], func(r string) bool { return !strings.HasPrefix(r, over[0]+".") }) {
			return strings.Join(over, " ")
		}
		b, _ = next.block()
		switch {
		case strings.HasPrefix(over[0], "keyed_") && len(b.repeatsOver) == 0:
			c, over = next, references(b.arguments["keys"])
		case len(over) == 1:
			c, over = next, b.repeatsOver
		default:
			return strings.Join(over, " ")
		}
	}
	return c.name()
}

func keysOf(instances []*instance) string {
	texts := make([]string, len(instances))
	for i, in := range instances {
		texts[i] = in.key.Text()
		if in.old {
			texts[i] = in.was.Text()
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, "\x00")
}

// followSiblings lets the members of a family match as the others did.
func followSiblings(family []*collection) {
	leaders, agreed := leadersOf(family)
	if !agreed {
		return
	}
	for _, c := range family {
		c.follow(leaders)
	}
	// An instance that has no match is as gone, or as doubtful, as its kin.
	gone, doubted := map[string]*instance{}, map[string]*instance{}
	for _, c := range family {
		for _, old := range filter(c.olds, (*instance).open) {
			if old.gone != "" {
				gone[old.was.Text()] = old
			} else if old.doubt != "" || old.probable != nil {
				doubted[old.was.Text()] = old
			}
		}
	}
	for _, c := range filter(family, func(c *collection) bool { return !c.dissents }) {
		for _, old := range filter(c.olds, (*instance).open) {
			if kin := gone[old.was.Text()]; kin != nil && old.gone == "" && old.doubt == "" && leaders[old.was.Text()] == nil {
				old.gone, old.probable = "it goes with "+kin.address().String(), nil
			} else if kin := doubted[old.was.Text()]; kin != nil && kin != old && old.gone == "" && old.doubt == "" && old.probable == nil {
				old.doubt = "it goes with " + kin.address().String() + ", which is not settled"
			}
		}
	}
}

// leadersOf returns a matched old instance for each old key that has one, and
// whether the family agrees on them all.
func leadersOf(family []*collection) (map[string]*instance, bool) {
	leaders, sources := map[string]*instance{}, map[string]string{}
	for _, c := range family {
		for _, old := range c.olds {
			if old.partner == nil {
				continue
			}
			from, to := old.was.Text(), old.partner.key.Text()
			leader := leaders[from]
			if source, taken := sources[to]; taken && source != from || leader != nil && leader.partner.key.Text() != to {
				return nil, false
			}
			if leader == nil {
				leaders[from], sources[to] = old, from
			}
		}
	}
	return leaders, true
}

// follow takes all the leaders' matches, or none if the collection's own
// attributes speak against any: its list may have been in another order.
func (c *collection) follow(leaders map[string]*instance) {
	byKey := c.newByKey()
	var matches []match
	for _, old := range c.olds {
		if leader := leaders[old.was.Text()]; leader != nil && old.partner == nil && old.gone == "" {
			matches = append(matches, match{old, byKey[leader.partner.key.Text()], Evidence{BySibling, "follows " + leader.collection.address.String()}})
		}
	}
	if len(matches) == 0 {
		return
	}
	resembles := map[*instance]*instance{}
	for _, m := range c.lookalikes() {
		resembles[m.old], resembles[m.new] = m.new, m.old
	}
	c.dissents = slices.ContainsFunc(matches, func(m match) bool {
		other := func(in, than *instance) bool { return resembles[in] != nil && resembles[in] != than }
		return other(m.old, m.new) || other(m.new, m.old) || c.contradicts(m.old, m.new)
	})
	for _, m := range matches {
		if c.dissents {
			m.old.doubt = "its attributes and its siblings point to different keys"
		} else {
			m.accept()
			m.old.follows = leaders[m.old.was.Text()]
		}
	}
}
