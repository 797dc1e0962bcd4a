package match

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var cases = flag.Uint64("cases", 3000, "how many changes each generated property tries")

// A migration gives a list real keys, and may edit or split it at the same time.
func TestMigrationsLoseNothing(t *testing.T) {
	t.Parallel()
	var found, needed, wrong int
	for seed := range *cases {
		s := newStack(seed)
		before := s.newList()
		from := pick(s.Rand, byCount, byCount, byIndex)
		to := pick(s.Rand, byName, byName, byID, byWebN, byTeamAndName, byRule)
		after := slices.Clone(before)
		if s.chance(40) {
			after = s.shiftingEdit(after)
		}
		if s.chance(40) {
			after = s.harmlessEdit(after, to != byTeamAndName)
		}
		if s.chance(15) {
			after[s.IntN(len(after))].promoted = true
		}
		old := s.deploy(before, from, nil)
		planned := s.deploy(after, to, &old)
		report, err := analyse(s.plan(old, planned, to), Options{})
		if err != nil {
			t.Fatal(err)
		}
		moved := map[string]string{}
		for _, m := range movesIn(report) {
			moved[m.From.String()] = m.To.String()
		}
		for at, serial := range old.owners {
			wanted := slices.ContainsFunc(after, func(it item) bool {
				return it.serial == serial && (!it.promoted || !strings.HasPrefix(at, "t.route"))
			})
			var fault string
			switch destination, moves := moved[at]; {
			case moves && (planned.owners[destination] != serial || blockOf(destination) != blockOf(at)):
				fault = "moves to " + destination
			case !moves && wanted && planned.owners[at] != serial && report.Settled():
				fault = "is lost, and the verdict is clean"
			}
			if fault != "" {
				if wrong++; wrong <= 5 {
					t.Errorf("seed %d: %s %s\n%v\n%v\n%s", seed, at, fault, old.instances, planned.instances, summarise(report))
				}
			}
			// No block can move an object to or from a key that stays.
			if wanted && s.holdsKey(to, before) && strings.HasPrefix(at, "t.main") && (from == byCount || to != byID) {
				if needed++; moved[at] != "" {
					found++
				}
			}
		}
	}
	t.Logf("%d faults; %s of moves found where an attribute holds the key", wrong, share(found, needed))
	if 100*found < 85*needed {
		t.Error("too few moves were found")
	}
}

func blockOf(at string) string {
	block, _, _ := strings.Cut(at, "[")
	return strings.Replace(block, "admin", "main", 1)
}

func share(part, whole int) string {
	return fmt.Sprintf("%d of %d (%.2f%%)", part, whole, 100*float64(part)/float64(whole))
}

func TestCheckTellsShiftsFromEdits(t *testing.T) {
	t.Parallel()
	var wrong, tried [2]int
	for seed := range *cases {
		s := newStack(seed)
		before, style, shifts := s.newList(), pick(s.Rand, byCount, byCount, byIndex), int(seed%2)
		after := s.harmlessEdit(before, true)
		if shifts == 1 {
			after = s.shiftingEdit(before)
			if i := s.IntN(len(after)); s.chance(40) {
				after[i] = s.edited(after[i], pick(s.Rand, "team", "size"))
			}
		} else if s.chance(40) {
			// Removing the last item and then appending one would be a replacement.
			if again := s.harmlessEdit(after, true); len(after) >= len(before) || len(again) <= len(after) {
				after = again
			}
		}
		old := s.deploy(before, style, nil)
		planned := s.deploy(after, style, &old)
		report, err := analyse(s.plan(old, planned, style), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if tried[shifts]++; (len(report.Findings()) > 0) != (shifts == 1) {
			if wrong[shifts]++; wrong[shifts] <= 4 {
				t.Logf("seed %d: %q, forced by %v\n%v\n%v", seed, summarise(report), s.forces, old.instances, planned.instances)
			}
		}
	}
	t.Logf("false alarms: %s; shifts missed: %s", share(wrong[0], tried[0]), share(wrong[1], tried[1]))
	if 200*wrong[0] >= tried[0] || 200*wrong[1] >= tried[1] {
		t.Error("check is wrong 0.5% of the time or more")
	}
}
