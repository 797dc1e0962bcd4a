package keys

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Projection is Map with each item cut down to what its key is built from and
// the paths in keep, a list that may be null.
func (k Keyed) Projection(keep cty.Value) (cty.Value, error) {
	var problems message.Problems
	given := options{values: map[string]cty.Value{}, problems: &problems}
	if !keep.IsKnown() || !keep.IsNull() && keep.LengthInt() > 0 {
		given.values["keep"] = keep
	}
	kept := given.paths("keep")
	for _, p := range kept {
		refuseUnused("keep", p, k.items, &problems)
	}
	if err := problems.Err(); err != nil || given.unknown["keep"] {
		return cty.DynamicVal, err
	}
	paths := slices.Concat(k.spec.paths, kept)
	return k.object(func(it item) cty.Value {
		if len(k.spec.paths) == 0 && it.name == nil {
			return it.value
		}
		var routes []route
		for _, p := range paths {
			if found := p.follow(it.value); len(found.rest) == 0 || found.value.IsNull() {
				routes = append(routes, found.taken)
			}
		}
		return only(it.value, routes)
	}), nil
}

// refuseUnused reports a path in an option that no item has.
func refuseUnused(option string, p path, items []item, problems *message.Problems) {
	var missed lookup
	for _, it := range items {
		if missed = p.follow(it.value); !missed.absent() && !missed.blocked() {
			return
		}
	}
	if len(items) > 0 {
		problems.Add(
			fmt.Sprintf("%s names %s, which no item has.%s",
				option, message.Quote(p.source), message.DidYouMean(missed.rest[0].name, memberNames(missed.value))),
			"Correct it, or remove it from "+option+".")
	}
}

// only returns v with nothing but what the routes lead to. The elements of a
// list keep their positions, so the unwanted ones become null.
func only(v cty.Value, routes []route) cty.Value {
	if slices.ContainsFunc(routes, func(r route) bool { return len(r) == 0 }) || !v.IsKnown() {
		return v
	}
	below := map[string][]route{}
	for _, r := range routes {
		below[r[0].name] = append(below[r[0].name], r[1:])
	}
	if hasMembers(v) {
		members := make(map[string]cty.Value, len(below))
		for name, rest := range below {
			child, _ := member(v, name)
			members[name] = only(child, rest)
		}
		return cty.ObjectVal(members)
	}
	if len(routes) == 0 {
		return cty.NullVal(cty.String)
	}
	elements := v.AsValueSlice()
	for i, element := range elements {
		elements[i] = cty.NullVal(element.Type())
		if rest, ok := below[fmt.Sprint(i)]; ok {
			elements[i] = only(element, rest)
		}
	}
	return cty.TupleVal(elements)
}

// without returns v with the value at the end of the route removed, if it has one.
func without(v cty.Value, r route) cty.Value {
	if len(r) == 0 {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	child, ok := r[0].follow(v)
	if !ok {
		return v
	}
	if isSequence(v.Type()) {
		elements := v.AsValueSlice()
		elements[r[0].index] = without(child, r[1:])
		return cty.TupleVal(elements)
	}
	members := v.AsValueMap()
	if len(r) == 1 {
		delete(members, r[0].name)
	} else {
		members[r[0].name] = without(child, r[1:])
	}
	return cty.ObjectVal(members)
}
