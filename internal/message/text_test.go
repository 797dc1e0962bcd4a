package message

import (
	"strings"
	"testing"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/keyedtf/terraform-provider-keyed/internal/seeded"
)

func TestMain(m *testing.M) {
	seeded.Properties(5000)
	m.Run()
}

func TestQuoteParsesBackAndHidesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("$%{}~\"\\\n\x1ba\u3164")))).Draw(t, "text")
		quoted := Quote(s)
		expression, diags := hclsyntax.ParseExpression([]byte(quoted), "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatalf("%s: %v", quoted, diags)
		}
		if v, diags := expression.Value(nil); diags.HasErrors() || !v.RawEquals(cty.StringVal(s)) {
			t.Fatalf("%s reads as %#v: %v", quoted, v, diags)
		}
		if strings.ContainsFunc(quoted, func(r rune) bool { return !unicode.IsPrint(r) || r == '\u3164' }) {
			t.Fatalf("%q has a hidden character", quoted)
		}
	})
}

func TestWording(t *testing.T) {
	for got, want := range map[string]string{
		List([]string{"a"}):                          "a",
		List([]string{"a", "b", "c"}):                "a, b and c",
		ListUpTo([]string{"a", "b", "c"}, 2):         "a, b and 1 more",
		Count(1, "key"):                              "1 key",
		Count(1234567, "key"):                        "1,234,567 keys",
		DidYouMean("nmae", []string{"team", "name"}): ` Did you mean "name"?`,
		DidYouMean("id", []string{"az"}):             "",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
