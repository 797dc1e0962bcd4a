package ledger

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"go4.org/netipx"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Subnets is an address range for each key.
type Subnets struct {
	// Held has the zero prefix for a range that is not known until apply.
	Held map[string]netip.Prefix
	// Freed holds the ranges that were held once and are not now, the oldest first.
	Freed []netip.Prefix
	// Displaced and Outgrown list the keys that Next moved: because their CIDR left
	// within, or because they had no room to grow where they were.
	Displaced, Outgrown []string
}

func (s Subnets) claims(problems *message.Problems) (all claims) {
	keys := sortedKeys(s.Held)
	slices.SortStableFunc(keys, func(a, b string) int { return s.Held[a].Addr().Compare(s.Held[b].Addr()) })
	for _, key := range keys {
		if other, ok := all.add(s.Held[key], key); !ok {
			problems.Add(fmt.Sprintf("%s (%s) overlaps %s (%s).",
				message.Quote(key), s.Held[key], message.Quote(other.key), other.Prefix), "Each key needs a range of its own.")
		}
	}
	return all
}

// Validate reports subnets that no plan could have made.
func (s Subnets) Validate() error {
	var problems message.Problems
	s.claims(&problems)
	return problems.Err()
}

// An allocation is the work of one Next.
type allocation struct {
	layout
	next Subnets
	// claims has every range that something holds at some point of the apply.
	claims claims
	// offLimits is the reserved addresses, in order.
	offLimits []netipx.IPRange
	problems  message.Problems
}

// Next gives every wanted key a range, and keeps the ranges that are held.
func (s Subnets) Next(req SubnetsRequest) (Subnets, error) {
	a := allocation{next: Subnets{Held: make(map[string]netip.Prefix, len(req.Keys))}}
	wanted := checkKeys(req.Keys, &a.problems)
	a.layout = req.read(wanted, &a.problems)
	newKeys := successors(s.Held, wanted, req.Renames, &a.problems)
	if err := a.problems.Err(); err != nil {
		return Subnets{}, err
	}
	a.claims, a.offLimits = s.claims(&a.problems), rangesOf(a.reserved, nil)
	had := map[string]netip.Prefix{}
	for i, held := range a.claims {
		if newKey, stays := newKeys[held.key]; stays {
			a.claims[i].key, had[newKey] = newKey, held.Prefix
		}
	}
	for _, key := range sortedKeys(a.pins) {
		a.pin(key)
	}
	waiting := slices.DeleteFunc(slices.Clone(req.Keys), func(key string) bool {
		_, pinned := a.pins[key]
		return pinned || a.keep(key, had[key])
	})
	if err := a.problems.Err(); err != nil {
		return Subnets{}, err
	}
	if !a.allKnown {
		for _, key := range waiting {
			a.next.Held[key] = netip.Prefix{}
		}
		a.next.Freed = s.Freed
		return a.next, nil
	}
	if err := a.place(waiting, s.Freed); err != nil {
		return Subnets{}, err
	}
	a.next.Freed = stillFree(append(slices.Clone(s.Freed),
		slices.SortedFunc(maps.Values(s.Held), netipx.ComparePrefix)...), slices.Collect(maps.Values(a.next.Held)))
	return a.next, nil
}

func (a *allocation) isReserved(p netip.Prefix) bool { return len(within(p, a.offLimits)) > 0 }

func (a *allocation) pin(key string) {
	p := a.pins[key]
	if a.next.Held[key] = p; !p.IsValid() {
		return
	}
	fact := fmt.Sprintf("pins gives %s the range %s, which", message.Quote(key), p)
	if a.allPoolsKnown && !a.holds(p) {
		a.problems.Add(fact+" is not inside any range in within.", "Pin another range, or add to within.")
	} else if a.isReserved(p) {
		a.problems.Add(fact+" overlaps reserved.", "Pin another range, or take it out of reserved.")
	} else if other, ok := a.claims.add(p, key); !ok {
		a.problems.Add(fmt.Sprintf("%s overlaps %s, held by %s.", fact, other.Prefix, message.Quote(other.key)),
			"Pin another range. Space is not reused in the apply that frees it: free it, apply, and then pin it.")
	}
}

// keep leaves a key at its address if it can, and reports whether it did.
func (a *allocation) keep(key string, had netip.Prefix) bool {
	length, given := a.lengths[key]
	if !given && !had.IsValid() {
		a.problems.Add(message.Quote(key)+" has no prefix length.",
			"Set prefix_length, or give the key an entry in prefix_lengths.")
	} else if !given {
		a.lengths[key], length = had.Bits(), had.Bits()
	}
	if !had.IsValid() {
		return false
	}
	resized := netip.PrefixFrom(had.Addr(), length)
	switch {
	case length >= had.Bits() && a.holds(resized):
		if a.isReserved(resized) {
			a.problems.Add(fmt.Sprintf("%s holds %s, which overlaps reserved.", message.Quote(key), resized),
				"Take it out of reserved, or move the key on purpose with pins.")
		}
	case !a.allKnown:
		return false
	case !a.holds(had):
		a.next.Displaced = append(a.next.Displaced, key)
		return false
	case !a.grow(key, resized):
		a.next.Outgrown = append(a.next.Outgrown, key)
		return false
	}
	a.next.Held[key] = resized
	return true
}

func (a *allocation) grow(key string, to netip.Prefix) bool {
	if to != to.Masked() || !a.holds(to) || a.isReserved(to) {
		return false
	}
	_, ok := a.claims.add(to, key)
	return ok
}

// place gives the waiting keys their ranges. It tries space that was never used, then
// freed space from the oldest on, and last ranges that span both.
func (a *allocation) place(waiting []string, freed []netip.Prefix) error {
	taken := slices.Concat(a.claims.prefixes(), a.reserved)
	var free *space
	for _, round := range []struct{ areas, avoided []netip.Prefix }{
		{a.pools, freed},
		{slices.DeleteFunc(slices.Clone(freed), func(p netip.Prefix) bool { return !a.holds(p) }), nil},
		{a.pools, nil},
	} {
		if len(waiting) == 0 {
			return nil
		}
		free = newSpace(round.areas, slices.Concat(taken, round.avoided))
		waiting = slices.DeleteFunc(waiting, func(key string) bool {
			subnet, ok := free.take(a.lengths[key])
			if ok {
				a.next.Held[key], taken = subnet, append(taken, subnet)
			}
			return ok
		})
	}
	if len(waiting) == 0 {
		return nil
	}
	room := "Nothing is free."
	if largest := free.largest(); largest.IsValid() {
		room = fmt.Sprintf("The largest free range is %s.", largest)
	}
	var needs []string
	for _, key := range waiting {
		needs = append(needs, fmt.Sprintf("%s (/%d)", message.Quote(key), a.lengths[key]))
	}
	return message.Error(fmt.Sprintf("There is no room for %s. %s", message.List(needs), room),
		"Add a CIDR to within, or use a longer prefix. "+
			"Space is not reused in the apply that frees it, so remove keys in an apply of their own.")
}

// stillFree returns the ranges without the parts that are held, in the same order.
func stillFree(ranges, held []netip.Prefix) (rest []netip.Prefix) {
	free := rangesOf(ranges, held)
	for _, p := range ranges {
		for _, part := range within(p, free) {
			rest = part.AppendPrefixes(rest)
		}
	}
	return rest
}
