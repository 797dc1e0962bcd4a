package match

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// This file finds damage to objects that keep their addresses, where the cause lies in
// another block.

// An allotment is a value that blocks of one type share out, at one attribute.
type allotment struct {
	typeName string
	place
	value string
}

// allotmentsOf returns a value, and for an address range also each range around it.
func (c *collection) allotmentsOf(f feature) (all []allotment) {
	a := allotment{c.address.Last().Type, f.attribute.place, f.value}
	prefix, err := netip.ParsePrefix(f.value)
	if err != nil {
		return []allotment{a}
	}
	for bits := prefix.Bits(); bits >= 0; bits-- {
		a.value = netip.PrefixFrom(prefix.Addr(), bits).Masked().String()
		all = append(all, a)
	}
	return all
}

// takers finds the instances that newly get a value, by that value or by a range around it.
type takers struct{ exactly, within map[allotment]*instance }

// isAllotted reports whether a value may be computed from its instance's position.
func (f feature) isAllotted() bool {
	list, indexed := f.attribute.list()
	return f.attribute.followsPosition && !f.isSetting() || numbersIn(f.value).isAddress && indexed && list != "each.value"
}

func (s *scope) findTakers() takers {
	found := takers{map[allotment]*instance{}, map[allotment]*instance{}}
	for _, c := range filter(s.collections, func(c *collection) bool { return !c.unchanged }) {
		for _, in := range c.news {
			for _, f := range c.table().rows[in] {
				if len(c.table().olds.holders[f]) > 0 || !f.isAllotted() && len(c.olds) > 0 {
					continue
				}
				all := c.allotmentsOf(f)
				for _, around := range all {
					found.within[around] = in
				}
				found.exactly[all[0]] = in
			}
		}
	}
	return found
}

// of returns an instance whose new value is a value, or overlaps it.
func (t takers) of(all []allotment) *instance {
	for _, around := range all {
		if in := t.exactly[around]; in != nil {
			return in
		}
	}
	return t.within[all[0]]
}

// addPassedOn reports instances whose range or number goes to another block. That is what
// count.index + length(var.zones) does when the other list grows or shrinks.
func (c *collection) addPassedOn(o *Outcome) {
	if c.unchanged || len(o.Shifts)+len(o.Renumbered) > 0 {
		return
	}
	for _, old := range filter(c.olds, func(old *instance) bool {
		return old.sameAddress != nil && old.verdict() == stays
	}) {
		for _, f := range filter(c.table().edits(old, old.sameAddress), feature.isAllotted) {
			had := feature{f.attribute, c.table().at(old, f.attribute)}
			reason := ""
			// Ranges that are resized to fit their number pass on within one block too.
			if to := c.takers().of(c.allotmentsOf(had)); to != nil && to != old.sameAddress &&
				(to.collection == c && prefixLength(f) != prefixLength(had) ||
					to.collection != c && !to.collection.hadAnyOf(c, had)) {
				reason = fmt.Sprintf("its %s changes, and %s takes what it has now", c.describe(f), to.address())
			} else if from := c.formerHolder(f); from != nil {
				reason = fmt.Sprintf("it takes the %s that %s has now", c.describe(f), from.address())
			}
			if reason != "" && len(c.table().olds.holders[had]) == 1 {
				o.Renumbered = append(o.Renumbered, Fate{Address: old.address(), Reason: reason})
				break
			}
		}
	}
	if len(o.Renumbered) > 0 {
		o.advise(
			"Those values are counted on from another list. " +
				"Undo the edit, fix each in place or take it from keyed_subnets or keyed_slots, " +
				"and apply. Then edit the list.")
	}
}

func prefixLength(f feature) int {
	prefix, _ := netip.ParsePrefix(f.value) // Any other value has -1.
	return prefix.Bits()
}

// hadAnyOf reports whether the collection's old values overlapped another's already, so that
// the two do not share one supply.
func (c *collection) hadAnyOf(other *collection, f feature) bool {
	theirs := other.allotmentsOf(f)
	return slices.ContainsFunc(c.olds, func(old *instance) bool {
		return slices.ContainsFunc(c.table().rows[old], func(own feature) bool {
			return own.attribute.place == f.attribute.place &&
				(slices.Contains(theirs, c.allotmentsOf(own)[0]) || slices.Contains(c.allotmentsOf(own), theirs[0]))
		})
	})
}

// formerHolder returns the instance of another block that gives a value up in this plan.
func (c *collection) formerHolder(f feature) *instance {
	for _, other := range c.collections {
		if other == c || other.unchanged || other.address.Last().Type != c.address.Last().Type || len(other.olds) == 0 {
			continue
		}
		t := other.table()
		if i := slices.IndexFunc(t.attributes, func(a *attribute) bool { return a.place == f.attribute.place }); i >= 0 {
			theirs := feature{t.attributes[i], f.value}
			if holders := t.olds.holders[theirs]; len(holders) == 1 && len(t.news.holders[theirs]) == 0 &&
				theirs.isAllotted() && len(c.table().olds.holders[f]) == 0 {
				return holders[0]
			}
		}
	}
	return nil
}

// addLeftovers reports objects that outlived their item, as after a targeted apply, and
// whose key a keyed_count now gives to a new item.
func (c *collection) addLeftovers(o *Outcome) {
	issuers := filter(c.keyedResources, func(r keyedResource) bool {
		return r.is(plan.Count) && r.instance.collection != c && len(r.Before.Result) > 0 && areAllOf(c.news, r.After)
	})
	if len(issuers) == 0 {
		return
	}
	for _, old := range c.olds {
		isNewKey := every(issuers, func(r keyedResource) bool { _, had := r.Before.Result[old.key.Text()]; return !had })
		if isNewKey && old.sameAddress != nil && old.originalKey == old.key && old.does(plan.Keep, plan.Update) {
			o.Hazards = append(o.Hazards,
				Hazard{Leftover, old.address(), "it is left from an item that was deleted, and a new item would take it over"})
		}
	}
	if slices.ContainsFunc(o.Hazards, func(h Hazard) bool { return h.Kind == Leftover }) {
		o.advise("Apply once without the new item, which destroys what is left. Then add it.")
	}
}

// addDeferred reports objects that are replaced only because a data source waits for one of
// this provider's resources to be created.
func (c *collection) addDeferred(o *Outcome) {
	if len(c.waiting()) == 0 || c.address.IsModule() {
		return
	}
	for _, old := range c.olds {
		object := old.objects[0]
		isUnknown := func(path string) bool {
			return slices.ContainsFunc(object.Unknown, func(unknown string) bool {
				return plan.IsUnder(unknown, path) || plan.IsUnder(path, unknown)
			})
		}
		if object.Action != plan.Replace || len(object.Forces) == 0 || !every(object.Forces, isUnknown) {
			continue
		}
		references := c.block.Arguments[plan.ArgumentOf(object.Forces[0])]
		at := slices.IndexFunc(c.waiting(), func(w waiting) bool { return slices.ContainsFunc(references, w.mayBeBehind) })
		if at < 0 {
			continue
		}
		w := c.waiting()[at]
		o.Hazards = append(o.Hazards, Hazard{Deferred, object.Address, fmt.Sprintf(
			"%s is unknown, which forces replacement, because %s has depends_on and waits for the new %s",
			message.List(c.forcedBy(object)), message.Visible(w.Name), w.cause)})
		o.Remedies = slices.Compact(append(o.Remedies, Remedy{
			Advice: "Remove that depends_on for this apply, or first apply only what it waits for, with",
			Flag:   "-target=" + message.ShellQuote(w.target),
		}))
	}
}

// waiting is a data source whose depends_on has no change but new resources of this provider.
type waiting struct {
	plan.DataSource
	cause  address.Address
	target string
}

// mayBeBehind reports whether a reference may lead to the data source. A plan does not show
// what locals and variables hold.
func (w waiting) mayBeBehind(reference string) bool {
	kind, _, _ := strings.Cut(reference, ".")
	return reference == w.Name || kind == "local" ||
		kind == "module" && !strings.HasPrefix(reference, w.target) || kind == "var" && len(w.Module) == 0
}

func (a *analysis) findWaiting() (all []waiting) {
	for _, read := range a.plan.DeferredReads {
		w, onlyKeyed := waiting{DataSource: read}, true
		for _, o := range filter(a.plan.Objects, func(o *plan.Object) bool { return o.Action != plan.Keep }) {
			for _, dependency := range filter(read.DependsOn, func(d string) bool {
				return plan.IsUnder(o.Address.InConfiguration().String(), d)
			}) {
				w.cause, w.target, onlyKeyed = o.Address, dependency, onlyKeyed && o.Memory != nil && o.Action == plan.Create
			}
		}
		if w.cause != nil && onlyKeyed {
			all = append(all, w)
		}
	}
	return all
}
