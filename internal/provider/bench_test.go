package provider_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/function"
	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/types"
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

// echoProvider has one function, which the framework serves, and which returns its argument.
type echoProvider struct{ framework.Provider }

func (echoProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return echo{} }}
}

type echo struct{}

func (echo) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "echo"
}

func (echo) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition.Parameters = []function.Parameter{function.DynamicParameter{Name: "items"}}
	resp.Definition.Return = function.DynamicReturn{}
}

func (echo) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var items types.Dynamic
	if resp.Error = req.Arguments.Get(ctx, &items); resp.Error == nil {
		resp.Error = resp.Result.Set(ctx, items)
	}
}

// BenchmarkCallThroughTheFramework measures the least that keyed_set would cost there.
func BenchmarkCallThroughTheFramework(b *testing.B) {
	req := request(b, "echo", keystest.Items(1000))
	b.ReportAllocs()
	for b.Loop() {
		resp, err := providerserver.NewProtocol6(echoProvider{})().CallFunction(b.Context(), req)
		if err != nil || resp.Error != nil {
			b.Fatal(err, resp.Error)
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
			"ordered": cty.NullVal(cty.Bool), "reserved": cty.NullVal(cty.List(cty.Number)),
			"renamed": cty.NullVal(cty.Map(cty.String)),
		})
		req := &tfprotov6.PlanResourceChangeRequest{
			TypeName: "keyed_slots", PriorState: packed(b, cty.NullVal(config.Type()), config.Type()),
			Config: packed(b, config, config.Type()), ProposedNewState: packed(b, config, config.Type()),
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if resp, err := provider.NewServer("test").PlanResourceChange(b.Context(), req); err != nil ||
					len(resp.Diagnostics) > 0 {
					b.Fatal(err, resp.Diagnostics)
				}
			}
		})
	}
}
