package match

import (
	"maps"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A link is an argument such as table[each.key].id. The holder is the block with the
// argument, and the target is the block that it refers to. Each instance of the holder
// has the same key as the target's instance whose ID it holds.
type link struct {
	holder, target *collection
	argument       string
	// pairs holds each old instance of the holder, and then the target's instance whose
	// ID it has.
	pairs [][2]*instance
}

// findLinks returns, for each collection of the scope, the links that it is the holder
// or the target of.
func (s *scope) findLinks() map[*collection][]link {
	links := map[*collection][]link{}
	for _, holder := range filter(s.collections, func(c *collection) bool { return !c.address.IsModule() }) {
		found := holder.linksByIndex()
		for _, argument := range slices.Sorted(maps.Keys(holder.block.Arguments)) {
			for _, target := range holder.targetsOf(holder.block.Arguments[argument]) {
				if !holder.unchanged || !target.unchanged {
					l := link{holder: holder, target: target, argument: argument}
					l.pairs = l.findPairs()
					found = append(found, l)
				}
			}
		}
		for _, l := range found {
			links[holder], links[l.target] = append(links[holder], l), append(links[l.target], l)
		}
	}
	return links
}

// linksByIndex finds the links of a block that stays under count, however its argument
// is written: each instance holds the ID of the target's instance of the same index.
func (c *collection) linksByIndex() (links []link) {
	if len(c.olds) < 2 || len(c.news) == 0 || !arePositions(c.olds) ||
		!arePositions(c.news) || c.olds[0].key != c.news[0].key {
		return nil
	}
	for _, v := range c.olds[0].objects[0].Before {
		owner := c.idOwners[v.Text]
		if owner == nil || len(owner.Address) != len(c.address) {
			continue
		}
		l := link{
			holder: c, target: c.byName[owner.Address.Last().Type+"."+owner.Address.Last().Name],
			argument: plan.ArgumentOf(v.Path),
		}
		if _, configured := c.block.Arguments[l.argument]; !configured || l.target == nil ||
			l.target == c || l.target.unchanged || !c.hasNewKeysOf(l.target) {
			continue
		}
		if l.pairs = l.findPairs(); len(l.pairs) == len(c.olds) &&
			every(l.pairs, func(pair [2]*instance) bool { return pair[0].key == pair[1].key }) {
			links = append(links, l)
		}
	}
	return links
}

// targetsOf returns the collections that an argument looks up by its instance's
// own key, and in no other way. A plan lists the key right after the collection.
func (c *collection) targetsOf(references []string) []*collection {
	_, source := c.options.Source.Find(c.address)
	byOwnKey := map[string]bool{}
	for i, reference := range references {
		name, _, _ := strings.Cut(reference, "[")
		if target := c.byName[name]; target != nil && target != c {
			earlier, seen := byOwnKey[name]
			byOwnKey[name] = (earlier || !seen) && name == reference && i+1 < len(references) &&
				(references[i+1] == "each.key" || references[i+1] == "count.index") &&
				(source == nil || facts.LooksUpOwnKey(source, name))
		}
	}
	var targets []*collection
	for _, name := range slices.Sorted(maps.Keys(byOwnKey)) {
		if byOwnKey[name] {
			targets = append(targets, c.byName[name])
		}
	}
	return targets
}

func (l link) findPairs() [][2]*instance {
	owners := map[string][]*instance{}
	for _, old := range l.target.olds {
		for _, o := range old.objects {
			for _, id := range idsOf(o) {
				owners[id] = append(owners[id], old)
			}
		}
	}
	var pairs [][2]*instance
	for _, old := range l.holder.olds {
		var held []*instance
		for _, v := range old.objects[0].Before {
			if plan.IsUnder(v.Path, l.argument) {
				held = append(held, owners[v.Text]...)
			}
		}
		if held = slices.Compact(held); len(held) == 1 {
			pairs = append(pairs, [2]*instance{old, held[0]})
		}
	}
	return pairs
}

// findReferences matches an instance in the same way as the instance at the other end of
// its link.
func findReferences(c *collection) []claim {
	var claims []claim
	for _, l := range c.links()[c] {
		// If the target's keys are not positions, an instance that keeps its key counts
		// as matched.
		settled := !areNumbered(l.target.olds, currentKey)
		// If the target's keys are not the holder's, it is a shared pool, and does not
		// follow the holder.
		if c == l.target && len(c.news) > 0 && c.olds[0].sameAddress != nil && !c.hasNewKeysOf(l.holder) {
			continue
		}
		for _, pair := range l.pairs {
			old, leader, to := pair[1], pair[0], pair[0].matched()
			if c == l.holder {
				if old, leader, to = pair[0], pair[1], pair[1].matched(); settled {
					to = leader.successor()
				}
			}
			if old.match != nil || to == nil || to.collection != leader.collection {
				continue
			}
			if in := c.newByKey[to.key.Text()]; in != nil && in != old.sameAddress {
				detail := "its ID is in " + leader.address().String()
				if c == l.holder {
					detail = l.argument + " holds the ID of " + leader.address().String()
				}
				follows := same(old, in, ByReference, detail)
				follows.leader = leader
				claims = append(claims, follows)
			}
		}
	}
	return claims
}

// findTargetsGone claims that an instance is gone if it was attached to one that is
// gone.
func findTargetsGone(c *collection) []claim {
	var claims []claim
	for _, l := range filter(c.links()[c], func(l link) bool { return l.holder == c }) {
		for _, pair := range l.pairs {
			if pair[0].undecided() && pair[1].gone != nil {
				claims = append(claims, gone(pair[0], l.argument+" holds the ID of "+pair[1].address().String()+", which is gone"))
			}
		}
	}
	return claims
}
