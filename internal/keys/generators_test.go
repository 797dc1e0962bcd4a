package keys

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/keyedtf/terraform-provider-keyed/internal/seeded"
)

func TestMain(m *testing.M) {
	seeded.Properties(2000)
	m.Run()
}

type attributes = map[string]cty.Value

// awkwardText draws from few characters, so that texts often run together.
func awkwardText(longest int) *rapid.Generator[string] {
	return rapid.StringOfN(rapid.RuneFrom([]rune("aA/-,%25Cs:1=\u0338é")), 0, longest, -1)
}

func strs(texts ...string) cty.Value {
	values := make([]cty.Value, len(texts))
	for i, s := range texts {
		values[i] = cty.StringVal(s)
	}
	return cty.TupleVal(values)
}

var attributeName = rapid.SampledFrom([]string{"a", "b", "c", "A", "a;b", "*", ""})

// anyValue draws values of every type, with nulls and unknowns.
func anyValue(t *rapid.T, depth int) cty.Value {
	child := rapid.Custom(func(t *rapid.T) cty.Value { return anyValue(t, depth-1) })
	switch rapid.IntRange(0, min(10, 5+5*depth)).Draw(t, "kind") {
	case 0:
		return cty.StringVal(awkwardText(3).Draw(t, "text"))
	case 1:
		return cty.StringVal(rapid.String().Draw(t, "text"))
	case 2:
		return cty.NumberFloatVal(rapid.Float64().Draw(t, "number"))
	case 3:
		return cty.BoolVal(rapid.Bool().Draw(t, "flag"))
	case 4:
		return cty.NullVal(anyType.Draw(t, "type"))
	case 5:
		return cty.UnknownVal(anyType.Draw(t, "type"))
	case 6:
		return cty.TupleVal(rapid.SliceOfN(child, 0, 3).Draw(t, "elements"))
	case 7:
		return cty.SetVal([]cty.Value{child.Draw(t, "element")})
	case 8:
		return cty.MapVal(attributes{attributeName.Draw(t, "name"): child.Draw(t, "element")})
	default:
		return cty.ObjectVal(rapid.MapOfN(attributeName, child, 0, 3).Draw(t, "attributes"))
	}
}

var anyType = rapid.SampledFrom([]cty.Type{
	cty.DynamicPseudoType, cty.String, cty.Number, cty.Bool, cty.List(cty.String), cty.Map(cty.String),
	cty.Object(map[string]cty.Type{"a": cty.String}),
})

// goodItem draws an object that most specs can key.
var goodItem = rapid.Custom(func(t *rapid.T) cty.Value {
	word := rapid.StringMatching(`[a-eA-B/%-]{1,4}`)
	return cty.ObjectVal(attributes{
		"a": cty.StringVal(word.Draw(t, "a")),
		"b": cty.NumberIntVal(rapid.Int64Range(0, 50).Draw(t, "b")),
		"c": strs(rapid.SliceOfN(word, 1, 3).Draw(t, "c")...),
	})
})

var goodSpec = rapid.Custom(func(t *rapid.T) cty.Value {
	options := attributes{
		"key": rapid.SampledFrom([]cty.Value{strs("a"), strs("a", "b"), strs("c", "a"), strs("c[0]", "d")}).Draw(t,
			"key"),
		"separator":    cty.StringVal(rapid.SampledFrom([]string{"/", "-", "::"}).Draw(t, "separator")),
		"escape":       cty.BoolVal(rapid.Bool().Draw(t, "escape")),
		"if_null":      cty.StringVal("none"),
		"case":         cty.StringVal(rapid.SampledFrom([]string{caseUnique, caseLower, caseSensitive}).Draw(t, "case")),
		"on_duplicate": cty.StringVal(rapid.SampledFrom([]string{duplicateError, duplicateMerge}).Draw(t, "on_duplicate")),
	}
	if rapid.Bool().Draw(t, "hash") {
		options["hash"] = cty.NumberIntVal(16)
		if rapid.Bool().Draw(t, "whole") {
			options["key"] = cty.StringVal(wholeItem)
		}
	}
	return cty.ObjectVal(options)
})

// hideSome makes some of the values inside v unknown.
func hideSome(t *rapid.T, v cty.Value) cty.Value {
	switch {
	case rapid.IntRange(0, 15).Draw(t, "hide") == 15:
		return cty.UnknownVal(v.Type())
	case isSequence(v.Type()):
		elements := v.AsValueSlice()
		for i := range elements {
			elements[i] = hideSome(t, elements[i])
		}
		return cty.TupleVal(elements)
	case isRecord(v.Type()):
		members := v.AsValueMap()
		for _, name := range memberNames(v) {
			members[name] = hideSome(t, members[name])
		}
		return cty.ObjectVal(members)
	default:
		return v
	}
}
