package ledger

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOrderedSlots(t *testing.T) {
	rules := numbers{"allow": 100, "deny": 110}
	for name, c := range map[string]struct {
		held    numbers
		keys    string
		pins    numbers
		max     int64
		want    numbers
		refusal string
	}{
		"the first apply": {keys: "a b c", pins: numbers{"c": 900}, want: numbers{"a": 100, "b": 110, "c": 900}},
		"midway":          {held: rules, keys: "allow new deny", want: numbers{"allow": 100, "new": 105, "deny": 110}},
		"several": {
			held: rules, keys: "allow x y z deny", want: numbers{"allow": 100, "x": 102, "y": 105, "z": 107, "deny": 110},
		},
		"the next step": {held: numbers{"a": 105}, keys: "a b", want: numbers{"a": 105, "b": 110}},
		"no step left": {
			held: rules, keys: "allow deny z", max: 114, want: numbers{"allow": 100, "deny": 110, "z": 112},
		},
		"reversed":         {held: rules, keys: "deny allow", want: numbers{"deny": 110, "allow": 120}},
		"no room in front": {held: rules, keys: "new allow deny", want: numbers{"new": 103, "allow": 106, "deny": 110}},
		"a pin out of order": {
			keys: "a b", pins: numbers{"a": 200, "b": 150}, refusal: `"b", which comes later in keys, the lower number 150`,
		},
		"no room between pins": {keys: "a b c", pins: numbers{"a": 100, "c": 101}, refusal: "no room to number 3 keys"},
		"no room at all":       {held: numbers{"a": 100, "b": 101}, keys: "b a", max: 101, refusal: "no room"},
		"the end of int64": {
			held: numbers{"a": math.MaxInt64 - 1}, keys: "a b", want: numbers{"a": math.MaxInt64 - 1, "b": math.MaxInt64},
		},
	} {
		t.Run(name, func(t *testing.T) {
			req := SlotsRequest{Keys: strings.Fields(c.keys), Min: 100, Max: c.max, Step: 10, Pins: c.pins, Ordered: true}
			if c.max == 0 {
				req.Max = math.MaxInt64
			}
			next, err := Slots{Held: c.held}.Next(req)
			if c.refusal != "" {
				wantError(t, err, c.refusal)
			} else if err != nil || !maps.Equal(next.Held, c.want) {
				t.Errorf("got %v, %v", next.Held, err)
			}
		})
	}
}

// fewestRenumbered tries every choice of keys to leave alone, and gives each other key
// the lowest number that it may have. It returns -1 if no choice works.
func fewestRenumbered(had numbers, taken map[int64]bool, req SlotsRequest) int {
	fewest := -1
	for moved := range uint(1) << len(req.Keys) {
		last, works := req.Min-1, true
		for i, key := range req.Keys {
			number, fixed := req.Pins[key]
			if moves := moved>>i&1 == 1; !fixed && !moves {
				number, fixed = had[key]
			}
			if !fixed {
				for number = last + 1; taken[number]; {
					number++
				}
			}
			last, works = number, works && number > last && number <= req.Max
		}
		if works && (fewest < 0 || bits.OnesCount(moved) < fewest) {
			fewest = bits.OnesCount(moved)
		}
	}
	return fewest
}

func TestOrderedSlotsOverAHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var state Slots
		var applied edit
		req := SlotsRequest{
			Min: 10, Max: int64(rapid.IntRange(14, 60).Draw(t, "max")), Step: 3, Reserved: []int64{12}, Ordered: true,
		}
		for range editsPerHistory / 2 {
			e := drawEdit(t, applied)
			if len(e.keys) > 7 {
				continue
			}
			req.Keys, req.Renames, req.Pins = e.keys, e.renames, numbers{}
			had, taken := numbers{}, map[int64]bool{12: true}
			for key, number := range state.Held {
				if taken[number] = true; e.newKeys[key] != "" {
					had[e.newKeys[key]] = number
				}
			}
			if pin := rapid.Int64Range(10, 2*req.Max).Draw(t, "pin"); len(e.keys) > 0 && pin <= req.Max && !taken[pin] {
				req.Pins[rapid.SampledFrom(e.keys).Draw(t, "pinned")], taken[pin] = pin, true
			}
			next, err := state.Next(req)
			if fewest := fewestRenumbered(had, taken, req); (err != nil) != (fewest < 0) ||
				err == nil && len(next.Renumbered) != fewest {
				t.Fatalf("%v to %v, with %v: renumbered %v (%v), and the fewest is %d",
					state.Held, e.keys, req.Pins, next.Renumbered, err, fewest)
			}
			if err != nil {
				continue
			}
			for i, key := range e.keys {
				number, old := next.Held[key], had[key]
				pin, pinned := req.Pins[key]
				switch {
				case i > 0 && number <= next.Held[e.keys[i-1]], number < req.Min, number > req.Max, pinned && number != pin:
					t.Fatalf("%v is out of order for %v", next.Held, e.keys)
				case !pinned && number != old && (taken[number] || (old != 0) != slices.Contains(next.Renumbered, key)):
					t.Fatalf("%s got %d, after %v", key, number, state.Held)
				}
			}
			state, applied = next, e
		}
	})
}

func TestTheLongestFreedNumberIsReusedFirst(t *testing.T) {
	var state Slots
	for _, keys := range []string{"a b c", "a b", "b", "b d"} {
		state, _ = state.Next(SlotsRequest{Keys: strings.Fields(keys), Max: 2, Step: 1})
	}
	if !maps.Equal(state.Held, numbers{"b": 1, "d": 2}) {
		t.Errorf("got %v", state.Held)
	}
}
