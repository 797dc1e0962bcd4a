package match

import (
	"slices"
	"strconv"
	"strings"
)

// An index finds the old instances, or the new ones, that have certain features.
type index struct {
	table     *table
	instances []*instance
	holders   map[feature][]*instance
	// combinations groups the instances by a set of attributes, and then by their values
	// there.
	combinations map[string]map[string][]*instance
}

const (
	// fewHolders is how many instances are worth comparing one by one.
	fewHolders = 16
	// mostCombinations limits the sets of attributes that are indexed, to keep the work
	// linear. Past it, a lookup gives several instances, which matches nothing.
	mostCombinations = 64
)

func (t *table) newIndex(instances []*instance) *index {
	ix := &index{
		table: t, instances: instances, holders: map[feature][]*instance{}, combinations: map[string]map[string][]*instance{},
	}
	for _, in := range instances {
		for _, f := range t.rows[in] {
			ix.holders[f] = append(ix.holders[f], in)
		}
	}
	return ix
}

// with returns the instances that have all of the features. Past mostCombinations it may
// return others too.
func (ix *index) with(features []feature) []*instance {
	if len(features) == 0 {
		return nil
	}
	rarest := ix.holders[slices.MinFunc(features, func(a, b feature) int {
		return len(ix.holders[a]) - len(ix.holders[b])
	})]
	if len(features) == 1 {
		return rarest
	}
	if len(rarest) <= fewHolders {
		return filter(rarest, func(in *instance) bool { return ix.table.hasAll(in, features) })
	}
	attributes := signature(features, func(f feature) string { return strconv.Itoa(f.attribute.order) })
	if ix.combinations[attributes] == nil {
		if len(ix.combinations) == mostCombinations {
			return rarest
		}
		byValues := map[string][]*instance{}
		for _, in := range ix.instances {
			values := signature(features, func(f feature) string { return ix.table.at(in, f.attribute) })
			byValues[values] = append(byValues[values], in)
		}
		ix.combinations[attributes] = byValues
	}
	return ix.combinations[attributes][signature(features, func(f feature) string { return f.value })]
}

// only returns the instance that has all of the features, if just one has.
func (ix *index) only(features ...feature) *instance {
	if found := ix.with(features); len(found) == 1 {
		return found[0]
	}
	return nil
}

// signature joins a text for each element into a map key.
func signature[T any](elements []T, text func(T) string) string {
	var joined strings.Builder
	for _, element := range elements {
		joined.WriteString(text(element))
		joined.WriteByte(0)
	}
	return joined.String()
}
