package match

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// An instance that leaves its block may not be gone: the block may have been
// renamed, split, or moved into a module or out of one.

// unaccountedFor returns the undecided old instances and the unmatched new ones in the
// whole plan. The new ones include the resources inside a new module instance.
func (a *analysis) unaccountedFor() (undecidedOld, unmatchedNew []*instance) {
	for _, c := range a.visited {
		undecidedOld = append(undecidedOld, c.undecidedOld()...)
	}
	if len(undecidedOld) == 0 {
		return nil, nil
	}
	for _, c := range a.visited {
		for _, in := range c.unmatchedNew() {
			unmatchedNew = append(append(unmatchedNew, in), filter(a.resourcesIn(in), (*instance).unmatched)...)
		}
	}
	isReal := func(in *instance) bool { return in.collection.address.IsModule() || in.objects[0].Memory == nil }
	return filter(undecidedOld, isReal), filter(unmatchedNew, isReal)
}

// resourcesIn returns an instance for each object in an unmatched module instance.
func (a *analysis) resourcesIn(module *instance) []*instance {
	if _, done := a.contents[module]; !done && module.collection.address.IsModule() {
		blocks := map[string]*collection{}
		for _, o := range module.objects {
			block := o.Address.Block()
			if blocks[block.String()] == nil {
				blocks[block.String()] = module.collection.newCollection(block)
			}
			in := blocks[block.String()].add(o.Address.Last().Key, module.isOld)
			in.objects = []*plan.Object{o}
			a.contents[module] = append(a.contents[module], in)
		}
	}
	return a.contents[module]
}

// A pool is a made-up collection, for comparing the unaccounted-for instances of one
// resource type across blocks. standsFor maps each of its instances to the real one.
type pool struct {
	*collection
	standsFor map[*instance]*instance
}

// pools returns a pool for each type that has undecided old instances in one block and
// unmatched new ones in another. It includes the resources inside a module call that
// loses all its instances.
func (a *analysis) pools() []pool {
	undecidedOld, unmatchedNew := a.unaccountedFor()
	byType := map[string][]*instance{}
	for _, in := range slices.Concat(undecidedOld, unmatchedNew) {
		byType[in.typeName()] = append(byType[in.typeName()], in)
		if in.isOld && len(in.collection.news) == 0 {
			for _, inner := range a.resourcesIn(in) {
				byType[inner.typeName()] = append(byType[inner.typeName()], inner)
				a.containers[inner] = in
			}
		}
	}
	var pools []pool
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		members := byType[name]
		if every(members, func(in *instance) bool { return in.collection == members[0].collection }) {
			continue
		}
		p := pool{members[0].collection.newCollection(address.Address{{Type: name}}), map[*instance]*instance{}}
		for _, member := range members {
			standIn := p.add(member.key, member.isOld)
			standIn.originalKey = address.Key{}
			standIn.objects = member.objects
			standIn.depth = member.depth
			p.standsFor[standIn] = member
		}
		if len(p.olds) > 0 && len(p.news) > 0 {
			p.markPositional()
			pools = append(pools, p)
		}
	}
	return pools
}

// markPositional marks the attributes that depend on position in an old instance's own
// block. Those change when the instance goes to another block.
func (p pool) markPositional() {
	positional := map[place]bool{}
	for _, old := range p.olds {
		own := p.standsFor[old]
		for _, f := range own.collection.table().rows[own] {
			list, indexed := f.attribute.list()
			positional[f.attribute.place] = positional[f.attribute.place] || f.attribute.followsPosition ||
				f.attribute.cycles || indexed && list != "each.value" && !own.collection.isFromCountedList(f.attribute)
		}
	}
	for _, a := range p.table().attributes {
		a.followsPosition = positional[a.place]
	}
}

// edits returns what differs between two instances, apart from values that follow
// position. The boolean is false if they are plainly different things, because they have
// other names or other parents.
func (p pool) edits(old, in *instance) ([]feature, bool) {
	edits := filter(p.table().edits(old, in), func(f feature) bool { return !f.attribute.followsPosition })
	return edits, !slices.ContainsFunc(edits, func(f feature) bool {
		return referencePath.MatchString(f.attribute.path) || f.rank() >= ownerRank
	})
}

func (in *instance) typeName() string { return in.collection.address.Last().Type }

// claimFor turns a claim about the pool's instances into one about the real ones. A
// whole module instance cannot move to a resource's address, so a claim about a resource
// inside one only puts the module instance in doubt.
func (p pool) claimFor(c claim) claim {
	c.old, c.new = p.standsFor[c.old], p.standsFor[c.new]
	if module := p.containers[c.old]; module != nil {
		return inDoubt(module, c.new, fmt.Sprintf("%s inside it looks like %s", c.old.address(), c.new.address()))
	}
	return c
}

var referencePath = regexp.MustCompile(`(^|[._])(id|arn)s?(\[\d+])?$`)

// findInOtherBlocks pairs instances of different blocks by their names and values.
func findInOtherBlocks(a *analysis) []claim {
	var claims []claim
	for _, p := range a.pools() {
		for _, in := range p.news {
			if c, found := p.bestClaimOn(in); found && p.standsFor[c.old].collection != p.standsFor[in].collection {
				claims = append(claims, p.claimFor(c))
			}
		}
	}
	return claims
}

func (p pool) bestClaimOn(in *instance) (claim, bool) {
	t, key, equal := p.table(), textOf(in), p.equals()[in]
	carriesKey := func(f feature) bool {
		isLabel := f.attribute.followsPosition && !numbersIn(f.value).isAddress && strings.ContainsAny(key.text, "0123456789")
		return in.key.IsName() && !isDigits(key.text) && key.isIn(f.value) && !isLabel
	}
	if equal != nil {
		if i := slices.IndexFunc(t.rows[in], carriesKey); i >= 0 {
			return same(equal, in, ByKey, p.describe(t.rows[in][i])+" carries the key, and "+allEqual), true
		}
		// All passwords look equal, so equal values are a hint only if something else
		// connects the two.
		from := p.standsFor[equal]
		distinctive := len(from.collection.news) == 0 || equal.key == in.key ||
			len(from.collection.olds) > 1 && from.collection.isToldApartBy(from, t.rows[in])
		return claim{says: mayBeSame, old: equal, new: in, evidence: Evidence{ByAttributes, allEqual}}, distinctive
	}
	for _, f := range t.rows[in] {
		old, _ := t.soleHolders(f)
		if old == nil || !carriesKey(f) && !f.attribute.isOwnName {
			continue
		}
		edits, alike := p.edits(old, in)
		if !alike {
			continue
		}
		sameBlock := slices.Equal(p.standsFor[old].address().InConfiguration(), p.standsFor[in].address().InConfiguration())
		if carriesKey(f) && !sameBlock && len(argumentsOf(edits)) <= 1 {
			return same(old, in, ByKey, p.describe(f)+" carries the key, and is equal"), true
		}
		return inDoubt(old, in, fmt.Sprintf("%s has the same %s", p.standsFor[in].address(), p.describe(f))), !sameBlock
	}
	return claim{}, false
}

// argumentsOf returns the arguments in the configuration that features lie in.
func argumentsOf(features []feature) map[place]bool {
	arguments := map[place]bool{}
	for _, f := range features {
		if f.attribute.configured {
			arguments[place{f.attribute.resource, plan.ArgumentOf(f.attribute.path)}] = true
		}
	}
	return arguments
}

// findSiblingsElsewhere lets an instance follow a sibling that went to another block, as
// a password follows its user. It looks for a new instance of the same type, in the
// sibling's new module and with its new key.
func findSiblingsElsewhere(a *analysis) []claim {
	var claims []claim
	for _, p := range a.pools() {
		byPlace := map[string][]*instance{}
		placeOf := func(in *instance) string { return in.address().Module().String() + in.key.String() }
		for _, in := range p.news {
			byPlace[placeOf(p.standsFor[in])] = append(byPlace[placeOf(p.standsFor[in])], in)
		}
		for _, standIn := range filter(p.olds, func(old *instance) bool { return p.containers[p.standsFor[old]] == nil }) {
			old := p.standsFor[standIn]
			leader := old.siblingWith(func(s *instance) bool { return s.match != nil && s.matched().collection != s.collection })
			if leader == nil {
				continue
			}
			candidates := byPlace[placeOf(leader.matched())]
			isEqual := func(in *instance) bool { return len(p.table().differences(standIn, in)) == 0 }
			if equal := filter(candidates, isEqual); len(equal) == 1 {
				follows := same(old, p.standsFor[equal[0]], BySibling, "follows "+leader.collection.address.String())
				if there := leader.matched().collection.family; there == nil || there != follows.new.collection.family {
					follows.says = mayBeSame
				}
				claims = append(claims, follows)
			} else if len(candidates) > 0 {
				claims = append(claims, inDoubt(old, p.standsFor[candidates[0]], "it may go with "+leader.address().String()))
			}
		}
	}
	return claims
}

// findLookalikesElsewhere keeps an instance from being called gone while another block
// gains a near copy of it: one that has its distinctive values, and differs in one
// argument at most.
func findLookalikesElsewhere(a *analysis) []claim {
	var claims []claim
	for _, p := range a.pools() {
		for _, old := range p.olds {
			from := p.standsFor[old]
			candidates := filter(p.news[:min(len(p.news), mostCompared)], func(in *instance) bool {
				return !slices.Equal(from.address().InConfiguration(), p.standsFor[in].address().InConfiguration())
			})
			for _, in := range candidates {
				edits, alike := p.edits(old, in)
				shared := filter(p.table().rows[in], func(f feature) bool {
					return p.table().has(old, f) && (f.rank() > settingRank || !f.isSetting() && !f.attribute.followsPosition)
				})
				distinctive := from.collection.isToldApartBy(from, shared)
				if alike && len(argumentsOf(edits)) <= 1 && distinctive {
					claims = append(claims,
						p.claimFor(inDoubt(old, in, fmt.Sprintf("%s has the same %s", p.standsFor[in].address(), p.describeAll(shared)))))
				}
			}
		}
	}
	return claims
}

// isToldApartBy reports whether an old instance is the only one in its collection
// with some values, which come from another table.
func (c *collection) isToldApartBy(old *instance, values []feature) bool {
	own := filter(c.table().rows[old], func(f feature) bool {
		return slices.ContainsFunc(values, func(other feature) bool { return other.attribute.place == f.attribute.place })
	})
	return c.table().olds.only(own...) == old
}

// mostCompared keeps the search among other blocks linear.
const mostCompared = 64

// findRenamedBlocks notices a block that may have been renamed. It loses all its
// instances, while a block of the same type gets its first ones, which differ in one
// argument at most. Its instances are then in doubt, not gone.
func findRenamedBlocks(a *analysis) []claim {
	var claims []claim
	for _, p := range a.pools() {
		fresh := filter(p.news, func(in *instance) bool { return len(p.standsFor[in].collection.olds) == 0 })
		byKey := map[string][]*instance{}
		for _, in := range fresh {
			byKey[in.key.Text()] = append(byKey[in.key.Text()], in)
		}
		for _, old := range filter(p.olds, func(old *instance) bool { return len(p.standsFor[old].collection.news) == 0 }) {
			sameKey := byKey[old.key.Text()]
			candidates := slices.Concat(sameKey[:min(len(sameKey), mostCompared)], fresh[:min(len(fresh), mostCompared)])
			i := slices.IndexFunc(candidates, func(in *instance) bool {
				edits, _ := p.edits(old, in)
				return len(argumentsOf(edits)) <= 1
			})
			if i >= 0 || len(fresh) > mostCompared {
				other := candidates[max(i, 0)]
				claims = append(claims, p.claimFor(inDoubt(old, other,
					fmt.Sprintf("its block has no instance left, and may have become %s", p.standsFor[other].collection.address))))
			}
		}
	}
	return claims
}
