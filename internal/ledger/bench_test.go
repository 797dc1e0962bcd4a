package ledger

import (
	"fmt"
	"slices"
	"testing"
)

// BenchmarkLedger plans an edit that swaps a tenth of the keys for others.
func BenchmarkLedger(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		all, values := make([]string, n+n/10), make([]Maybe, n+n/10)
		slots, spread, handles := Slots{Held: numbers{}}, Spread{}, Handles{}
		for i := range all {
			all[i] = fmt.Sprint("key-", i)
			if values[i] = Known(all[i]); i < n {
				slots.Held[all[i]], spread[all[i]], handles[fmt.Sprint(i)] = int64(i), all[i], all[i]
			}
		}
		keys := all[n/10:]
		run := func(name string, work func() error) {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := work(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("slots", func() error { _, err := slots.Next(SlotsRequest{Keys: keys, Max: 1e6, Step: 1}); return err })
		reversed := slices.Clone(keys)
		slices.Reverse(reversed)
		run("ordered slots, reversed", func() error {
			_, err := slots.Next(SlotsRequest{Keys: reversed, Max: 1e6, Step: 1, Ordered: true})
			return err
		})
		request := SubnetsRequest{
			Keys: all[:n], Within: maybes("10.0.0.0/8"), Length: new(int64(24)), Lengths: map[string]int64{},
		}
		for i := n / 10; i < n; i += 3 {
			request.Lengths[all[i]] = 26
		}
		subnets, _ := Subnets{}.Next(request)
		request.Keys = keys
		run("subnets", func() error { _, err := subnets.Next(request); return err })
		run("spread", func() error {
			_, err := spread.Next(SpreadRequest{Keys: keys, Targets: values, Capacity: 1})
			return err
		})
		run("guard", func() error { return Guard{Keys: all[:n]}.Check(Guard{Keys: keys, MaxRemovals: 1e6}, Renames{}) })
		run("handles", func() error { _, err := handles.Next(values[n/10:]); return err })
	}
}
