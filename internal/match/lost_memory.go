package match

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// addLostMemory reports each of this provider's resources that starts with no state, and
// so changes the numbers, ranges or keys that existing objects were given.
func (c *collection) addLostMemory(o *Outcome) {
	for _, r := range c.keyedResources {
		if r.instance.collection != c || !r.isNew() || r.instance.match != nil || r.is(plan.Guard) {
			continue
		}
		if reason, remedy := c.lossOf(r); reason != "" {
			o.LostMemory = append(o.LostMemory, Fate{Address: r.instance.address(), Reason: reason})
			o.Remedies = append(o.Remedies, remedy)
		}
	}
}

func (c *collection) lossOf(r keyedResource) (reason string, remedy Remedy) {
	at := r.instance.address()
	if r.instance.does(plan.Replace) {
		if changed := changedKeys(r.Before, r.After); changed != "" {
			return "it is replaced, which changes its result for " +
				changed, Remedy{Advice: "If it is tainted, run untaint on it."}
		}
		return "", remedy
	}
	if former := c.predecessor(r); former != nil {
		if changed := changedKeys(former.objects[0].Memory.Before, r.After); changed != "" {
			block := address.Format(address.ForRootModule([]address.Move{{From: former.address(), To: at}}))
			return fmt.Sprintf("it takes the place of %s without its memory, which changes the result for %s",
					former.address(), changed),
				Remedy{Advice: "If the block was renamed, add this to the root module:", Block: block}
		}
		return "", remedy
	}
	for _, user := range c.collections {
		if id, affected := user.reconstructResult(r); affected {
			block := fmt.Sprintf("import {\n  to = %s\n  id = jsonencode(%s)\n}\n", at, id)
			return fmt.Sprintf("it is not in the state, and its fresh result changes instances of %s that exist", user.address),
				Remedy{
					Advice: "To keep what those instances have now, check this against them and add it to the root module:",
					Block:  block,
				}
		}
	}
	return "", remedy
}

func changedKeys(before, after plan.Ledger) string {
	var changed []string
	for _, key := range slices.Sorted(maps.Keys(before.Result)) {
		if now, stays := after.Result[key]; stays && now != before.Result[key] {
			changed = append(changed, key)
		}
	}
	return message.List(message.QuoteAll(changed))
}

// predecessor returns the destroyed resource of the same type that shares the most keys
// with r, or nil.
func (a *analysis) predecessor(r keyedResource) (former *instance) {
	most := 0
	for _, old := range a.destroyedKeyedResources() {
		shared := 0
		for key := range old.objects[0].Memory.Before.Result {
			if _, ok := r.After.Result[key]; ok {
				shared++
			}
		}
		if r.is(old.typeName()) && shared > most {
			former, most = old, shared
		}
	}
	return former
}

func (a *analysis) findDestroyedKeyedResources() []*instance {
	var destroyed []*instance
	for _, c := range filter(a.visited, func(c *collection) bool { return !c.address.IsModule() }) {
		destroyed = append(destroyed,
			filter(c.olds, func(old *instance) bool { return old.objects[0].Memory != nil && old.unmatched() })...)
	}
	return destroyed
}

// reconstructResult works out, from the collection's old values, what a resource that
// lost its state must have held. If that differs from its fresh result, it returns the
// ID that would import it.
func (c *collection) reconstructResult(r keyedResource) (id string, affected bool) {
	if c.unchanged || len(c.olds) == 0 || !areListedIn(c.news, r.After) {
		return "", false
	}
	if r.is(plan.Count) {
		return c.reconstructKeys(r)
	}
	kept := filter(c.news, func(in *instance) bool {
		return in.sameAddress != nil && in.sameAddress.originalKey == in.key
	})
	if len(kept) == 0 || r.is(plan.Handles) {
		return "", false
	}
	t := c.table()
	var fallback string
	for _, f := range t.rows[kept[0]] {
		if every(kept, func(in *instance) bool { return t.at(in, f.attribute) == t.at(in.sameAddress, f.attribute) }) {
			continue
		}
		earlier, follows := c.invertResult(r, kept, f.attribute)
		if follows {
			return importObject(kept, earlier), true
		}
		if slices.Contains(f.attribute.references, r.instance.collection.name()) &&
			f.attribute.path == plan.ArgumentOf(f.attribute.path) {
			fallback = importObject(kept, func(*instance) string { return "" })
		}
	}
	return fallback, fallback != ""
}

// invertResult checks that an attribute's new values are computed from a resource's
// result. Its function gives the earlier result that an instance's old value implies, or
// "" if that cannot be worked out.
func (c *collection) invertResult(r keyedResource, kept []*instance, a *attribute) (func(*instance) string, bool) {
	t := c.table()
	before := func(in *instance) string { return t.at(in.sameAddress, a) }
	if r.is(plan.Spread) || r.is(plan.Subnets) {
		return func(in *instance) string {
				if t.at(in, a) != r.After.Result[in.key.Text()] || c.plan.Secrets.In(before(in)) {
					return ""
				}
				return message.Quote(before(in))
			}, every(kept, func(in *instance) bool {
				target := r.After.Result[in.key.Text()]
				return target != "" && strings.Contains(t.at(in, a), target)
			})
	}
	var slots []int64
	var values []string
	for _, in := range c.news {
		slot, _ := strconv.ParseInt(r.After.Result[in.key.Text()], 10, 64)
		slots, values = append(slots, slot), append(values, t.at(in, a))
	}
	l, follows := fitLine(slots, values)
	return func(in *instance) string {
		if slot, ok := l.invert(before(in)); ok {
			return strconv.FormatInt(slot, 10)
		}
		return ""
	}, follows
}

func importObject(instances []*instance, valueOf func(*instance) string) string {
	var entries []string
	for _, in := range instances {
		entries = append(entries, message.Quote(in.key.Text())+" = "+cmp.Or(valueOf(in), "<its value>"))
	}
	return "{ " + strings.Join(entries, ", ") + " }"
}

// reconstructKeys returns the old key of each item of a keyed_count, in order, if the
// collection already had such keys and they differ from the fresh ones.
func (c *collection) reconstructKeys(r keyedResource) (id string, affected bool) {
	if len(c.olds) != len(c.news) || !areAllOf(c.news, r.After) {
		return "", false
	}
	keys := make([]string, len(c.news))
	for i := range keys {
		keys[i] = "<its key>"
	}
	for _, old := range c.olds {
		if _, isNumber := old.key.Position(); !isNumber || !old.originalKey.IsName() {
			return "", false
		}
		in := old.successor()
		if probable := old.probableMatch(); in == nil && probable != nil {
			in = probable.new
		}
		affected = affected || old.verdict() != stays
		if in != nil && in.collection == c {
			if position, ok := in.key.Position(); ok && position < len(keys) {
				keys[position] = message.Quote(old.key.Text())
			}
		}
	}
	return "[" + strings.Join(keys, ", ") + "]", affected
}
