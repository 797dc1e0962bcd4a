package match

import (
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// addReplaced reports the instances that move, but are replaced all the same.
func (c *collection) addReplaced(o *Outcome) {
	if c.unchanged || c.address.IsModule() {
		return
	}
	for _, old := range c.olds {
		object, in := old.objects[0], old.successor()
		if object.Previous != nil && object.Action == plan.Replace {
			attributes := c.forcedBy(object)
			o.Replaced = append(o.Replaced,
				Replacement{address.Move{From: object.Previous, To: object.Address}, attributes, whyReplaced(object, attributes)})
		} else if in != nil && in.collection == c && in.objects[0] != object && old.verdict() != shifts {
			o.Replaced = append(o.Replaced, c.foreseeReplacement(old, in)...)
		}
	}
	if len(o.Replaced) > 0 {
		o.advise("Give those attributes the values that the objects have now. " +
			"For a value that comes from keyed_slots or keyed_subnets, list its keys in the old order, or pin them.")
	}
}

// forcedBy names the attributes that force an object's replacement.
func (c *collection) forcedBy(object *plan.Object) []string {
	names := []string{}
	for _, path := range object.Forces {
		name := c.plan.Secrets.Path(plan.Value{Path: path})
		for _, v := range slices.Concat(object.Before, object.After) {
			if plan.IsUnder(v.Path, path) && c.plan.Secrets.In(v.Text) {
				name = c.plan.Secrets.Path(v)
			}
		}
		names = append(names, name)
	}
	return slices.Compact(names)
}

func whyReplaced(object *plan.Object, attributes []string) string {
	switch {
	case len(attributes) > 0:
		return message.List(attributes) + message.Plural(len(attributes), " forces", " force") + " replacement"
	case object.Reason == "replace_because_tainted":
		return "it is tainted"
	case object.Reason == "replace_by_request":
		return "-replace asks for it"
	case object.Reason == "replace_by_triggers":
		return "replace_triggered_by asks for it"
	default:
		return "the plan does not say what forces it"
	}
}

// foreseeReplacement predicts that an instance will be replaced once its move is
// written. Only the next plan can say for sure, but some arguments always force
// replacement, and a new address range nearly always does.
func (c *collection) foreseeReplacement(old, in *instance) []Replacement {
	var attributes []string
	for _, f := range c.table().edits(old, in) {
		if f.attribute.forces || f.attribute.followsPosition && numbersIn(f.value).isAddress {
			attributes = append(attributes, c.describe(f))
		}
	}
	if attributes = slices.Compact(attributes); len(attributes) == 0 {
		return nil
	}
	reason := message.List(attributes) + message.Plural(len(attributes), " changes", " change") +
		", which is likely to force replacement"
	return []Replacement{{address.Move{From: old.address(), To: in.address()}, attributes, reason}}
}

// addRenumbered reports instances that keep their keys, but pass a value that
// forces replacement, or an address range, from one to another. That is what
// index(names, each.key) does when the list is edited.
func (c *collection) addRenumbered(o *Outcome) {
	if c.unchanged || len(o.Shifts) > 0 || len(c.olds) == 0 || c.isKeyedByPosition() {
		return
	}
	for _, old := range c.olds {
		in := old.sameAddress
		if in == nil || old.successor() != in || old.originalKey != old.key || !in.does(plan.Update, plan.Replace) {
			continue
		}
		t := c.table()
		for _, f := range t.edits(old, in) {
			list, indexed := f.attribute.list()
			computedRange := numbersIn(f.value).isAddress && indexed && list != "each.value"
			if f.isSetting() || !computedRange && (!f.attribute.forces || !in.does(plan.Replace)) {
				continue
			}
			var reason string
			if from, _ := t.soleHolders(f); from != nil {
				reason = fmt.Sprintf("it takes the %s that %s has now", c.describe(f), from.address())
			} else if _, to := t.soleHolders(feature{f.attribute, t.at(old, f.attribute)}); to != nil {
				reason = fmt.Sprintf("its %s goes to %s", c.describe(f), to.address())
			} else {
				continue
			}
			o.Renumbered = append(o.Renumbered, Fate{Address: old.address(), Reason: reason})
			break
		}
	}
	if len(o.Renumbered) > 0 {
		o.advise("If that value comes from a position in a list, undo the edit, take it from keyed_slots or keyed_subnets, " +
			"and apply. Then edit the list.")
	}
}
