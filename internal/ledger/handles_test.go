package ledger

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestHandles(t *testing.T) {
	for name, c := range map[string]struct{ previous, values, want, refusal string }{
		"in list order at first":     {"", "b ? a", "0=b 1=? 2=a", ""},
		"a deletion":                 {"0=a 1=b 2=c", "c a", "0=a 2=c", ""},
		"vacated before lowest free": {"2=a 10=b 9=c", "a x y z", "0=z 10=y 2=a 9=x", ""},
		"an unknown insertion":       {"0=a", "? a b", "0=a 1=? 2=b", ""},
		"unknown beside vacated":     {"0=a 1=b", "a x ?", "0=a 1=? 2=?", ""},
		"cannot tell":                {"0=a 1=b 2=c", "a ?", "", "two steps"},
		"a repeated value":           {"", "a b a", "", "values[0] and values[2] are the same"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Handles(pairs(c.previous)).Next(maybes(c.values))
			if c.refusal != "" {
				wantError(t, err, c.refusal)
			} else if err != nil || written(got) != c.want {
				t.Errorf("got %s, %v", written(got), err)
			}
		})
	}
}

func TestHandlesOverAHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var state Handles
		var applied edit
		for range editsPerHistory {
			e := drawEdit(t, applied)
			values := maybes(strings.Join(e.keys, " "))
			final, err := state.Next(values)
			if err != nil {
				t.Fatal(err)
			}
			next := Handles(texts(final))
			if !slices.Equal(slices.Sorted(maps.Values(next)), slices.Sorted(slices.Values(e.keys))) || next.Validate() != nil {
				t.Fatalf("%v is not one handle each for %v", next, e.keys)
			}
			for handle, value := range state {
				if slices.Contains(e.keys, value) && next[handle] != value {
					t.Fatalf("%s lost the handle %s", value, handle)
				}
			}

			early := hidden(t, values)
			first, err := state.Next(early)
			if undecidable := slices.Contains(early, Maybe{}) && len(values) < len(state); (err != nil) != undecidable {
				t.Fatalf("%v from %v: %v", early, state, err)
			} else if err == nil {
				mustAgree(t, first, final)
			}

			reordered, _ := e.settled(t)
			if again, err := next.Next(maybes(strings.Join(reordered, " "))); err != nil || !maps.Equal(again, final) {
				t.Fatalf("planning again changed %v to %v: %v", final, again, err)
			}
			state, applied = next, e
		}
	})
}
