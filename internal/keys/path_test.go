package keys

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestParsePath(t *testing.T) {
	for source, want := range map[string]string{
		`name`:           `.name`,
		`meta.id`:        `.meta.id`,
		`tags["a.b/c"]`:  `.tags["a.b/c"]`,
		`["First Name"]`: `["First Name"]`,
		`[0].ports[12]`:  `[0].ports[12]`,
		`First Name`:     `["First Name"]`,
		` name`:          `[" name"]`,
		`a//b`:           `["a//b"]`,
		`a[1.5]`:         `["a[1.5]"]`,
		`a["${b}"]`:      `["a[\"$${b}\"]"]`,
		`*`:              ``,
	} {
		if got := parsePath(source).steps.String(); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

// Any text finds the attribute of that name, and a parsed path printed in a
// message leads to the same place when pasted back.
func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{"name", "meta.id", `tags["a.b/c"]`,
		"[0]", "a b", `a["\u0000`, "a[1e999]", "a[*]", `a["$${"]`, "a\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		source = cty.NormalizeString(strings.ToValidUTF8(source, "?"))
		p := parsePath(source)
		if source == wholeItem {
			return
		}
		if found := p.follow(cty.ObjectVal(attributes{source: cty.True})); !found.value.RawEquals(cty.True) {
			t.Fatalf("%q does not find its own attribute", source)
		}
		printed := strings.TrimPrefix(p.steps.String(), ".")
		if again := parsePath(printed); !slices.Equal(again.steps, p.steps) {
			t.Fatalf("%q prints as %s, which reads as %s", source, printed, again.steps)
		}
	})
}
