package match

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// A keyedResource is one of this provider's resources that the plan keeps or creates.
type keyedResource struct {
	plan.Memory
	instance *instance
}

func (r keyedResource) is(kind string) bool { return r.instance.collection.address.Last().Type == kind }

// isNew reports whether the resource starts with nothing remembered.
func (r keyedResource) isNew() bool {
	return r.instance.sameAddress == nil && r.instance.does(plan.Create) || r.instance.does(plan.Replace)
}

func (s *scope) findKeyedResources() {
	for _, c := range s.collections {
		for _, in := range c.news {
			if c.address.IsModule() || in.objects[0].Memory == nil {
				continue
			}
			r := keyedResource{*in.objects[0].Memory, in}
			if in.sameAddress != nil {
				r.Before = in.sameAddress.objects[0].Memory.Before
			}
			s.keyedResources = append(s.keyedResources, r)
		}
	}
}

// keyedResourcesInReach returns those in the collection's module and the modules above
// it.
func (c *collection) keyedResourcesInReach() []keyedResource {
	var all []keyedResource
	for s := c.scope; s != nil; s = s.parent {
		all = append(all, filter(s.keyedResources, func(r keyedResource) bool { return r.instance.collection != c })...)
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

// findRenamedKeys pairs the keys that a renamed argument lists. It tries the resources
// in the collection's module and above first. Then it tries all others, since keys can
// also come from another module's output.
func findRenamedKeys(c *collection) []claim {
	if len(c.undecidedOld()) == 0 {
		return nil
	}
	var claims []claim
	for _, r := range c.keyedResourcesInReach() {
		claims = append(claims, c.renamedBy(r.After, r.instance.address().String())...)
	}
	for _, o := range c.updatedKeyedResources {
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
	for _, old := range filter(c.undecidedOld(), func(old *instance) bool { return old.key.IsName() }) {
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
	i := slices.IndexFunc(c.keyedResources, func(r keyedResource) bool {
		return r.is(plan.Count) && r.isNew() && areAllOf(c.news, r.After)
	})
	if i < 0 || len(c.olds) != len(c.news) {
		return nil
	}
	var claims []claim
	for _, old := range c.undecidedOld() {
		if in := c.newByKey[old.key.Text()]; in != nil && !old.key.IsName() && len(c.table().edits(old, in)) == 0 {
			claims = append(claims, same(old, in, ByProvider,
				c.keyedResources[i].instance.address().String()+" keys its items in order"))
		}
	}
	return claims
}

// keyIssuer returns the keyed_count or keyed_handles that the collection's old and new
// keys both come from, or nil. Such keys look like positions, but stay with their items.
func (c *collection) keyIssuer() *instance {
	for _, r := range c.keyedResources {
		if (r.is(plan.Count) || r.is(plan.Handles)) && r.instance.collection != c && !r.After.PairsByPosition &&
			r.instance.does(plan.Update) && areAllOf(c.olds, r.Before) && areAllOf(c.news, r.After) {
			return r.instance
		}
	}
	return nil
}

// findRetiredKeys claims that an instance is gone if its keyIssuer has dropped its key.
func findRetiredKeys(c *collection) []claim {
	keyIssuer := c.keyIssuer()
	if keyIssuer == nil {
		return nil
	}
	return c.claimUndecidedGone(keyIssuer.address().String() + " no longer lists its key")
}
