package keys

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys/keystest"
)

func BenchmarkEngine(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		items := keystest.Items(n)
		run := func(name string, work func() error) {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := work(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		elements := items.AsValueSlice()
		keyed, _ := keyAll(elements, strs("name"))
		byName, hashed := keyed.Map(), cty.ObjectVal(attributes{"key": strs(wholeItem), "hash": cty.NumberIntVal(16)})
		levels := []cty.Value{
			cty.ObjectVal(attributes{"as": cty.StringVal("user"), "items": items, "key": strs("name")}),
			cty.ObjectVal(attributes{"as": cty.StringVal("group"), "from": cty.StringVal("user.groups")}),
		}
		run("key", func() error { _, err := keyAll(elements, strs("name")); return err })
		run("hash", func() error { _, err := keyAll(elements, hashed); return err })
		run("expand", func() error { _, err := Expand(levels); return err })
		run("merge", func() error { _, err := Merge([]cty.Value{byName}); return err })
	}
}
