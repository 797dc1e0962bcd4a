package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// addProtected reports protected instances that are replaced or destroyed while their
// keys stay, which a guard cannot see.
func (c *collection) addProtected(o *Outcome) {
	if c.unchanged {
		return
	}
	for _, guard := range filter(c.keyedResourcesInReach(), func(r keyedResource) bool {
		return r.is(plan.Guard) && c.isGuardedBy(r)
	}) {
		for _, key := range slices.Compact(
			slices.Sorted(slices.Values(slices.Concat(guard.Before.Protect, guard.After.Protect)))) {
			old := c.oldWithKey(key)
			if old == nil || slices.Contains(guard.After.AllowRemoval, key) {
				continue
			}
			if fate := c.harmTo(old); fate != "" {
				o.Protected = append(o.Protected,
					Fate{Address: old.address(), Reason: fmt.Sprintf("%s protects its key, but %s", guard.instance.address(), fate)})
			}
		}
	}
	if len(o.Protected) > 0 {
		o.advise("Undo the change. If it is meant, list the key in the guard's allow_removal.")
	}
}

func (c *collection) oldWithKey(key string) *instance {
	if in := c.newByKey[key]; in != nil && in.sameAddress != nil {
		return in.sameAddress
	}
	return c.oldByKey[key]
}

// isGuardedBy reports whether the collection's keys seem to come from the guard,
// or from the list that the guard watches.
func (c *collection) isGuardedBy(guard keyedResource) bool {
	if !areListedIn(c.olds, guard.Before) && (len(c.news) == 0 || !areListedIn(c.news, guard.After)) {
		return false
	}
	// A local, a module's input or another block may hold the guard's result.
	watched := guard.instance.collection.block.Arguments["keys"]
	return !c.isDeclared || c.scope != guard.instance.collection.scope ||
		len(c.block.RepeatsOver) == 0 && areAllOf(c.olds, guard.Before) ||
		slices.ContainsFunc(c.block.RepeatsOver, func(reference string) bool {
			return !strings.HasPrefix(reference, "var.") || slices.Contains(watched, reference) ||
				areAllOf(c.olds, guard.Before) && slices.ContainsFunc(watched, isLocal)
		})
}

func isLocal(reference string) bool { return strings.HasPrefix(reference, "local.") }

// harmTo says how the plan loses an instance's object, or is empty. An instance that
// only lacks a moved block is reported as a move instead.
func (c *collection) harmTo(old *instance) string {
	if i := slices.IndexFunc(old.objects, func(o *plan.Object) bool { return o.Action == plan.Replace }); i >= 0 {
		if attributes := c.forcedBy(old.objects[i]); len(attributes) > 0 {
			return "a change to " + message.List(attributes) + " replaces it"
		}
		return "the plan replaces it"
	}
	if old.verdict() == isDropped && old.does(plan.Destroy) {
		return "the plan destroys it"
	}
	return ""
}
