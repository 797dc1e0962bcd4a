package provider_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys/keystest"
	"github.com/keyedtf/terraform-provider-keyed/internal/provider"
)

// BenchmarkCallFunction measures a call from bytes to bytes.
func BenchmarkCallFunction(b *testing.B) {
	for _, name := range []string{"keyed_set", "stable_keys"} {
		for _, n := range []int{1000, 10_000} {
			req := request(b, name, keystest.Items(n), cty.StringVal("name"))
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if resp, err := provider.NewServer("test").CallFunction(b.Context(), req); err != nil || resp.Error != nil {
						b.Fatal(err, resp.Error)
					}
				}
			})
		}
	}
}

// BenchmarkPlanResourceChange measures the first plan of a keyed_slots, from
// bytes to bytes.
func BenchmarkPlanResourceChange(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		names := make([]cty.Value, n)
		for i := range names {
			names[i] = cty.StringVal(fmt.Sprint("key-", i))
		}
		number, numbers := cty.NullVal(cty.Number), cty.NullVal(cty.Map(cty.Number))
		config := cty.ObjectVal(map[string]cty.Value{
			"keys": cty.ListVal(names), "min": number, "max": number, "step": number, "pins": numbers, "slots": numbers,
			"ordered": cty.NullVal(cty.Bool), "reserved": cty.NullVal(cty.List(cty.Number)), "renamed": cty.NullVal(cty.Map(cty.String)),
		})
		req := &tfprotov6.PlanResourceChangeRequest{
			TypeName: "keyed_slots", PriorState: packed(b, cty.NullVal(config.Type()), config.Type()),
			Config: packed(b, config, config.Type()), ProposedNewState: packed(b, config, config.Type()),
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if resp, err := provider.NewServer("test").PlanResourceChange(b.Context(), req); err != nil || len(resp.Diagnostics) > 0 {
					b.Fatal(err, resp.Diagnostics)
				}
			}
		})
	}
}
