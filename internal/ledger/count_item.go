package ledger

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// An item is an element of keyed_count's list, flattened for comparison. A list equals a
// tuple, a map equals an object, 1 equals "1", and null equals absent, so that a change
// of type alone changes no item.
type item struct {
	leaves []leaf
	// unknown holds the paths of the parts that are not known yet.
	unknown []string
	// whole is the item as one text, which is the same for equal items.
	whole string
	// isObject is set if the first step of a path is an attribute's name, which
	// unlike a map's key is never secret.
	isObject bool
}

// A leaf is a string, number or bool at a path. Each step of a path is quoted, so
// one path lies under another exactly when it starts with it.
type leaf struct{ path, text string }

func itemsOf(values []cty.Value) []item {
	items := make([]item, len(values))
	for i, v := range values {
		items[i] = itemOf(v)
	}
	return items
}

func itemOf(v cty.Value) item {
	it := item{isObject: v.Type().IsObjectType()}
	it.add("", v)
	var whole strings.Builder
	for _, l := range it.leaves {
		whole.WriteString(l.path + "=" + strconv.Itoa(len(l.text)) + ":" + l.text)
	}
	it.whole = whole.String()
	return it
}

func (it *item) add(path string, v cty.Value) {
	switch t := v.Type(); {
	case !v.IsKnown() || t.IsSetType() && !v.IsWhollyKnown():
		it.unknown = append(it.unknown, path)
	case v.IsNull():
	case t == cty.String:
		it.leaves = append(it.leaves, leaf{path, v.AsString()})
	case t == cty.Bool:
		it.leaves = append(it.leaves, leaf{path, strconv.FormatBool(v.True())})
	case t == cty.Number:
		it.leaves = append(it.leaves, leaf{path, numberText(v)})
	case t.IsObjectType() || t.IsMapType():
		for name, member := range v.Elements() {
			it.add(path+strconv.Quote(name.AsString()), member)
		}
	default:
		for i, element := range v.AsValueSlice() {
			it.add(path+"["+strconv.Itoa(i)+"]", element)
		}
	}
}

// numberText writes a number with only the digits that survive being stored in the
// state.
func numberText(v cty.Value) string {
	if whole, accuracy := v.AsBigFloat().Int64(); accuracy == 0 {
		return strconv.FormatInt(whole, 10)
	}
	approximate, _ := v.AsBigFloat().Float64()
	return strconv.FormatFloat(approximate, 'g', -1, 64)
}

func (it item) isKnown() bool { return len(it.unknown) == 0 }

func (it item) equals(other item) bool {
	return it.isKnown() && other.isKnown() && it.whole == other.whole
}

// mayEqual reports whether an item could turn out to be an old one.
func (it item) mayEqual(old item) bool {
	return slices.Equal(it.leaves, slices.DeleteFunc(slices.Clone(old.leaves), func(l leaf) bool {
		return slices.ContainsFunc(it.unknown, func(path string) bool { return strings.HasPrefix(l.path, path) })
	}))
}

// attributeOf returns the name of the attribute that a leaf lies in, or "".
func (it item) attributeOf(l leaf) string {
	quoted, _ := strconv.QuotedPrefix(l.path)
	if name, err := strconv.Unquote(quoted); it.isObject && err == nil {
		return name
	}
	return ""
}
