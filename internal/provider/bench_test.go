package provider_test

import (
	"fmt"
	"testing"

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
