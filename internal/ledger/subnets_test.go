package ledger

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apparentlymart/go-cidr/cidr"
	"go4.org/netipx"
	"pgregory.net/rapid"
)

// subnetsOf reads "a/24 b/26" as keys with their prefix lengths.
func subnetsOf(keys, within string) SubnetsRequest {
	req := SubnetsRequest{Within: maybes(within), Lengths: map[string]int64{}}
	for field := range strings.FieldsSeq(keys) {
		key, length, sized := strings.Cut(field, "/")
		if req.Keys = append(req.Keys, key); sized {
			req.Lengths[key], _ = strconv.ParseInt(length, 10, 64)
		}
	}
	return req
}

func (s Subnets) String() string {
	var entries []string
	for _, key := range sortedKeys(s.Held) {
		entries = append(entries,
			key+"="+strings.NewReplacer("10.0.", "", "invalid Prefix", "?").Replace(s.Held[key].String()))
	}
	return strings.Join(entries, " ")
}

func TestSubnetHistories(t *testing.T) {
	const one, two = "10.0.0.0/16", "10.0.0.0/23 10.0.8.0/23"
	for name, steps := range map[string][]struct{ keys, within, want string }{
		"mixed sizes": {
			{"a/22 b/24 c/24 d/26", one, "a=0.0/22 b=4.0/24 c=5.0/24 d=6.0/26"},
			{"a/22 c/24 d/26", one, "a=0.0/22 c=5.0/24 d=6.0/26"},
			{"e/20 a/22 c/24 d/26", one, "a=0.0/22 c=5.0/24 d=6.0/26 e=16.0/20"},
			{"e/20 a/22 c/24 d/24 f/24", one, "a=0.0/22 c=5.0/24 d=6.0/24 e=16.0/20 f=7.0/24"},
			{"e/20 a/23 c/23 d f", one, "a=0.0/23 c=8.0/23 d=6.0/24 e=16.0/20 f=7.0/24"},
		},
		"freed space": {
			{"a/24 b/24 c/24 d/24", two, "a=0.0/24 b=1.0/24 c=8.0/24 d=9.0/24"},
			{"a b d e/24", two, `There is no room for "e" (/24). Nothing is free.`},
			{"a b d", two, "a=0.0/24 b=1.0/24 d=9.0/24"},
			{"b d", two, "b=1.0/24 d=9.0/24"},
			{"b d e/23", two, "The largest free range is 10.0.0.0/24"},
			{"b d e/24", two, "b=1.0/24 d=9.0/24 e=8.0/24"},
		},
		"pools come and go": {
			{"a/24 b/23", two, "a=0.0/24 b=8.0/23"},
			{"a b c/24", "? " + two, "a=0.0/24 b=8.0/23 c=?"},
			{"a b", "?", "a=? b=?"},
			{"a b", "10.0.4.0/23 " + two, "a=0.0/24 b=8.0/23"},
			{"a b", "10.0.4.0/23 10.0.0.0/23", "a=0.0/24 b=4.0/23"},
		},
		"a /48": {{"a/64 b/56", "2001:db8::/48", "a=2001:db8::/64 b=2001:db8:0:100::/56"}},
		"the ends of the address space": {{"a/1 b/1", "0.0.0.0/0", "a=0.0.0.0/1 b=128.0.0.0/1"},
			{"a b c/32", "0.0.0.0/0", "Nothing is free"}},
		"bad input": {
			{"a/24", "10.0.0.0", "within[0] is not a CIDR"},
			{"a/24", "10.0.1.0/16", "within[0] has host bits set"},
			{"a/24", one + " 2001:db8::/48", "within[1] is IPv6, and within[0] is IPv4"},
			{"a/24", one + " 10.0.4.0/22", "within[1] (10.0.4.0/22) overlaps within[0]"},
			{"a/8", one, `prefix_lengths["a"] is 8, which is a larger range than 10.0.0.0/16`},
			{"a/33", one, "from 0 to 32"},
			{"a", one, `"a" has no prefix length`},
		},
	} {
		var state Subnets
		for _, step := range steps {
			next, err := state.Next(subnetsOf(step.keys, step.within))
			if err != nil && !strings.Contains(err.Error(), step.want) || err == nil && next.String() != step.want {
				t.Errorf("%s, %s: got %s, %v", name, step.keys, next, err)
			}
			if err == nil && !strings.Contains(step.want, "?") {
				state = next
			}
		}
	}
}

var pools = []netip.Prefix{netip.MustParsePrefix("10.4.0.0/18"), netip.MustParsePrefix("2001:db8:7::/48")}

// cidrsubnets steps through a range with this same library.
func TestTheFirstApplyIsCidrsubnets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pool := rapid.SampledFrom(pools).Draw(t, "pool")
		req, want := subnetsOf("", pool.String()), map[string]netip.Prefix{}
		current, _ := cidr.PreviousSubnet(netipx.PrefixIPNet(pool), pool.Bits())
		for i, more := range rapid.SliceOf(rapid.IntRange(2, 14)).Draw(t, "new bits") {
			current, _ = cidr.NextSubnet(current, pool.Bits()+more)
			subnet, _ := netipx.FromStdIPNet(current)
			if !pool.Overlaps(subnet) {
				break
			}
			key := fmt.Sprint("k", i)
			req.Keys, req.Lengths[key], want[key] = append(req.Keys, key), int64(subnet.Bits()), subnet
		}
		if got, err := (Subnets{}).Next(req); err != nil || !maps.Equal(got.Held, want) {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
	})
}

func TestSubnetsOverAHistory(t *testing.T) {
	succeeded := 0
	rapid.Check(t, func(t *rapid.T) {
		pool := rapid.SampledFrom(pools).Draw(t, "pool")
		reserved := netip.PrefixFrom(pool.Addr(), pool.Bits()+5)
		var state Subnets
		var applied edit
		for range editsPerHistory / 2 {
			e := drawEdit(t, applied)
			req, had := subnetsOf("", pool.String()), map[string]netip.Prefix{}
			req.Keys, req.Renames, req.Reserved, req.Pins = e.keys, e.renames, maybes(reserved.String()), map[string]Maybe{}
			for old, newKey := range e.newKeys {
				had[newKey] = state.Held[old]
			}
			for _, key := range e.keys {
				if req.Lengths[key] = int64(had[key].Bits()); !had[key].IsValid() || rapid.IntRange(0, 7).Draw(t, "resized") == 7 {
					req.Lengths[key] = int64(pool.Bits() + rapid.IntRange(3, 6).Draw(t, "new bits"))
				}
				if rapid.IntRange(0, 30).Draw(t, "pinned") == 30 {
					pin, _ := cidr.Subnet(netipx.PrefixIPNet(pool),
						int(req.Lengths[key])-pool.Bits(), rapid.IntRange(0, 7).Draw(t, "pin"))
					req.Pins[key] = Known(pin.String())
				}
			}
			next, err := state.Next(req)
			if err != nil {
				continue
			}
			succeeded++
			for _, key := range e.keys {
				got := next.Held[key]
				pin, pinned := req.Pins[key]
				switch {
				case int64(got.Bits()) != req.Lengths[key], got != got.Masked(),
					!pool.Overlaps(got), got.Overlaps(reserved), pinned && pin.Text != got.String():
					t.Fatalf("%s may not have %s", key, got)
				case !pinned && had[key].IsValid() && got.Addr() != had[key].Addr() &&
					(got.Bits() >= had[key].Bits() || !slices.Contains(next.Outgrown, key)):
					t.Fatalf("%s went from %s to %s", key, had[key], got)
				}
				for other, p := range next.Held {
					if other != key && p.Overlaps(got) {
						t.Fatalf("%s overlaps %s in %v", key, other, next)
					}
				}
				for old, p := range state.Held {
					if e.newKeys[old] != key && p.Overlaps(got) {
						t.Fatalf("%s took space from %s in the same apply", key, old)
					}
				}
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
	if succeeded < 5000 {
		t.Errorf("only %d edits were accepted", succeeded)
	}
}
