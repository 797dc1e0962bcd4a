package provider

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys/keystest"
)

func TestConversionAgreesWithGoCty(t *testing.T) {
	odd := map[string]cty.Value{
		"": cty.EmptyObjectVal, `"<\]>`: cty.EmptyTupleVal,
		"é\n": cty.NullVal(cty.DynamicPseudoType), "unknown": cty.DynamicVal,
		"typed": cty.UnknownVal(cty.List(cty.String)),
		"set":   cty.SetVal(keystest.Items(2).AsValueSlice()), "long": keystest.Items(50),
	}
	for i := range 200 {
		odd[fmt.Sprint("member", i)] = cty.MustParseNumberVal(fmt.Sprint(i, ".1"))
	}
	values := []cty.Value{cty.ObjectVal(odd), cty.ListVal([]cty.Value{cty.ObjectVal(odd)})}
	for _, name := range slices.Sorted(maps.Keys(odd)) {
		values = append(values, odd[name])
	}
	// A long tuple in which members sometimes have the type of the one before.
	values = append(values, cty.TupleVal(slices.Concat(values, keystest.Items(3).AsValueSlice(), values)))
	for _, v := range values {
		want, err := ctymsgpack.Marshal(v, cty.DynamicPseudoType)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := decode(want, cty.DynamicPseudoType); err != nil || !got.RawEquals(v) {
			t.Errorf("%#v was decoded as %#v: %v", v, got, err)
		}
		if got, err := encode(v, cty.DynamicPseudoType); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%#v was encoded as\n%q, not\n%q: %v", v, got, want, err)
		}
	}
}

func TestAStoredTypeMayHaveAnySpacing(t *testing.T) {
	want := keystest.Items(50).Type()
	compact, err := want.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	for _, comma := range []string{",", ", ", " ,\r\n\t"} {
		if got, err := readStoredType(bytes.ReplaceAll(compact, []byte(","), []byte(comma))); err != nil ||
			!got.Equals(want) {
			t.Errorf("with %q for a comma, got %#v: %v", comma, got, err)
		}
	}
}
