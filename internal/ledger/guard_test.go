package ledger

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestGuard(t *testing.T) {
	applied := Guard{Keys: strings.Fields("db web api"), Protect: []string{"db"}}
	for name, c := range map[string]struct {
		keys, protect, exempt, renamed string
		refusals                       []string
	}{
		"an ordinary removal":       {keys: "db web", protect: "db"},
		"a protected key":           {keys: "web api", protect: "db", refusals: []string{`the protected key "db"`}},
		"with its protection":       {keys: "web api", refusals: []string{`the protected key "db"`}},
		"protection added too late": {keys: "db web", protect: "db api", refusals: []string{`the protected key "api"`}},
		"on purpose":                {keys: "web api", protect: "db", exempt: "db"},
		"a rename":                  {keys: "main web api", protect: "main", renamed: "db=main"},
		"protection left behind": {
			keys: "main web api", protect: "db", renamed: "db=main", refusals: []string{`protect names "db"`},
		},
		"a misspelt protection": {keys: "db web api", protect: "wep", refusals: []string{`Did you mean "web"?`}},
		"every rule at once":    {refusals: []string{"3 problems", "keys is empty", "max_removals is 2"}},
		"everything on purpose": {exempt: "db web api"},
	} {
		t.Run(name, func(t *testing.T) {
			next := Guard{
				Keys: strings.Fields(c.keys), Protect: strings.Fields(c.protect),
				AllowRemoval: strings.Fields(c.exempt), MaxRemovals: 2,
			}
			wantError(t, applied.Check(next, Renames{Now: pairs(c.renamed)}), c.refusals...)
		})
	}
}

func TestGuardOverAHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var state Guard
		var applied edit
		for range editsPerHistory {
			e := drawEdit(t, applied)
			next := Guard{
				Keys:         e.keys,
				Protect:      e.keys[:min(len(e.keys), rapid.IntRange(0, 2).Draw(t, "protected"))],
				MaxRemovals:  rapid.SampledFrom([]int64{0, 1, 2, math.MaxInt64}).Draw(t, "max_removals"),
				AllowEmpty:   rapid.Bool().Draw(t, "allow_empty"),
				AllowRemoval: rapid.SliceOfN(rapid.StringMatching(`[a-l]`), 0, 3).Draw(t, "allow_removal"),
			}
			forbidden, removals := false, int64(0)
			for _, key := range state.Keys {
				if _, stays := e.newKeys[key]; !stays && !slices.Contains(next.AllowRemoval, key) {
					removals++
					forbidden = forbidden || slices.Contains(state.Protect, key) ||
						removals > next.MaxRemovals || len(e.keys) == 0 && !next.AllowEmpty
				}
			}
			if err := state.Check(next, e.renames); (err != nil) != forbidden {
				t.Fatalf("%+v to %+v: %v", state, next, err)
			}
			if !forbidden {
				state, applied = next, e
				if _, renames := e.settled(t); state.Check(state, renames) != nil {
					t.Fatalf("planning %+v again fails", state)
				}
			}
		}
	})
}
