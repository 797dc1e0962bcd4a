// Package keys turns items and a spec into instance keys, or into a report of what
// prevents that. It is pure, and works on go-cty values without marks.
//
// The text of a key is a promise: the same item and spec give the same key in every
// release. The cases in testdata/vectors.json test that.
//
// Errors are function.ArgError values, which name the argument at fault. They never
// print a value that is not part of a key.
package keys

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Keyed is a collection whose items each have a checked key.
type Keyed struct {
	spec  Spec
	items []item
	// known is false while any key is unknown.
	known bool
	// ordered is false for a set that holds unknown values: its order depends
	// on what they turn out to be.
	ordered bool
}

// Collection gives every item its key.
func Collection(items cty.Value, spec Spec) (Keyed, error) {
	var problems message.Problems
	k := keyer{spec: spec, problems: &problems}
	keyed, known := k.collection(items, "items")
	k.reportAbsences()
	if err := problems.Err(); err != nil {
		return Keyed{}, function.NewArgError(0, err)
	}
	return Keyed{
		spec:    spec,
		items:   keyed,
		known:   known,
		ordered: !items.Type().IsSetType() || items.IsWhollyKnown(),
	}, nil
}

// Map is the object of key => item.
func (k Keyed) Map() cty.Value {
	return k.object(func(it item) cty.Value { return it.value })
}

// Keys is the list of one key for each item, in the items' order.
func (k Keyed) Keys() cty.Value {
	switch {
	case !k.known || !k.ordered:
		return cty.UnknownVal(cty.List(cty.String))
	case len(k.items) == 0:
		return cty.ListValEmpty(cty.String)
	}
	keys := make([]cty.Value, len(k.items))
	for i, it := range k.items {
		keys[i] = cty.StringVal(it.key)
	}
	return cty.ListVal(keys)
}

// Positions is the map of key => index of the first item with that key.
func (k Keyed) Positions() cty.Value {
	switch {
	case !k.known || !k.ordered:
		return cty.UnknownVal(cty.Map(cty.Number))
	case len(k.items) == 0:
		return cty.MapValEmpty(cty.Number)
	}
	return cty.MapVal(k.entries(func(it item) cty.Value { return cty.NumberIntVal(int64(it.index)) }))
}

func (k Keyed) object(value func(item) cty.Value) cty.Value {
	if !k.known {
		return cty.DynamicVal
	}
	return cty.ObjectVal(k.entries(value))
}

func (k Keyed) entries(value func(item) cty.Value) map[string]cty.Value {
	entries := make(map[string]cty.Value, len(k.items))
	for _, it := range k.items {
		if !it.merged {
			entries[it.key] = value(it)
		}
	}
	return entries
}
