package ledger

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type numbers = map[string]int64

func TestSlots(t *testing.T) {
	previous := Slots{Held: numbers{"a": 10, "b": 30}, Freed: []int64{20}}
	for name, c := range map[string]struct {
		keys    string
		adjust  func(*SlotsRequest)
		want    numbers
		refusal string
	}{
		"unused before freed": {keys: "d c a b", want: numbers{"a": 10, "b": 30, "d": 40, "c": 20}},
		"reserved is skipped": {"a b c", func(r *SlotsRequest) { r.Reserved = []int64{40} },
			numbers{"a": 10, "b": 30, "c": 20}, ""},
		"a pin between steps": {"a b c", func(r *SlotsRequest) { r.Pins = numbers{"c": 15} },
			numbers{"a": 10, "b": 30, "c": 15}, ""},
		"a pin escapes new bounds": {"a b", func(r *SlotsRequest) {
			r.Min = 20
			r.Pins = numbers{"a": 40}
		}, numbers{"a": 40, "b": 30}, ""},
		"the end of int64": {"c d", func(r *SlotsRequest) {
			r.Min = math.MaxInt64 - 5
			r.Max = math.MaxInt64
		}, nil, `no number for "d"`},
		"full until next time":   {keys: "a c d e", refusal: "Use two applies"},
		"full for good":          {keys: "a b c d e", refusal: "Raise max, or remove keys"},
		"a pin on a held number": {"a b", func(r *SlotsRequest) { r.Pins = numbers{"a": 30} }, nil, `which "b" holds`},
		"a pin on a removed key": {"a c", func(r *SlotsRequest) { r.Pins = numbers{"c": 30} }, nil, "two applies"},
		"two pins on one number": {"a b", func(r *SlotsRequest) { r.Pins = numbers{"a": 40, "b": 40} }, nil,
			`gives "b" the number 40, which "a" holds`},
		"a misspelt pin": {"a b web",
			func(r *SlotsRequest) { r.Pins = numbers{"wep": 40} }, nil, `Did you mean "web"?`},
		"a pin out of range": {"a b", func(r *SlotsRequest) { r.Pins = numbers{"a": 50} }, nil, "above max (40)"},
		"bounds exclude a number": {"a b", func(r *SlotsRequest) { r.Min = 20 }, nil,
			`"a" holds 10, which is below min (20)`},
		"a held number reserved": {"a b", func(r *SlotsRequest) { r.Reserved = []int64{30} }, nil,
			`"b" holds 30, which is in reserved`},
		"no step":        {"a b", func(r *SlotsRequest) { r.Step = 0 }, nil, "step is 0"},
		"a repeated key": {keys: "a b a", refusal: `"a" is at keys[0] and keys[2]`},
	} {
		t.Run(name, func(t *testing.T) {
			req := SlotsRequest{Keys: strings.Fields(c.keys), Min: 10, Max: 40, Step: 10}
			if c.adjust != nil {
				c.adjust(&req)
			}
			got, err := previous.Next(req)
			if c.refusal != "" {
				wantError(t, err, c.refusal)
			} else if err != nil || !maps.Equal(got.Held, c.want) {
				t.Errorf("got %v, %v", got.Held, err)
			}
		})
	}
}

func TestSlotsOverAHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size, step := rapid.Int64Range(1, 16).Draw(t, "size"), rapid.Int64Range(1, 3).Draw(t, "step")
		var state Slots
		var applied edit
		everUsed := set[int64]{}
		for range editsPerHistory {
			e := drawEdit(t, applied)
			req := SlotsRequest{
				Keys: e.keys, Min: -4, Max: -4 + size*step, Step: step, Reserved: []int64{-4 + step}, Renames: e.renames,
			}
			pinned := ""
			if len(e.keys) > 0 && rapid.IntRange(0, 5).Draw(t, "pin") == 5 {
				pinned = e.keys[0]
				req.Pins = numbers{pinned: req.Min + step*rapid.Int64Range(0, size).Draw(t, "number")}
			}
			next, err := state.Next(req)
			if added := len(e.keys) - len(e.newKeys); pinned == "" && (err != nil) != (int64(len(state.Held)+added) > size) {
				t.Fatalf("%d held and %d new in a range of %d: %v", len(state.Held), added, size, err)
			}
			if err != nil {
				continue
			}
			checkSlots(t, state, next, req, e)
			reused := false
			for key, number := range next.Held {
				reused = reused || key != pinned && everUsed[number] && slices.Contains(state.Freed, number)
				everUsed[number] = true
			}
			if reused && int64(len(everUsed)) < size {
				t.Fatalf("%v reuses a number while some are unused", next.Held)
			}
			req.Pins = nil
			req.Keys, req.Renames = e.settled(t)
			if again, err := next.Next(req); err != nil ||
				!maps.Equal(again.Held, next.Held) || !slices.Equal(again.Freed, next.Freed) {
				t.Fatalf("planning again changed %v to %v: %v", next, again, err)
			}
			state, applied = next, e
		}
	})
}

func checkSlots(t *rapid.T, before, after Slots, req SlotsRequest, e edit) {
	if !slices.Equal(sortedKeys(after.Held), slices.Sorted(slices.Values(e.keys))) || after.Validate() != nil {
		t.Fatalf("%v is not one number each for %v", after.Held, e.keys)
	}
	for key, number := range after.Held {
		if pin, pinned := req.Pins[key]; pinned && pin != number ||
			number < req.Min || number > req.Max || number == req.Reserved[0] {
			t.Fatalf("%s may not have %d", key, number)
		}
		for old, oldNumber := range before.Held {
			_, pinned := req.Pins[key]
			if e.newKeys[old] == key && number != oldNumber && !pinned {
				t.Fatalf("%s went from %d to %d", key, oldNumber, number)
			}
			if e.newKeys[old] != key && number == oldNumber {
				t.Fatalf("%s took %d from %s in the same apply", key, number, old)
			}
		}
	}
}
