package keys

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/keyedtf/terraform-provider-keyed/internal/limit"
)

func numbered(n int) []cty.Value {
	values := make([]cty.Value, n)
	for i := range values {
		values[i] = cty.StringVal(fmt.Sprintf("n%06d", i))
	}
	return values
}

func TestExpandGrowsLinearly(t *testing.T) {
	size := func(children int) int {
		parent := cty.ObjectVal(attributes{"name": cty.StringVal("p"), "children": cty.ListVal(numbered(children))})
		rows, err := Expand([]cty.Value{
			cty.ObjectVal(attributes{
				"as": cty.StringVal("parent"), "items": cty.TupleVal([]cty.Value{parent}), "key": cty.StringVal("name"),
			}),
			cty.ObjectVal(attributes{"as": cty.StringVal("child"), "from": cty.StringVal("parent.children")}),
		})
		if err != nil || rows.LengthInt() != children {
			t.Fatalf("not %d rows: %v", children, err)
		}
		packed, err := msgpack.Marshal(rows, cty.DynamicPseudoType)
		if err != nil {
			t.Fatal(err)
		}
		return len(packed)
	}
	if small, large := size(1000), size(10_000); large > 10*small {
		t.Errorf("1,000 children take %d bytes, and 10,000 take %d", small, large)
	}
}

func TestLimits(t *testing.T) {
	if _, err := keyAll(numbered(limit.Items), cty.EmptyObjectVal); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	for phrase, items := range map[string][]cty.Value{
		"100,001 items, over the limit of 100,000": numbered(limit.Items + 1),
		"items[0] is a number with more digits":    {cty.MustParseNumberVal("1e1000000")},
		"items[1] is a number with more digits":    {cty.Zero, cty.MustParseNumberVal("1e-1000000")},
	} {
		if _, err := keyAll(items, cty.EmptyObjectVal); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}
