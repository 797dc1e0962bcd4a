package migrate

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// A collection is the instances of one resource or module call, inside one
// instance of its module.
type collection struct {
	plan *Plan
	// address is where the collection will be once the modules above it moved.
	address    address.Address
	olds, news []*instance
	// quiet is set when the plan leaves all of its objects alone.
	quiet bool
	// dissents is set when its attributes speak against its siblings' matches.
	dissents bool
	// resembles is the block that a deleted one may have been renamed to.
	resembles *collection

	oldIndex, newIndex func() index
	carriers           func() *carriers
	lookalikes         func() []match
}

// collectionsIn groups the objects that a module instance had, and those it
// will have.
func (p *Plan) collectionsIn(module address.Address, olds, news []*object) []*collection {
	depth := len(module)
	byName := map[string]*collection{}
	type slot struct {
		collection *collection
		key        address.Key
		old        bool
	}
	instances := map[slot]*instance{}
	add := func(o *object, old bool) {
		step := o.address[depth]
		name := step.Type + "." + step.Name
		if byName[name] == nil {
			byName[name] = p.newCollection(module.Child(address.Step{Type: step.Type, Name: step.Name}))
		}
		c := byName[name]
		c.quiet = c.quiet && o.actions.NoOp()
		in := instances[slot{c, step.Key, old}]
		if in == nil {
			in = c.add(step.Key, old)
			instances[slot{c, step.Key, old}] = in
			if in.twin = instances[slot{c, step.Key, !old}]; in.twin != nil {
				in.twin.twin = in
			}
		}
		in.objects = append(in.objects, o)
		if len(o.previous) > depth && o.previous[depth].Type == step.Type && o.previous[depth].Name == step.Name {
			in.was = o.previous[depth].Key
		}
	}
	for _, o := range olds {
		add(o, true)
	}
	for _, o := range news {
		add(o, false)
	}
	var all []*collection
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		byName[name].finish()
		all = append(all, byName[name])
	}
	return all
}

func (p *Plan) newCollection(at address.Address) *collection {
	c := &collection{plan: p, address: at, quiet: true}
	c.oldIndex = sync.OnceValue(func() index { return indexOf(c.olds) })
	c.newIndex = sync.OnceValue(func() index { return indexOf(c.news) })
	c.carriers = sync.OnceValue(c.findCarriers)
	c.lookalikes = sync.OnceValue(c.findLookalikes)
	return c
}

func (c *collection) add(key address.Key, old bool) *instance {
	in := &instance{collection: c, key: key, was: key, old: old}
	if old {
		c.olds = append(c.olds, in)
	} else {
		c.news = append(c.news, in)
	}
	return in
}

func (c *collection) finish() {
	// A module instance that loses all its objects is still declared.
	for _, old := range c.olds {
		if c.address.IsModule() && old.twin == nil && slices.ContainsFunc(old.objects, func(o *object) bool { return o.outlivedByModule }) {
			old.twin = c.add(old.key, false)
			old.twin.twin = old
		}
	}
	byKey := func(a, b *instance) int { return a.key.Compare(b.key) }
	slices.SortFunc(c.olds, byKey)
	slices.SortFunc(c.news, byKey)
}

// newByKey finds the new instances by their keys' text.
func (c *collection) newByKey() map[string]*instance {
	byKey := make(map[string]*instance, len(c.news))
	for _, in := range c.news {
		byKey[in.key.Text()] = in
	}
	return byKey
}

// name is how the collection's own module refers to it.
func (c *collection) name() string { return c.address.Last().Type + "." + c.address.Last().Name }

func (c *collection) block() (block, bool) {
	b, ok := c.plan.blocks[c.address.InConfiguration().String()]
	return b, ok
}

// arePositions reports whether the instances' keys are just 0, 1, 2 and so on.
func arePositions(instances []*instance) bool {
	return !slices.ContainsFunc(instances, func(in *instance) bool {
		position, ok := in.key.Position()
		return in.key.IsName() && (!ok || position >= len(instances))
	})
}

// areNumbered is arePositions, but also accepts "web-1", "web-2" and so on.
func areNumbered(instances []*instance) bool {
	stem := func(in *instance) string { return strings.TrimRight(in.key.Text(), "0123456789") }
	return !slices.ContainsFunc(instances, func(in *instance) bool {
		number, err := strconv.Atoi(strings.TrimPrefix(in.key.Text(), stem(in)))
		return in.key.IsName() && (err != nil || number > len(instances) || stem(in) != stem(instances[0]))
	})
}

// findLookalikes pairs each new instance with the old one that has all its known
// attributes, where neither could be confused with any other. Counting every
// instance, matched or not, is what keeps the last of several identical
// passwords from passing to a newcomer.
func (c *collection) findLookalikes() []match {
	var matches []match
	for _, in := range c.news {
		if old := c.oldIndex().only(in.features()...); old != nil && c.newIndex().only(in.features()...) == in {
			matches = append(matches, match{old, in, Evidence{ByAttributes, "every known attribute is equal"}})
		}
	}
	return matches
}
