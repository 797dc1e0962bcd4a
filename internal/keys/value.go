package keys

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// isRecord reports whether values of the type have named members.
func isRecord(t cty.Type) bool { return t.IsObjectType() || t.IsMapType() }

// isSequence reports whether values of the type have numbered members.
func isSequence(t cty.Type) bool { return t.IsTupleType() || t.IsListType() }

// isGroup reports whether values of the type have members without names.
func isGroup(t cty.Type) bool { return isSequence(t) || t.IsSetType() }

// hasMembers reports whether v is a record whose members can be read.
func hasMembers(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && isRecord(v.Type()) }

// member returns the named member of v, if v is a record that has one.
func member(v cty.Value, name string) (cty.Value, bool) {
	if !hasMembers(v) {
		return cty.NilVal, false
	}
	if v.Type().IsObjectType() {
		if v.Type().HasAttribute(name) {
			return v.GetAttr(name), true
		}
	} else if key := cty.StringVal(name); v.HasIndex(key).True() {
		return v.Index(key), true
	}
	return cty.NilVal, false
}

// memberNames returns the sorted names of a record's members.
func memberNames(v cty.Value) []string {
	if !hasMembers(v) {
		return nil
	}
	return slices.Sorted(maps.Keys(v.AsValueMap()))
}

// text returns v if it is a known string.
func text(v cty.Value) (string, bool) {
	if v.Type() != cty.String || !v.IsKnown() || v.IsNull() {
		return "", false
	}
	return v.AsString(), true
}

// describe says what kind of value v is, without revealing it.
func describe(v cty.Value) string {
	switch t := v.Type(); {
	case v.IsNull():
		return "null"
	case t.IsObjectType():
		return "an object"
	case t.IsMapType():
		return "a map"
	case t.IsSetType():
		return "a set"
	case isSequence(t):
		return "a list"
	case t == cty.Bool:
		return "a boolean"
	default:
		return "a " + t.FriendlyName()
	}
}

// nestsDeeper reports whether the type has more than the given levels.
func nestsDeeper(t cty.Type, levels int) bool {
	switch {
	case t.IsPrimitiveType() || t == cty.DynamicPseudoType:
		return false
	case levels == 0:
		return true
	case t.IsCollectionType():
		return nestsDeeper(t.ElementType(), levels-1)
	case t.IsTupleType():
		return slices.ContainsFunc(t.TupleElementTypes(), func(e cty.Type) bool { return nestsDeeper(e, levels-1) })
	}
	for _, attribute := range t.AttributeTypes() {
		if nestsDeeper(attribute, levels-1) {
			return true
		}
	}
	return false
}

// differ reports whether two values are certain to be unequal, whatever their
// unknown members turn out to be.
func differ(a, b cty.Value) bool {
	switch {
	case !a.IsKnown() || !b.IsKnown():
		return false
	case a.IsNull() || b.IsNull():
		return a.IsNull() != b.IsNull()
	case a.IsWhollyKnown() && b.IsWhollyKnown():
		return a.Equals(b).False()
	case isRecord(a.Type()) && isRecord(b.Type()):
		return !maps.EqualFunc(a.AsValueMap(), b.AsValueMap(), mayEqual)
	case isSequence(a.Type()) && isSequence(b.Type()):
		return !slices.EqualFunc(a.AsValueSlice(), b.AsValueSlice(), mayEqual)
	default:
		return !a.Type().IsSetType() || !b.Type().IsSetType()
	}
}

func mayEqual(a, b cty.Value) bool { return !differ(a, b) }
