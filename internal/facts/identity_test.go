package facts_test

import (
	"fmt"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

func TestIdentity(t *testing.T) {
	for _, c := range []struct {
		arguments, paths string
		isName           bool
	}{
		{"name = var.untyped[count.index].name; size = var.untyped[count.index].size", "[[name]]", true},
		// A secret is no key, and nor is an attribute that an item may lack.
		{"name = var.untyped[count.index].token", "[[token]]", false},
		{`name = try(var.untyped[count.index].name, "none")`, "[[name]]", false},
		// What a write-only argument keeps out of the state stays out.
		{"size = var.untyped[count.index].size; data_wo = var.untyped[count.index].data", "[[size]]", false},
	} {
		m := module(t, blocks("u: count = length(var.untyped); "+c.arguments))
		id := m.MemberFor(m.Block("t.u")).Family.Read(facts.Hints{}).Identity
		if paths := fmt.Sprint(id.Paths()); paths != c.paths || id.IsName() != c.isName {
			t.Errorf("%s: got %s, and IsName is %v", c.arguments, paths, id.IsName())
		}
	}
}
