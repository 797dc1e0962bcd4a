package keys

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// attributesPaired bounds the search for two attributes that are unique
// together.
const attributesPaired = 12

// secretName matches attributes that must not be proposed as keys, which show
// in every plan.
var secretName = regexp.MustCompile(`(?i)passw|passphrase|pwd|secret|token|credential|(private|api|access)[ _-]?key`)

// suggestKey proposes the attributes that would identify the items.
func suggestKey(items []item) string {
	const later = " Choose what never changes in an item's life."
	var names []string
	if i := slices.IndexFunc(items, func(it item) bool { return hasMembers(it.value) }); i >= 0 {
		names = slices.DeleteFunc(memberNames(items[i].value), secretName.MatchString)
	}
	if unique := uniqueAttributes(items, names); len(unique) > 0 {
		return fmt.Sprintf("Give a key. %s would be unique here.%s",
			message.Alternatives(message.QuoteAll(unique[:min(len(unique), 5)])), later)
	}
	names = names[:min(len(names), attributesPaired)]
	for i, first := range names {
		for _, second := range names[i+1:] {
			if areUnique(items, first, second) {
				return fmt.Sprintf("Give a key. No one attribute is unique here, but %s would be.%s",
					quotedList([]string{first, second}), later)
			}
		}
	}
	return `Give a key: an attribute such as "name", or a list of attributes that are unique together.` + later
}

// uniqueAttributes returns those of the names that alone tell the items apart.
func uniqueAttributes(items []item, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return secretName.MatchString(name) || !areUnique(items, name)
	})
}

func areUnique(items []item, names ...string) bool {
	seen := make(map[string]bool, len(items))
	for _, it := range items {
		var parts []part
		for _, name := range names {
			v, ok := member(it.value, name)
			if !ok || !v.IsKnown() || v.IsNull() || limit.IsTooLongNumber(v) || v.Type() == cty.Bool && len(names) == 1 {
				return false
			}
			converted, err := convert.Convert(v, cty.String)
			if err != nil {
				return false
			}
			parts = append(parts, part{text: foldCase(converted.AsString())})
		}
		identity := encode(parts)
		if seen[identity] {
			return false
		}
		seen[identity] = true
	}
	return true
}

// differingAttributes returns the sorted names of the attributes in which some
// item certainly differs from the first.
func differingAttributes(items []item) []string {
	differing := map[string]bool{}
	first := items[0].value
	for _, it := range items[1:] {
		for _, name := range slices.Concat(memberNames(first), memberNames(it.value)) {
			a, inFirst := member(first, name)
			b, inOther := member(it.value, name)
			if !inFirst || !inOther || differ(a, b) {
				differing[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(differing))
}

func quotedList(texts []string) string {
	return "[" + strings.Join(message.QuoteAll(texts), ", ") + "]"
}
