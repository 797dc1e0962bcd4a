// Package keystest makes the items that benchmarks key.
package keystest

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

// Items returns n users with five attributes each, typed as jsondecode would.
func Items(n int) cty.Value {
	items := make([]cty.Value, n)
	for i := range items {
		name := fmt.Sprintf("user-%05d", i)
		items[i] = cty.ObjectVal(map[string]cty.Value{
			"name":  cty.StringVal(name),
			"email": cty.StringVal(name + "@example.test"),
			"size":  cty.NumberIntVal(int64(i % 7)),
			"tags": cty.ObjectVal(map[string]cty.Value{
				"env": cty.StringVal("prod"), "team": cty.StringVal(fmt.Sprint("team-", i%20)),
			}),
			"groups": cty.TupleVal([]cty.Value{cty.StringVal("staff"), cty.StringVal(fmt.Sprint("floor-", i%5))}),
		})
	}
	return cty.TupleVal(items)
}
