package keys

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// An item is one element of a collection.
type item struct {
	value cty.Value
	// collection is how messages name the collection that holds the item, such as
	// "items".
	collection string
	index      int
	// name is the item's own key, if its collection is a map or an object.
	name *string

	// key and parts are empty when the key is unknown or was refused.
	key   string
	parts []part
	// merged marks a repeat of an earlier item that shares its entry.
	merged bool
}

func (it item) place() string {
	if it.name != nil {
		return it.collection + "[" + message.Quote(*it.name) + "]"
	}
	return fmt.Sprintf("%s[%d]", it.collection, it.index)
}

// A keyer applies one spec to one or more collections.
type keyer struct {
	spec     Spec
	problems *message.Problems
	absences []absence
}

// collection keys the items of v, which is at the given place, and reports
// whether every key is known.
func (k *keyer) collection(v cty.Value, place string) ([]item, bool) {
	if !v.IsKnown() {
		return nil, false
	}
	items := k.elements(v, place)
	if k.spec.unknown["key"] || k.lacksKey(items) {
		return items, false
	}
	known := len(k.spec.unknown) == 0
	for i := range items {
		if it := &items[i]; k.fitsDepth(*it) {
			k.assignKey(it, items)
		}
		known = known && items[i].key != ""
	}
	k.resolveClashes(items)
	return items, known
}

func (k *keyer) elements(v cty.Value, place string) []item {
	switch t := v.Type(); {
	case v.IsNull():
		k.problems.Add(place+" is null.", "Pass [] if there really are no items.")
		return nil
	case t == cty.String:
		k.problems.Add(place+" is a string, not a collection.",
			"Put it in a list, or if it is the text of a file, decode it with csvdecode, yamldecode or jsondecode.")
		return nil
	case !isGroup(t) && !isRecord(t):
		k.problems.Add(fmt.Sprintf("%s is %s, not a collection.", place, describe(v)), "Pass a list, a set or a map.")
		return nil
	case v.LengthInt() > limit.Items:
		k.problems.Add(
			fmt.Sprintf("%s has %s items, over the limit of %s.",
				place, message.Number(v.LengthInt()), message.Number(limit.Items)),
			"Split the collection.")
		return nil
	}
	items := make([]item, 0, v.LengthInt())
	for key, element := range v.Elements() {
		it := item{value: element, collection: place, index: len(items)}
		if isRecord(v.Type()) {
			it.name = new(key.AsString())
		}
		items = append(items, it)
	}
	return items
}

func (k *keyer) fitsDepth(it item) bool {
	if nestsDeeper(it.value.Type(), limit.Depth) {
		k.problems.Add(
			fmt.Sprintf("%s is nested more than %d levels deep, which is the limit.", it.place(), limit.Depth),
			"Pass a flatter item, and look the rest up by key.")
		return false
	}
	return true
}

// lacksKey reports, once, objects that the spec gives no way to identify.
func (k *keyer) lacksKey(items []item) bool {
	if len(k.spec.paths) > 0 {
		return false
	}
	for _, it := range items {
		if it.name == nil && hasMembers(it.value) {
			k.problems.Add(
				fmt.Sprintf("%s is %s, and no key says which of its attributes identify it.", it.place(), describe(it.value)),
				suggestKey(items))
			return true
		}
	}
	return false
}
