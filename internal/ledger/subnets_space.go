package ledger

import (
	"net/netip"
	"slices"

	"go4.org/netipx"
)

// A space is free address ranges, in the order in which to use them. It is never
// enumerated, so its size costs nothing.
type space struct {
	first *freeRange
	// after is the free range that follows the last subnet taken. earliest has, for each
	// prefix length, the first range that may still have room for it.
	after    *freeRange
	earliest map[int]*freeRange
	// noRoomAfter holds the lengths that do not fit from after onwards.
	noRoomAfter set[int]
}

type freeRange struct {
	netipx.IPRange
	next *freeRange
}

// newSpace returns what is free of each of the areas. No subnet will span two areas.
func newSpace(areas []netip.Prefix, taken []netip.Prefix) *space {
	free := rangesOf(areas, taken)
	head := &freeRange{}
	last := head
	for _, area := range areas {
		for _, r := range within(area, free) {
			last.next = &freeRange{IPRange: r}
			last = last.next
		}
	}
	return &space{first: head.next, after: head.next, earliest: map[int]*freeRange{}, noRoomAfter: set[int]{}}
}

// rangesOf returns the addresses in some prefixes and not in others, in order.
func rangesOf(prefixes, less []netip.Prefix) []netipx.IPRange {
	var builder netipx.IPSetBuilder
	for _, p := range prefixes {
		builder.AddPrefix(p)
	}
	for _, p := range less {
		builder.RemovePrefix(p)
	}
	addresses, _ := builder.IPSet() // The prefixes are valid.
	return addresses.Ranges()
}

// within returns the parts of some ordered ranges that lie in an area.
func within(area netip.Prefix, ranges []netipx.IPRange) (parts []netipx.IPRange) {
	bounds := netipx.RangeOfPrefix(area)
	i, _ := slices.BinarySearchFunc(ranges, bounds.From(), func(r netipx.IPRange, from netip.Addr) int {
		return r.To().Compare(from)
	})
	for ; i < len(ranges) && ranges[i].Overlaps(bounds); i++ {
		from := slices.MaxFunc([]netip.Addr{ranges[i].From(), bounds.From()}, netip.Addr.Compare)
		to := slices.MinFunc([]netip.Addr{ranges[i].To(), bounds.To()}, netip.Addr.Compare)
		parts = append(parts, netipx.IPRangeFrom(from, to))
	}
	return parts
}

// take returns the next subnet after the last one taken, as cidrsubnets would, or else
// the first that fits anywhere.
func (s *space) take(length int) (netip.Prefix, bool) {
	if !s.noRoomAfter[length] {
		if subnet, from := s.after.take(length); from != nil {
			s.after = from.next
			return subnet, true
		}
		s.noRoomAfter[length] = true
	}
	start, searched := s.earliest[length]
	if !searched {
		start = s.first
	}
	subnet, from := start.take(length)
	s.earliest[length] = from
	return subnet, from != nil
}

// take cuts a subnet out of the first range, from r onwards, that has room. It returns
// that range, which keeps what lay before the subnet, or nil.
func (r *freeRange) take(length int) (netip.Prefix, *freeRange) {
	for ; r != nil; r = r.next {
		for _, block := range r.Prefixes() {
			if block.Bits() <= length {
				subnet := netip.PrefixFrom(block.Addr(), length)
				r.next = &freeRange{netipx.IPRangeFrom(netipx.PrefixLastIP(subnet).Next(), r.To()), r.next}
				r.IPRange = netipx.IPRangeFrom(r.From(), subnet.Addr().Prev())
				return subnet, r
			}
		}
	}
	return netip.Prefix{}, nil
}

// largest returns the largest subnet that is free. It is not valid if there is none.
func (s *space) largest() (largest netip.Prefix) {
	for r := s.first; r != nil; r = r.next {
		for _, block := range r.Prefixes() {
			if !largest.IsValid() || block.Bits() < largest.Bits() {
				largest = block
			}
		}
	}
	return largest
}

// A claim is a range that a key holds at some point of an apply.
type claim struct {
	netip.Prefix
	key string
}

// claims are in order, and do not overlap.
type claims []claim

// overlapping returns where the claims that overlap a range are.
func (c claims) overlapping(p netip.Prefix) (start, end int) {
	start, _ = slices.BinarySearchFunc(c, p.Addr(), func(held claim, at netip.Addr) int {
		return netipx.PrefixLastIP(held.Prefix).Compare(at)
	})
	for end = start; end < len(c) && c[end].Overlaps(p); {
		end++
	}
	return start, end
}

// add claims a range for a key, unless another key's claim is in the way.
func (c *claims) add(p netip.Prefix, key string) (inTheWay claim, ok bool) {
	start, end := c.overlapping(p)
	for _, held := range (*c)[start:end] {
		if held.key != key {
			return held, false
		}
		if held.Bits() < p.Bits() {
			p = held.Prefix
		}
	}
	*c = slices.Replace(*c, start, end, claim{p, key})
	return claim{}, true
}

func (c claims) prefixes() []netip.Prefix {
	all := make([]netip.Prefix, len(c))
	for i, held := range c {
		all[i] = held.Prefix
	}
	return all
}
