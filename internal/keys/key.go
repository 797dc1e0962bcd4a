package keys

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A source is a value that a key is built from, and where it was found.
type source struct {
	value cty.Value
	item  *item
	route route
	// ownKey marks a map's key, which is not inside the item.
	ownKey bool
}

func (s source) place() string {
	if s.ownKey {
		return "The name of " + s.item.place()
	}
	return s.item.place() + s.route.String()
}

func (s source) child(next step, v cty.Value) source {
	return source{value: v, item: s.item, route: append(slices.Clip(s.route), next)}
}

// assignKey gives the item its key, unless that is unknown or has a problem.
// The siblings serve only to explain problems.
func (k *keyer) assignKey(it *item, siblings []item) {
	if !k.isDataRow(it) {
		return
	}
	sources, complete := k.sources(it, siblings)
	parts := make([]part, len(sources))
	for i, src := range sources {
		var ok bool
		parts[i], ok = k.part(src, false)
		complete = complete && ok
	}
	if !complete || !k.identifies(it, sources, parts) {
		return
	}
	if key, ok := k.format(it, parts); ok && k.accepts(it, key) {
		it.key, it.parts = key, parts
	}
}

// sources finds the values that the item's key is built from, and reports
// whether it found them all.
func (k *keyer) sources(it *item, siblings []item) ([]source, bool) {
	whole := source{value: it.value, item: it}
	switch {
	case len(k.spec.paths) == 0 && it.name != nil:
		return []source{{value: cty.StringVal(*it.name), item: it, ownKey: true}}, true
	case it.value.IsNull() && (len(k.spec.paths) > 0 || !k.fillsNull()):
		k.problems.Add(it.place()+" is null.", `Remove it. In YAML, a "-" with nothing after it is a null item.`)
		return nil, false
	case len(k.spec.paths) == 0:
		return splitIntoParts(whole), true
	}
	sources, complete := make([]source, 0, len(k.spec.paths)), true
	for _, p := range k.spec.paths {
		if len(p.steps) == 0 {
			sources = append(sources, splitIntoParts(whole)...)
		} else if src, ok := k.find(it, p, siblings); ok {
			sources = append(sources, src)
		} else {
			complete = false
		}
	}
	return sources, complete
}

// splitIntoParts makes each element of a tuple one part of the key, in order. A list
// counts as a tuple, so that giving a variable a type changes no key.
func splitIntoParts(whole source) []source {
	v := whole.value
	if !v.IsKnown() || v.IsNull() || !isSequence(v.Type()) {
		return []source{whole}
	}
	sources := make([]source, v.LengthInt())
	for i, element := range v.AsValueSlice() {
		sources[i] = whole.child(step{index: i}, element)
	}
	return sources
}

func (k *keyer) find(it *item, p path, siblings []item) (source, bool) {
	found := p.follow(it.value)
	src := source{value: found.value, item: it, route: found.taken}
	switch {
	case found.blocked():
		k.problems.Add(explainBlocked(src.place(), found))
		return source{}, false
	case found.absent():
		// if_null must not stand in for a damaged header: every key would silently
		// change.
		cause := damagedName(found)
		if cause == "" && k.fillsNull() {
			src.value = cty.NullVal(cty.String)
			return src, true
		}
		if cause == "" {
			cause = explainAbsence(p, found, siblings)
		}
		k.recordAbsence(src.place()+found.rest.String(), cause)
		return source{}, false
	}
	if !found.value.IsKnown() {
		src.route = slices.Concat(found.taken, found.rest)
	}
	return src, true
}

func (k *keyer) fillsNull() bool { return k.spec.ifNull != nil || k.spec.unknown["if_null"] }

// identifies reports whether the parts can identify an item. If they are all empty, or
// one boolean, it adds a problem.
func (k *keyer) identifies(it *item, sources []source, parts []part) bool {
	switch {
	case !slices.ContainsFunc(parts, func(p part) bool { return !p.isEmpty() }):
		places := []string{it.place()}
		if len(sources) > 0 {
			places = placesOf(sources)
		}
		k.problems.Add(
			fmt.Sprintf("%s %s empty, so the key would be too.", message.List(places), message.Plural(len(places), "is", "are")),
			"Fill in a value, or remove the item.")
		return false
	case len(sources) == 1 && sources[0].value.Type() == cty.Bool && !sources[0].value.IsNull():
		k.problems.Add(sources[0].place()+" is a boolean, which cannot be a whole key.",
			`YAML reads no, yes, on, off, n and y as booleans. Quote it in the file: "no".`)
		return false
	}
	return true
}

// accepts checks a finished key against the limit and the pattern.
func (k *keyer) accepts(it *item, key string) bool {
	if !k.spec.textKnown() {
		return true
	}
	if len(key) > limit.KeyBytes {
		k.problems.Add(explainLongKey(it.place(), key))
		return false
	}
	if pattern := k.spec.pattern; pattern != nil && !slices.Equal(pattern.FindStringIndex(key), []int{0, len(key)}) {
		k.problems.Add(
			fmt.Sprintf("%s has the key %s, which does not match the pattern %s.",
				it.place(), message.Quote(key), message.Quote(pattern.String())),
			"Correct the item, or widen the pattern. It must match the whole key.")
		return false
	}
	return true
}

func explainLongKey(place, key string) (fact, remedy string) {
	return fmt.Sprintf("The key of %s is %s bytes long, over the limit of %s.",
			place, message.Number(len(key)), message.Number(limit.KeyBytes)),
		"Build the key from something shorter, or set hash."
}

type placed interface{ place() string }

func placesOf[T placed](things []T) []string {
	places := make([]string, len(things))
	for i, thing := range things {
		places[i] = thing.place()
	}
	return places
}
