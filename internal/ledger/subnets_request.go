package ledger

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// SubnetsRequest is what is wanted of Subnets. A list that is not known at all is
// given as one unknown entry.
type SubnetsRequest struct {
	Keys             []string
	Within, Reserved []Maybe
	// Length is nil if it is not set. Lengths overrides it.
	Length  *int64
	Lengths map[string]int64
	Pins    map[string]Maybe
	Renames Renames
}

// A layout is a SubnetsRequest that has been read and checked.
type layout struct {
	pools, reserved []netip.Prefix
	// pins has the zero prefix for a pin that is unknown.
	pins map[string]netip.Prefix
	// lengths has no entry for a key that is given none.
	lengths map[string]int
	// allPoolsKnown is set if every CIDR in within is known, and allKnown if those in
	// reserved and pins are too.
	allPoolsKnown, allKnown bool
}

// ParseCIDR reads an address range. If the text is not one, the problem names the place
// and does not quote the text, which could be a secret.
func ParseCIDR(text, place string, problems *message.Problems) (netip.Prefix, bool) {
	p, err := netip.ParsePrefix(text)
	switch {
	case err != nil || p.Addr().Is4In6():
		problems.Add(place+" is not a CIDR.",
			`Write an address and a prefix length, such as "10.0.0.0/16" or "2001:db8::/48", `+
				"with no spaces and no leading zeros.")
	case p != p.Masked():
		problems.Add(fmt.Sprintf("%s has host bits set: %s is not the start of its range.", place, p),
			fmt.Sprintf("Write %s, or a longer prefix.", p.Masked()))
	default:
		return p, true
	}
	return netip.Prefix{}, false
}

func family(p netip.Prefix) string {
	if p.Addr().Is4() {
		return "IPv4"
	}
	return "IPv6"
}

func (req SubnetsRequest) read(wanted set[string], problems *message.Problems) layout {
	l := layout{
		pins: map[string]netip.Prefix{}, lengths: map[string]int{},
		allPoolsKnown: !slices.Contains(req.Within, Maybe{}), allKnown: true,
	}
	var first claim
	parse := func(text Maybe, place string) (netip.Prefix, bool) {
		if l.allKnown = l.allKnown && text.Known; !text.Known {
			return netip.Prefix{}, false
		}
		p, ok := ParseCIDR(text.Text, place, problems)
		if ok && !first.IsValid() {
			first = claim{p, place}
		} else if ok && family(p) != family(first.Prefix) {
			problems.Add(fmt.Sprintf("%s is %s, and %s is %s.", place, family(p), first.key, family(first.Prefix)),
				"Use one keyed_subnets for each address family.")
			ok = false
		}
		return p, ok
	}
	var pools claims
	for i, text := range req.Within {
		place := fmt.Sprintf("within[%d]", i)
		if p, ok := parse(text, place); ok {
			if other, ok := pools.add(p, place); !ok {
				problems.Add(fmt.Sprintf("%s (%s) overlaps %s (%s).", place, p, other.key, other.Prefix), "List each range once.")
			}
			l.pools = append(l.pools, p)
		}
	}
	for i, text := range req.Reserved {
		if p, ok := parse(text, fmt.Sprintf("reserved[%d]", i)); ok {
			l.reserved = append(l.reserved, p)
		}
	}
	for _, key := range sortedKeys(req.Pins) {
		l.pins[key], _ = parse(req.Pins[key], "pins["+message.Quote(key)+"]")
	}
	checkNamed("pins", sortedKeys(req.Pins), req.Keys, wanted, problems)
	checkNamed("prefix_lengths", sortedKeys(req.Lengths), req.Keys, wanted, problems)
	req.readLengths(&l, problems)
	return l
}

func (req SubnetsRequest) readLengths(l *layout, problems *message.Problems) {
	widest := netip.MustParsePrefix("::/0")
	if len(l.pools) > 0 {
		widest = slices.MinFunc(l.pools, func(a, b netip.Prefix) int { return a.Bits() - b.Bits() })
	}
	check := func(length int64, place string) {
		if longest := widest.Addr().BitLen(); length < 0 || length > int64(longest) {
			problems.Add(fmt.Sprintf("%s is %d.", place, length), fmt.Sprintf("A prefix length is from 0 to %d.", longest))
		} else if l.allPoolsKnown && length < int64(widest.Bits()) {
			problems.Add(fmt.Sprintf("%s is %d, which is a larger range than %s, the largest in within.", place, length, widest),
				fmt.Sprintf("Make it %d or more. It is the subnet's whole prefix length, not the number of bits to add.",
					widest.Bits()))
		}
	}
	if req.Length != nil {
		check(*req.Length, "prefix_length")
	}
	for _, key := range req.Keys {
		place := "prefix_lengths[" + message.Quote(key) + "]"
		if length, own := req.Lengths[key]; own {
			check(length, place)
			if pin := l.pins[key]; pin.IsValid() && int64(pin.Bits()) != length {
				problems.Add(fmt.Sprintf("%s is %d, but pins gives that key %s.", place, length, pin), "Make the two agree.")
			}
			l.lengths[key] = int(length)
		} else if req.Length != nil {
			l.lengths[key] = int(*req.Length)
		}
	}
}

// holds reports whether one of the pools has all of a range.
func (l layout) holds(p netip.Prefix) bool {
	return slices.ContainsFunc(l.pools, func(pool netip.Prefix) bool {
		return pool.Bits() <= p.Bits() && pool.Overlaps(p)
	})
}
