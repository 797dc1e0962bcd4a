package match

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A memory is one of this provider's resources that the plan keeps or creates.
type memory struct {
	plan.Memory
	instance *instance
}

func (m memory) is(kind string) bool { return m.instance.collection.address.Last().Type == kind }

// isNew reports whether the resource starts with nothing remembered.
func (m memory) isNew() bool {
	return m.instance.sameAddress == nil && m.instance.does(plan.Create) || m.instance.does(plan.Replace)
}

func (s *scope) findMemories() {
	for _, c := range s.collections {
		for _, in := range c.news {
			if c.address.IsModule() || in.objects[0].Memory == nil {
				continue
			}
			m := memory{*in.objects[0].Memory, in}
			if in.sameAddress != nil {
				m.Before = in.sameAddress.objects[0].Memory.Before
			}
			s.memories = append(s.memories, m)
		}
	}
}

// memoriesInReach returns those in the collection's module and the modules above.
func (c *collection) memoriesInReach() []memory {
	var all []memory
	for s := c.scope; s != nil; s = s.parent {
		all = append(all, filter(s.memories, func(m memory) bool { return m.instance.collection != c })...)
	}
	return all
}

// areListedIn reports whether a ledger has all of the instances' keys. A plan
// does not show what a local holds, so this is how a collection is tied to the
// resource that its keys come from.
func areListedIn(instances []*instance, ledger plan.Ledger) bool {
	return every(instances, func(in *instance) bool {
		_, listed := ledger.Result[in.key.Text()]
		return listed && in.key.IsName()
	})
}

func areAllOf(instances []*instance, ledger plan.Ledger) bool {
	return len(instances) == len(ledger.Result) && areListedIn(instances, ledger)
}

// findRenamedKeys takes the word of a renamed argument. A module nearby has the
// first say, but its keys may also come out of another one.
func findRenamedKeys(c *collection) []claim {
	if len(c.leavers()) == 0 {
		return nil
	}
	var claims []claim
	for _, m := range c.memoriesInReach() {
		claims = append(claims, c.renamedBy(m.After, m.instance.address().String())...)
	}
	for _, o := range c.allMemories {
		if len(claims) == 0 && len(o.Memory.After.Renamed) > 0 && areAllOf(c.olds, o.Memory.Before) {
			claims = c.renamedBy(o.Memory.After, o.Address.String())
		}
	}
	return claims
}

func (c *collection) renamedBy(ledger plan.Ledger, resource string) []claim {
	if len(ledger.Renamed) == 0 || !areListedIn(c.news, ledger) {
		return nil
	}
	var claims []claim
	for _, old := range filter(c.leavers(), func(old *instance) bool { return old.key.IsName() }) {
		key := old.key.Text()
		for range ledger.Renamed {
			if _, listed := ledger.Result[key]; listed || ledger.Renamed[key] == "" {
				break
			}
			key = ledger.Renamed[key]
		}
		if in := c.newByKey[key]; in != nil && in.unmatched() {
			claims = append(claims, same(old, in, ByProvider, resource+" has it in renamed"))
		}
	}
	return claims
}

// findAdoptions pairs index i with the key "i" of a new keyed_count, which keys
// its items in order. That holds only if the list was not edited too.
func findAdoptions(c *collection) []claim {
	i := slices.IndexFunc(c.memories, func(m memory) bool { return m.is(plan.Count) && m.isNew() && areAllOf(c.news, m.After) })
	if i < 0 || len(c.olds) != len(c.news) {
		return nil
	}
	var claims []claim
	for _, old := range c.leavers() {
		if in := c.newByKey[old.key.Text()]; in != nil && !old.key.IsName() && len(c.table().edits(old, in)) == 0 {
			claims = append(claims, same(old, in, ByProvider, c.memories[i].instance.address().String()+" keys its items in order"))
		}
	}
	return claims
}

// keeper returns the keyed_count or keyed_handles that gave the collection its
// old keys and gives it its new ones, or nil. Such keys look like positions, but
// stay with their items.
func (c *collection) keeper() *instance {
	for _, m := range c.memories {
		if (m.is(plan.Count) || m.is(plan.Handles)) && m.instance.collection != c && !m.After.PairsByPosition &&
			m.instance.does(plan.Update) && areAllOf(c.olds, m.Before) && areAllOf(c.news, m.After) {
			return m.instance
		}
	}
	return nil
}

// findRetiredKeys calls gone the instances whose keys their keeper has dropped.
func findRetiredKeys(c *collection) []claim {
	keeper := c.keeper()
	if keeper == nil {
		return nil
	}
	return c.eachLeaverIsGone(keeper.address().String() + " no longer lists its key")
}
