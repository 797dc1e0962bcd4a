package provider

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

func TestPanicBecomesAnErrorWithoutItsText(t *testing.T) {
	f := function{run: func([]cty.Value) (cty.Value, error) { panic("hunter2") }}
	if failure := f.call(nil).Error; failure == nil ||
		!strings.Contains(failure.Text, "bug") || strings.Contains(failure.Text, "hunter2") {
		t.Errorf("got %+v", failure)
	}
}

func TestErrorsNameTheirArgument(t *testing.T) {
	one := cty.ObjectVal(map[string]cty.Value{"a": cty.True})
	for _, c := range []struct {
		function  string
		arguments []cty.Value
		atFault   int64
	}{
		{"keyed_set", []cty.Value{cty.True, cty.StringVal("name")}, 0},
		{"keyed_set", []cty.Value{cty.EmptyTupleVal, cty.True}, 1},
		{"expand", []cty.Value{cty.DynamicVal, cty.True, cty.True}, 1},
		{"merge", []cty.Value{one, cty.NullVal(cty.DynamicPseudoType), one}, 2},
	} {
		encoded := make([]*tfprotov6.DynamicValue, len(c.arguments))
		for i, argument := range c.arguments {
			packed, err := encode(argument, cty.DynamicPseudoType)
			if err != nil {
				t.Fatal(err)
			}
			encoded[i] = &tfprotov6.DynamicValue{MsgPack: packed}
		}
		if failure := functions[c.function].call(encoded).Error; failure == nil || *failure.FunctionArgument != c.atFault {
			t.Errorf("%s: got %+v, want argument %d", c.function, failure, c.atFault)
		}
	}
}
