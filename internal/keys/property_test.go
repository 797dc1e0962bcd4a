package keys

import (
	"fmt"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"
)

// keyable draws items and a spec that give keys.
func keyable(t *rapid.T) ([]cty.Value, cty.Value, Keyed) {
	items, spec := rapid.SliceOfN(goodItem, 1, 6).Draw(t, "items"), goodSpec.Draw(t, "spec")
	keyed, err := keyAll(items, spec)
	if err != nil {
		t.Skip("the items clash")
	}
	return items, spec, keyed
}

func TestKeyIgnoresOrderAndNeighbours(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items, spec, _ := keyable(t)
		items = rapid.Permutation(items).Draw(t, "order")[:rapid.IntRange(1, len(items)).Draw(t, "kept")]
		keyed, err := keyAll(items, spec)
		if err != nil {
			t.Fatal(err)
		}
		for i, key := range keyed.Keys().AsValueSlice() {
			if alone, _ := keyAlone(items[i], spec); alone != key.AsString() {
				t.Fatalf("items[%d] is %q alone and %#v among others", i, alone, key)
			}
		}
	})
}

func TestZipmapOfKeysIsTheMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items, _, keyed := keyable(t)
		zipped, err := stdlib.Zipmap(keyed.Keys(), cty.TupleVal(items))
		if err != nil || !zipped.RawEquals(keyed.Map()) {
			t.Fatalf("%#v is not %#v: %v", zipped, keyed.Map(), err)
		}
	})
}

func TestUnknownsNeverChangeAKey(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items, spec, keyed := keyable(t)
		hidden := make([]cty.Value, len(items))
		for i := range items {
			hidden[i] = hideSome(t, items[i])
		}
		partial, err := keyAll(hidden, hideSome(t, spec))
		if err != nil {
			t.Fatalf("unknown values made a good input fail: %v", err)
		}
		if partial.Keys().IsKnown() && !partial.Keys().RawEquals(keyed.Keys()) {
			t.Fatalf("%#v became %#v", partial.Keys(), keyed.Keys())
		}
	})
}

// Each case tries every way to cut one text into parts and list elements, since
// independent draws would almost never run together.
func TestDifferentPartsNeverShareAKey(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		separator := awkwardText(2).Draw(t, "separator")
		options := attributes{"separator": cty.StringVal(separator), "case": cty.StringVal(caseSensitive), "escape": cty.True}
		if rapid.IntRange(0, 3).Draw(t, "hash") == 0 {
			options["escape"], options["hash"] = cty.False, cty.NumberIntVal(16)
		}
		pieces := rapid.SliceOfN(awkwardText(2), 3, 3).Draw(t, "pieces")
		seen := map[string]string{}
		for _, parts := range cuts(pieces, separator) {
			values := make([]cty.Value, len(parts))
			for i, elements := range parts {
				for j := range elements {
					elements[j] = cty.NormalizeString(elements[j])
				}
				slices.Sort(elements)
				values[i] = strs(elements...)
			}
			identity := fmt.Sprintf("%q", parts)
			if key, ok := keyAlone(cty.TupleVal(values), cty.ObjectVal(options)); ok {
				if other, taken := seen[key]; taken && other != identity {
					t.Fatalf("%s and %s are both %q", other, identity, key)
				}
				seen[key] = identity
			}
		}
	})
}

// cuts returns the ways to arrange pieces as parts, each a list of texts.
func cuts(pieces []string, separator string) [][][]string {
	if len(pieces) == 1 {
		return [][][]string{{{pieces[0]}}}
	}
	var all [][][]string
	for _, rest := range cuts(pieces[1:], separator) {
		all = append(all,
			slices.Concat([][]string{{pieces[0]}}, rest),
			slices.Concat([][]string{slices.Concat(pieces[:1], rest[0])}, rest[1:]))
	}
	for _, glue := range []string{"", separator, ",", "%2C"} {
		all = append(all, cuts(slices.Concat([]string{pieces[0] + glue + pieces[1]}, pieces[2:]), separator)...)
	}
	return all
}

func TestNumberTextIsTostring(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := cty.MustParseNumberVal(
			rapid.StringMatching(`-?[0-9]{1,25}(\.[0-9]{1,25})?(e-?[0-9]{1,2})?`).Draw(t, "literal"))
		want, err := convert.Convert(number, cty.String)
		if got, _ := keyAlone(number, cty.EmptyObjectVal); err != nil || got != want.AsString() {
			t.Fatalf("got %q, want %#v: %v", got, want, err)
		}
	})
}

func TestAnyInputGivesAResultOrAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Custom(func(t *rapid.T) cty.Value { return anyValue(t, 3) })
		collection := rapid.OneOf(value, rapid.Map(rapid.SliceOfN(value, 0, 3), cty.TupleVal))
		options := rapid.OneOf(rapid.Just(cty.EmptyObjectVal), goodSpec).Draw(t, "spec").AsValueMap()
		if options == nil {
			options = attributes{}
		}
		if rapid.IntRange(0, 3).Draw(t, "spoil") == 3 {
			options[rapid.SampledFrom(levelOptionNames).Draw(t, "option")] = value.Draw(t, "setting")
		}
		answered := func(v cty.Value, err error) {
			if err == nil && v.IsNull() || err != nil && err.Error() == "" {
				t.Fatalf("no answer: %#v, %v", v, err)
			}
		}
		items := collection.Draw(t, "items")
		if spec, err := ParseSpec(cty.ObjectVal(options)); err == nil {
			keyed, err := Collection(items, spec)
			answered(keyed.Map(), err)
			answered(keyed.Keys(), err)
			answered(keyed.Projection(strs(rapid.SampledFrom([]string{"a", "b[0]", "a.b", "*"}).Draw(t, "keep"))))
		}
		answered(Merge([]cty.Value{items, value.Draw(t, "other")}))
		options["as"], options["items"] = cty.StringVal("x"), items
		from := cty.StringVal(rapid.SampledFrom([]string{"x", "x.a", "x.c", "x[0]", "x.a.b", "x.", "x.*"}).Draw(t, "from"))
		answered(Expand([]cty.Value{cty.ObjectVal(options),
			cty.ObjectVal(attributes{"as": cty.StringVal("y"), "from": from})}))
	})
}
