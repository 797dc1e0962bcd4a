package ledger

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSpread(t *testing.T) {
	const unbounded = math.MaxInt64
	for name, c := range map[string]struct {
		previous, keys, targets string
		capacity                int64
		pins                    map[string]Maybe
		want, refusal           string
	}{
		"first as element does":   {"", "c a b", "x y", unbounded, nil, "a=y b=x c=x", ""},
		"the emptiest":            {"a=x b=x c=y", "a b c d", "x y", unbounded, nil, "a=x b=x c=y d=y", ""},
		"a removed target":        {"a=x b=y c=z", "a b c", "x z", unbounded, nil, "a=x b=x c=z", ""},
		"pins go first":           {"", "a b", "x y", 1, map[string]Maybe{"b": Known("x")}, "a=y b=x", ""},
		"a pin moves a key":       {"a=x", "a", "x y", 1, map[string]Maybe{"a": Known("y")}, "a=y", ""},
		"an unknown target":       {"a=x", "a b", "x ?", 1, nil, "a=x b=?", ""},
		"an unknown pin":          {"a=x b=y", "a b", "x y", 2, map[string]Maybe{"b": {}}, "a=x b=?", ""},
		"no targets":              {"", "a", "", unbounded, nil, "", "targets is empty"},
		"no room, though unknown": {"", "a b c", "? ?", 1, nil, "", `no room for "c"`},
		"a pool is not reused":    {"a=x", "b", "x", 1, nil, "", "Use two applies"},
		"capacity lowered":        {"a=x b=x", "a b", "x y", 1, nil, "", "targets[0] holds 2 keys"},
		"a pin on a full target": {"a=x", "a b", "x y", 1, map[string]Maybe{"b": Known("x")}, "",
			"targets[0], which has no room"},
		"a pin on no target": {"", "a", "x", 1, map[string]Maybe{"a": Known("y")}, "",
			`pins["a"] is not one of the targets`},
		"a repeated target": {"", "a", "x y x", 1, nil, "", "targets[0] and targets[2] are the same"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Spread(pairs(c.previous)).Next(SpreadRequest{
				Keys: strings.Fields(c.keys), Targets: maybes(c.targets), Capacity: c.capacity, Pins: c.pins,
			})
			if c.refusal != "" {
				wantError(t, err, c.refusal)
			} else if err != nil || written(got.Assignments) != c.want {
				t.Errorf("got %s, %v", written(got.Assignments), err)
			}
		})
	}
}

func TestSpreadOverTargetsOfUnknownNumber(t *testing.T) {
	req := SpreadRequest{Keys: []string{"a"}, TargetsUnknown: true, Capacity: 1}
	if got, err := (Spread{}).Next(req); err != nil || written(got.Assignments) != "a=?" {
		t.Errorf("got %s, %v", written(got.Assignments), err)
	}
	_, err := Spread{"a": "x"}.Next(req)
	wantError(t, err, "every key might move")
}

func TestSpreadOverAHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity := rapid.Int64Range(1, 5).Draw(t, "capacity")
		var state Spread
		var applied edit
		for range editsPerHistory {
			e := drawEdit(t, applied)
			targets := rapid.SliceOfNDistinct(rapid.StringMatching(`[v-z]`), 3, 5, rapid.ID).Draw(t, "targets")
			req := SpreadRequest{
				Keys: e.keys, Targets: maybes(strings.Join(targets, " ")), Capacity: capacity, Renames: e.renames,
			}
			plan, err := state.Next(req)
			// occupants counts the keys on the targets at any point of the apply.
			occupants := int64(len(e.keys))
			for key, target := range state {
				if _, stays := e.newKeys[key]; !stays && slices.Contains(targets, target) {
					occupants++
				}
			}
			if (err != nil) != (occupants > capacity*int64(len(targets))) {
				t.Fatalf("%d keys on %d targets of %d: %v", occupants, len(targets), capacity, err)
			}
			if err != nil {
				continue
			}
			next := Spread(texts(plan.Assignments))
			checkSpread(t, state, next, e, targets, capacity)

			early := req
			early.Targets = hidden(t, req.Targets)
			first, err := state.Next(early)
			if err != nil {
				t.Fatal(err)
			}
			mustAgree(t, first.Assignments, plan.Assignments)

			req.Keys, req.Renames = e.settled(t)
			if again, err := next.Next(req); err != nil ||
				!maps.Equal(again.Assignments, plan.Assignments) || len(again.Displaced) > 0 {
				t.Fatalf("planning again changed %v to %v: %v", next, again, err)
			}
			state, applied = next, e
		}
	})
}

func checkSpread(t *rapid.T, before, after Spread, e edit, targets []string, capacity int64) {
	load := map[string]int64{}
	for _, key := range e.keys {
		if !slices.Contains(targets, after[key]) {
			t.Fatalf("%s was left out of %v", key, after)
		}
		load[after[key]]++
	}
	for key, target := range before {
		if newKey, stays := e.newKeys[key]; !stays {
			load[target]++
		} else if slices.Contains(targets, target) && after[newKey] != target {
			t.Fatalf("%s moved from %s to %s", key, target, after[newKey])
		}
	}
	if len(after) != len(e.keys) ||
		slices.ContainsFunc(targets, func(target string) bool { return load[target] > capacity }) {
		t.Fatalf("%v after %v does not fit capacity %d", after, before, capacity)
	}
}
