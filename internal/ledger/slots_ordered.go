package ledger

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// An ordering gives keys numbers that ascend in list order.
//
// It keeps as many of the numbers as it can, and fits the other keys into the gaps
// between those. No key gets a number that another held when the plan began.
type ordering struct {
	SlotsRequest
	// held has the number that each key has now, or is pinned to.
	held map[string]int64
	// blocked has, in order, the numbers from Min to Max that cannot be handed out.
	blocked []int64
}

// order changes held so that the numbers ascend, and returns the keys whose numbers it
// changed.
func (req SlotsRequest) order(
	held map[string]int64, inUse map[int64]string, isFirst bool,
) (renumbered []string, _ error) {
	o := ordering{SlotsRequest: req, held: held}
	o.blocked = slices.DeleteFunc(slices.AppendSeq(slices.Clone(req.Reserved), maps.Keys(inUse)), func(n int64) bool {
		return n < req.Min || n > req.Max
	})
	slices.Sort(o.blocked)
	o.blocked = slices.Compact(o.blocked)
	kept, fits := o.mostToKeep()
	if err := o.explain(kept, fits); err != nil {
		return nil, err
	}
	start, from := 0, req.Min
	for _, end := range append(kept, len(req.Keys)) {
		to, isLast := req.Max, end == len(req.Keys)
		if !isLast {
			to = held[req.Keys[end]] - 1
		}
		for i, number := range o.fill(from, to, end-start, isLast || isFirst) {
			if _, had := held[req.Keys[start+i]]; had {
				renumbered = append(renumbered, req.Keys[start+i])
			}
			held[req.Keys[start+i]] = number
		}
		start, from = end+1, to+2
	}
	return renumbered, nil
}

// roomBelow returns how many free numbers lie below each blocked one, and how many there
// are in all. To avoid overflow, a gap counts as no larger than the number of keys.
func (o ordering) roomBelow() (below map[int64]int, total int) {
	below = make(map[int64]int, len(o.blocked))
	capped := func(count uint64) int { return int(min(count, uint64(len(o.Keys)))) }
	if len(o.blocked) == 0 {
		return below, capped(uint64(o.Max-o.Min)) + 1
	}
	for i, number := range o.blocked {
		if i == 0 {
			total = capped(uint64(number - o.Min))
		} else {
			total += capped(uint64(number-o.blocked[i-1]) - 1)
		}
		below[number] = total
	}
	return below, total + capped(uint64(o.Max-o.blocked[len(o.blocked)-1]))
}

// A chain is a sequence of keys that can all keep their numbers. worth is its score, and
// last is the position of its last key.
type chain struct{ worth, last int }

// mostToKeep returns the positions of the keys that keep their numbers: every pinned key
// if possible, and then as many others as possible.
//
// Keys i and j can follow each other in a chain if there are enough free numbers between
// theirs for the keys between them. Let a key's slack be the count of free numbers below
// its own, minus the count of keys before it. The condition is then slack[i] <=
// slack[j]+1, so a Fenwick tree indexed by slack finds the best chain to extend.
func (o ordering) mostToKeep() (kept []int, fits bool) {
	below, total := o.roomBelow()
	slack, n := map[int]int{}, len(o.Keys)
	for i, key := range o.Keys {
		if number, ok := o.held[key]; ok {
			slack[i] = below[number] - i
		}
	}
	slacks := slices.Compact(slices.Sorted(maps.Values(slack)))
	tree, best, previous := make([]chain, len(slacks)+1), make([]chain, n), make([]int, n)
	better := func(a, b chain) chain {
		if b.worth > a.worth {
			return b
		}
		return a
	}
	// worth counts from 1 for the empty chain, so that 0 is no chain at all.
	var whole chain
	if total >= n {
		whole = chain{1, none}
	}
	for j, key := range o.Keys {
		// The key just before needs no room, but its number must be lower.
		if i := j - 2; i >= 0 && best[i].worth > 0 {
			place, _ := slices.BinarySearch(slacks, slack[i])
			for place++; place < len(tree); place += place & -place {
				tree[place] = better(tree[place], best[i])
			}
		}
		if _, ok := slack[j]; !ok {
			continue
		}
		var before chain
		if slack[j] >= 0 {
			before = chain{1, none}
		}
		if j > 0 && o.held[o.Keys[j-1]] < o.held[key] {
			before = better(before, best[j-1])
		}
		for place, _ := slices.BinarySearch(slacks, slack[j]+2); place > 0; place -= place & -place {
			before = better(before, tree[place])
		}
		if before.worth == 0 {
			continue
		}
		best[j], previous[j] = chain{before.worth + 1, j}, before.last
		if _, pinned := o.Pins[key]; pinned {
			best[j].worth += n
		}
		if total-below[o.held[key]] >= n-1-j {
			whole = better(whole, best[j])
		}
	}
	for i := whole.last; whole.worth > 0 && i != none; i = previous[i] {
		kept = append(kept, i)
	}
	slices.Reverse(kept)
	return kept, whole.worth > 0
}

func (o ordering) explain(kept []int, fits bool) error {
	var lastPinned string
	isKept := setOf(kept)
	for i, key := range o.Keys {
		number, pinned := o.Pins[key]
		if !pinned {
			continue
		}
		if lastPinned != "" && o.Pins[lastPinned] > number {
			return message.Error(
				fmt.Sprintf("pins gives %s the number %d, and %s, which comes later in keys, the lower number %d.",
					message.Quote(lastPinned), o.Pins[lastPinned], message.Quote(key), number),
				"With ordered = true the numbers ascend. Change a pin, or the order of the keys.")
		}
		lastPinned, fits = key, fits && isKept[i]
	}
	if fits {
		return nil
	}
	around := ""
	if len(o.Pins) > 0 {
		around = ", around the pins for " + quoted(sortedKeys(o.Pins))
	}
	return message.Error(fmt.Sprintf("There is no room to number %s in order from %d to %d%s.",
		message.Count(len(o.Keys), "key"), o.Min, o.Max, around),
		"A number is not reused in the apply that frees it. "+
			"Widen the range, change the pins, or remove keys in an apply of their own.")
}

// fill returns count free numbers in the range from..to, inclusive. With bySteps they
// are the next multiples of Step, if those fit. Otherwise they are spread evenly.
func (o ordering) fill(from, to int64, count int, bySteps bool) []int64 {
	if count == 0 {
		return nil
	}
	first, _ := slices.BinarySearch(o.blocked, from)
	blocked := o.blocked[first:]
	end, isBlocked := slices.BinarySearch(blocked, to)
	if isBlocked {
		end++
	}
	blocked = blocked[:end]
	if numbers := o.nextSteps(from, to, count, blocked); bySteps && len(numbers) == count {
		return numbers
	}
	numbers, free, passed := make([]int64, count), uint64(to-from)-uint64(len(blocked))+1, 0
	for i := range numbers {
		high, low := bits.Mul64(max(free+1, free), uint64(i+1))
		place, _ := bits.Div64(high, low, uint64(count+1))
		for numbers[i] = from + int64(place-1) + int64(passed); passed < len(blocked) &&
			blocked[passed] <= numbers[i]; passed++ {
			numbers[i]++
		}
	}
	return numbers
}

func (o ordering) nextSteps(from, to int64, count int, blocked []int64) (numbers []int64) {
	step, span := uint64(o.Step), uint64(to-from)
	for offset := (step - uint64(from-o.Min)%step) % step; offset <= span && len(numbers) < count; offset += step {
		if _, taken := slices.BinarySearch(blocked, from+int64(offset)); !taken {
			numbers = append(numbers, from+int64(offset))
		}
		if span-offset < step {
			break
		}
	}
	return numbers
}
