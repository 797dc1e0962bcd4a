package ledger

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Slots is a number for each key.
type Slots struct {
	Held map[string]int64
	// Freed holds the numbers that were held once and are not now, the oldest first.
	Freed []int64
	// Renumbered lists the keys that Next gave another number, to keep them in order.
	Renumbered []string
}

// SlotsRequest is what is wanted of Slots.
type SlotsRequest struct {
	Keys []string
	// Max is math.MaxInt64 for no bound.
	Min, Max, Step int64
	Reserved       []int64
	Pins           map[string]int64
	Renames        Renames
	Ordered        bool
}

// Validate reports slots that no plan could have made.
func (s Slots) Validate() error {
	var problems message.Problems
	holders := make(map[int64]string, len(s.Held))
	for _, key := range sortedKeys(s.Held) {
		number := s.Held[key]
		if other, taken := holders[number]; taken {
			problems.Add(fmt.Sprintf("%s and %s both hold %d.", message.Quote(other), message.Quote(key), number),
				"Each key needs its own number.")
		}
		holders[number] = key
	}
	return problems.Err()
}

// Next gives every wanted key a number, and keeps the numbers that are held.
func (s Slots) Next(req SlotsRequest) (Slots, error) {
	var problems message.Problems
	wanted := checkKeys(req.Keys, &problems)
	checkNamed("pins", sortedKeys(req.Pins), req.Keys, wanted, &problems)
	if req.Step < 1 {
		problems.Add(fmt.Sprintf("step is %d.", req.Step), "Make it 1 or more.")
	}
	if req.Max < req.Min {
		problems.Add(fmt.Sprintf("max (%d) is below min (%d).", req.Max, req.Min), "Correct one of them.")
	}
	newKeys := successors(s.Held, wanted, req.Renames, &problems)
	if err := problems.Err(); err != nil {
		return Slots{}, err
	}

	// inUse is every number that something holds at some point of the apply.
	held, inUse := make(map[string]int64, len(req.Keys)), make(map[int64]string, len(req.Keys))
	for key, number := range s.Held {
		inUse[number] = key
		if newKey, ok := newKeys[key]; ok {
			held[newKey], inUse[number] = number, newKey
		}
	}
	req.pin(held, inUse, &problems)
	req.checkBounds(held, &problems)
	if err := problems.Err(); err != nil {
		return Slots{}, err
	}

	next := Slots{Held: held}
	if req.Ordered {
		var err error
		if next.Renumbered, err = req.order(held, inUse, len(s.Held) == 0); err != nil {
			return Slots{}, err
		}
	}
	waiting := slices.DeleteFunc(slices.Clone(req.Keys), func(key string) bool { _, ok := held[key]; return ok })
	for number := range req.available(inUse, s.Freed) {
		if len(waiting) == 0 {
			break
		}
		held[waiting[0]], waiting = number, waiting[1:]
	}
	listed := setOf(slices.Collect(maps.Values(held)))
	for _, number := range slices.Concat(s.Freed, slices.Sorted(maps.Values(s.Held))) {
		if !listed[number] {
			next.Freed, listed[number] = append(next.Freed, number), true
		}
	}
	if len(waiting) > 0 {
		return Slots{}, req.explainFull(waiting, next.Freed)
	}
	return next, nil
}

func (req SlotsRequest) pin(held map[string]int64, inUse map[int64]string, problems *message.Problems) {
	for _, key := range sortedKeys(req.Pins) {
		number := req.Pins[key]
		holder, taken := inUse[number]
		if !taken || holder == key {
			held[key], inUse[number] = number, key
			continue
		}
		fact := fmt.Sprintf("pins gives %s the number %d, which %s holds.", message.Quote(key), number, message.Quote(holder))
		_, stays := held[holder]
		if pinned, ok := req.Pins[holder]; !stays || ok && pinned != number {
			problems.Add(fact, "A number is not reused in the apply that frees it. Use two applies: free it, then pin it.")
		} else {
			problems.Add(fact, "Pin another number, or first pin that key elsewhere and apply.")
		}
	}
}

func (req SlotsRequest) checkBounds(held map[string]int64, problems *message.Problems) {
	reserved := setOf(req.Reserved)
	for _, key := range req.Keys {
		number, ok := held[key]
		var reason string
		switch {
		case !ok:
			continue
		case number < req.Min:
			reason = fmt.Sprintf("below min (%d)", req.Min)
		case number > req.Max:
			reason = fmt.Sprintf("above max (%d)", req.Max)
		case reserved[number]:
			reason = "in reserved"
		default:
			continue
		}
		if _, pinned := req.Pins[key]; pinned {
			problems.Add(fmt.Sprintf("pins gives %s the number %d, which is %s.", message.Quote(key), number, reason),
				"Allow that number, or pin another.")
		} else {
			problems.Add(fmt.Sprintf("%s holds %d, which is %s.", message.Quote(key), number, reason),
				"Allow that number, or renumber the key on purpose with pins.")
		}
	}
}

// available yields the numbers that were never used, and then those freed by earlier
// applies, oldest first. After a failed destroy an object may still have a freed number,
// which is least likely for the oldest.
func (req SlotsRequest) available(inUse map[int64]string, freed []int64) iter.Seq[int64] {
	reserved, used := setOf(req.Reserved), setOf(freed)
	free := func(number int64) bool { _, taken := inUse[number]; return !taken && !reserved[number] }
	return func(yield func(int64) bool) {
		for number := req.Min; number <= req.Max; number += req.Step {
			if free(number) && !used[number] && !yield(number) {
				return
			}
			if number > math.MaxInt64-req.Step {
				break
			}
		}
		for _, number := range freed {
			if req.offers(number) && free(number) && used[number] && !yield(number) {
				return
			}
			delete(used, number)
		}
	}
}

// offers reports whether counting from min by step reaches the number.
func (req SlotsRequest) offers(number int64) bool {
	return req.Min <= number && number <= req.Max && uint64(number-req.Min)%uint64(req.Step) == 0
}

func (req SlotsRequest) explainFull(waiting []string, freed []int64) error {
	fact := fmt.Sprintf("The range %d to %d is full: there is no number for %s.", req.Min, req.Max, quoted(waiting))
	reserved := setOf(req.Reserved)
	later := slices.DeleteFunc(freed, func(number int64) bool { return !req.offers(number) || reserved[number] })
	if len(later) >= len(waiting) {
		return message.Error(fact,
			"A number is not reused in the apply that frees it, because the object that has it may still exist. "+
				"Use two applies: first remove the old keys, then add the new ones. Or raise max.")
	}
	return message.Error(fact, "Raise max, or remove keys and apply before adding these.")
}
