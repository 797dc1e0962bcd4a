package match

import (
	"maps"
	"slices"
	"sync"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A scope is one instance of a module.
type scope struct {
	*analysis
	parent      *scope
	collections []*collection
	// byName finds a collection by what the module calls it.
	byName map[string]*collection
	// byOldKeys groups the collections that had the same keys.
	byOldKeys      map[string][]*collection
	keyedResources []keyedResource
	links          func() map[*collection][]link
	takers         func() takers
}

// A collection is the instances of one resource or module call in a scope.
type collection struct {
	*scope
	// address is where it will be once the modules above it have moved.
	address address.Address
	// olds are the instances in the state, and news those in the configuration.
	olds, news []*instance
	// oldByKey finds an old instance by the text of its original key, and newByKey a new
	// one by the text of its key.
	oldByKey, newByKey map[string]*instance
	// block is empty unless isDeclared.
	block      plan.Block
	isDeclared bool
	// unchanged is set when the plan leaves all of its objects alone.
	unchanged bool
	family    *family
	// oldKeys is the collection's key in byOldKeys.
	oldKeys string

	// These are worked out when first needed.
	table              func() *table
	keyClues           func() *keyClues
	secondKeyAttribute func() bool
	// equals pairs instances by all their values. equalsButForKey ignores the values
	// that are made from the key, and resembles ignores those that follow position.
	equals, equalsButForKey, resembles func() pairing
}

// newScope groups the objects that a module instance had, and those it will have.
func (a *analysis) newScope(parent *scope, module address.Address, olds, news []*plan.Object) *scope {
	s := &scope{analysis: a, parent: parent, byName: map[string]*collection{}, byOldKeys: map[string][]*collection{}}
	type slot struct {
		step  address.Step
		isOld bool
	}
	depth, instances := len(module), map[slot]*instance{}
	add := func(o *plan.Object, isOld bool) {
		step := o.Address[depth]
		name := step.Type + "." + step.Name
		if s.byName[name] == nil {
			s.byName[name] = s.newCollection(module.Child(step).Block())
		}
		c, in := s.byName[name], instances[slot{step, isOld}]
		if in == nil {
			in = c.add(step.Key, isOld)
			instances[slot{step, isOld}] = in
			if in.sameAddress = instances[slot{step, !isOld}]; in.sameAddress != nil {
				in.sameAddress.sameAddress = in
			}
		}
		in.objects, c.unchanged = append(in.objects, o), c.unchanged && o.Action == plan.Keep
		if isOld && len(o.Previous) > depth && o.Previous[depth].Type == step.Type && o.Previous[depth].Name == step.Name {
			in.originalKey = o.Previous[depth].Key
		}
	}
	for _, o := range olds {
		add(o, true)
	}
	for _, o := range news {
		add(o, false)
	}
	for _, name := range slices.Sorted(maps.Keys(s.byName)) {
		s.byName[name].finish()
		s.collections = append(s.collections, s.byName[name])
	}
	s.findKeyedResources()
	s.findFamilies()
	s.links, s.takers = sync.OnceValue(s.findLinks), sync.OnceValue(s.findTakers)
	return s
}

func (s *scope) newCollection(at address.Address) *collection {
	c := &collection{scope: s, address: at, unchanged: true}
	c.block, c.isDeclared = s.plan.Blocks[at.InConfiguration().String()]
	c.table = sync.OnceValue(c.newTable)
	c.keyClues = sync.OnceValue(c.findKeyClues)
	c.equals = sync.OnceValue(func() pairing { return c.pairByValues(func(*attribute) bool { return false }) })
	c.secondKeyAttribute = sync.OnceValue(c.hasSecondKeyAttribute)
	c.equalsButForKey = sync.OnceValue(func() pairing { return c.pairByValues(c.isComputedFromKey) })
	c.resembles = sync.OnceValue(func() pairing { return c.pairByValues(c.isSurelyPositional) })
	return c
}

func (c *collection) add(key address.Key, isOld bool) *instance {
	in := &instance{collection: c, key: key, originalKey: key, isOld: isOld, depth: len(c.address)}
	if isOld {
		c.olds = append(c.olds, in)
	} else {
		c.news = append(c.news, in)
	}
	return in
}

func (c *collection) finish() {
	// A module instance that loses all its objects is still declared.
	for _, old := range c.olds {
		if c.address.IsModule() && old.sameAddress == nil &&
			slices.ContainsFunc(old.objects, (*plan.Object).LeavesItsModule) {
			old.sameAddress = c.add(old.key, false)
			old.sameAddress.sameAddress = old
		}
	}
	c.oldByKey, c.newByKey = sortAndIndex(c.olds), sortAndIndex(c.news)
}

func sortAndIndex(instances []*instance) map[string]*instance {
	slices.SortFunc(instances, func(a, b *instance) int { return a.key.Compare(b.key) })
	byKey := make(map[string]*instance, len(instances))
	for _, in := range instances {
		byKey[in.originalKey.Text()] = in
	}
	return byKey
}

// name is how the collection's own module refers to it.
func (c *collection) name() string { return c.address.Last().Type + "." + c.address.Last().Name }

// undecidedOld returns the old instances that have no match, and are not known to be
// gone.
func (c *collection) undecidedOld() []*instance { return filter(c.olds, (*instance).undecided) }

// unmatchedNew returns the new instances that no old instance is known to become.
func (c *collection) unmatchedNew() []*instance { return filter(c.news, (*instance).unmatched) }
