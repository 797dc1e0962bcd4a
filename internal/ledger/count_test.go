package ledger

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"
)

// listOf reads "a n=b,gb=1 c/d ?" as a string, an object, a tuple and an unknown.
func listOf(text string) []cty.Value {
	scalar := func(text string) cty.Value {
		if text == "?" {
			return cty.DynamicVal
		}
		return cty.StringVal(text)
	}
	items := []cty.Value{}
	for field := range strings.FieldsSeq(text) {
		if first, second, isTuple := strings.Cut(field, "/"); isTuple {
			items = append(items, cty.TupleVal([]cty.Value{scalar(first), scalar(second)}))
			continue
		} else if !strings.Contains(field, "=") {
			items = append(items, scalar(field))
			continue
		}
		attributes := map[string]cty.Value{}
		for pair := range strings.SplitSeq(field, ",") {
			name, value, _ := strings.Cut(pair, "=")
			attributes[name] = scalar(value)
		}
		items = append(items, cty.ObjectVal(attributes))
	}
	return items
}

func applied(items []cty.Value) Count {
	keys, _, _ := Count{}.Next(Count{Items: items})
	return Count{Keys: keys, Items: items}
}

// dbs writes four items that only their app and env together tell apart.
func dbs(sizes string) string {
	var items []string
	for i, size := range strings.Fields(sizes) {
		items = append(items, fmt.Sprintf("app=%d,env=%d,size=%s", i/2, i%2, size))
	}
	return strings.Join(items, " ")
}

func wantNext(t *testing.T, old, now Count, wantKeys, doubt string) {
	t.Helper()
	keys, doubts, err := old.Next(now)
	got := strings.Join(keys, " ")
	if err != nil || got != wantKeys || (doubts == nil) != (doubt == "") || !strings.Contains(fmt.Sprint(doubts), doubt) {
		t.Errorf("%v to %v: got [%s], %v, %v", old, now, got, doubts, err)
	}
}

func TestAnonymousItemsMoveOnlyWhenThereIsNoOtherReading(t *testing.T) {
	for _, c := range []struct{ now, keys, doubt string }{
		{"20 30", "1 2", ""},
		{"5 10 20 25 30", "3 0 1 4 2", ""},
		{"30 20 10", "2 1 0", ""},
		{"15 20 35 40", "0 1 2 3", "Nothing shows which"},
		{"15 25 30", "0 1 2", ""},
		{"20 30 40", "0 1 2", "items[0] may have been edited"},
	} {
		wantNext(t, applied(listOf("10 20 30")), Count{Items: listOf(c.now), Anonymous: true}, c.keys, c.doubt)
	}
}

func TestParallelListsMustBeEditedWithTheItems(t *testing.T) {
	const stop = `var.sizes was not edited with the other lists: the item at position 2 is now at 1`
	for _, c := range []struct{ old, now, doubt string }{
		{"s m l", "s l", ""},
		{"s m l", "s m l", stop},
		{"s m l", "s m", stop},
		{"s m m", "s m m", ""},
		{"s m l", "s xl", ""},
		{"s m", "s m", stop},
		{"s", "s", ""},
		{"", "", ""},
		{"s m l", "s ?", ""},
	} {
		old := applied(listOf("a b c"))
		old.Parallel = map[string][]cty.Value{"var.sizes": listOf(c.old)}
		lists := map[string][]cty.Value{"var.sizes": listOf(c.now), "new": listOf("x y")}
		wantNext(t, old, Count{Items: listOf("a c"), Parallel: lists}, "0 2", c.doubt)
	}
}

func TestAPoolMayNotMoveAnItemThatCountWouldHaveLeft(t *testing.T) {
	for _, c := range []struct{ keys, pool, doubt string }{
		{"0 1 2", "x y z", ""},
		{"0 2 3", "x y", ""},
		{"0 2 3", "x y x y", ""},
		{"0 2 3", "w y", `gives the item at position 1 another entry`},
		{"0 2 3", "x y ?", ""},
		{
			"0 2 3", "x y z", `This edit of zones gives the item at position 1 another entry. It picks by its key, which is "2"`,
		},
	} {
		old := Count{
			Keys: strings.Fields(c.keys), Items: listOf("a b c"), Pools: map[string][]cty.Value{"zones": listOf("x y")},
		}
		wantNext(t, old, Count{Items: old.Items, Pools: map[string][]cty.Value{"zones": listOf(c.pool)}}, c.keys, c.doubt)
	}
}

func TestCount(t *testing.T) {
	for _, c := range []struct{ old, now, keys, doubt string }{
		{"", "a b c", "0 1 2", ""},
		{"a b c", "a c", "0 2", ""},
		{"a b c", "z a b c", "3 0 1 2", ""},
		{"a b c", "c b a", "2 1 0", ""},
		{"a b c", "a x c", "0 1 2", ""},
		{"a b c", "c x a", "2 1 0", ""},
		{"a b c", "a c x", "0 2 3", ""},
		{"a b c", "", "", ""},
		{"a b c", "a x", "0 1", "had the old items[1] and items[2], and has the new items[1] in their place"},
		{"50 50 200", "50 200", "0 2", ""},
		{"50 50 200", "100 50 200", "0 1 2", ""},
		{"100 7 50", "50 7 50", "0 1 2", ""},
		{"5 5 5 5", "1 5 2 5", "0 1 2 3", ""},
		{"a b a", "b a", "1 2", ""},
		{"a a b", "b a a", "2 1 0", ""},
		{"a a", "z a a", "2 0 1", ""},
		{"v1 v1", "v2 v2 v2", "0 1 2", ""},
		{"x v1 v1", "x v2 v2 v2", "0 1 2 3", ""},
		{"a b c d", "d x a c", "3 4 0 2", "items[1] may be an edit of the old items[1]"},
		{dbs("100 20 10 10"), dbs("200 100 10 10"), "0 1 2 3", ""},
		{dbs("100 20 10 10"), dbs("20 100 10 10"), "0 1 2 3", ""},
		{"shop/prod shop/dev blog/dev", "shop/test shop/dev wiki/dev", "0 1 2", ""},
		{"shop/prod blog/dev", "wiki/dev", "0", "Nothing shows which"},
		{"n=a,t=web n=b,t=web n=c,t=ops", "n=a,t=web n=z,t=db n=c,t=ops n=b,t=ops", "0 3 2 1", ""},
		{"name=a,t=1 name=b,t=2 name=c,t=3", "name=a,t=1 name=z,t=2 name=c,t=3 name=b,t=4", "0 3 2 1", ""},
		{"n=a,t=x n=b,t=y n=c,t=z", "n=a,t=x n=z,t=v n=c,t=z n=b,t=w",
			"0 1 2 3", "items[3] has the n that only the old items[1] had"},
		{"n=a,t=x,s=p n=b,t=y,s=q n=c,t=x,s=p", "n=b,t=x,s=q n=c,t=x,s=p", "0 2", "Nothing shows which"},
		{"n=b,gb=1 n=c,gb=2", "n=c,gb=9", "1", ""},
		{"n=b,gb=1 n=c,gb=2", "n=c,gb=9 n=d,gb=3", "1 2", ""},
		{"n=b,gb=1 n=c,gb=2", "n=c,gb=1", "0", "Nothing shows which"},
		{"n=a,gb=1 n=b,gb=2", "n=a,gb=2 n=b,gb=1", "0 1", ""},
		{"n=a,gb=1 m n=b,gb=2", "n=a,gb=2 m n=b,gb=1", "0 1 2", ""},
		{"n=a,team=web n=b,team=ops n=c,team=web", "n=a,team=web n=c,team=web n=d,team=ops",
			"0 2 3", "items[2] has the team that only the old items[1] had"},
		{"a b c", "a ? c", "0 1 2", ""},
		{"a b c", "? a b c", "3 0 1 2", ""},
		{"a b c", "a c ?", "0 2 3", "items[2] is not known until apply, and may be the old items[1]"},
		{"a b c d", "a ? c", "0 1 2", "may be the old items[3]"},
		{"n=a n=b n=c", "n=a,tag=? n=c,tag=?", "0 2", ""},
		{"n=a,id=1 n=b,id=2 n=c,id=3", "n=a,id=1 n=c,id=3 n=d,id=?", "0 2 3", ""},
	} {
		wantNext(t, applied(listOf(c.old)), Count{Items: listOf(c.now)}, c.keys, c.doubt)
	}
}

func TestCountIgnoresAChangeOfType(t *testing.T) {
	object := func(n int64) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"n": cty.NumberIntVal(n), "note": cty.NullVal(cty.String)})
	}
	asMap := func(n string) cty.Value { return cty.MapVal(map[string]cty.Value{"n": cty.StringVal(n)}) }
	keys, doubts, _ := applied([]cty.Value{object(1), cty.NullVal(cty.String), object(2)}).Next(
		Count{Items: []cty.Value{asMap("2"), asMap("1")}})
	if !slices.Equal(keys, []string{"2", "0"}) || doubts != nil {
		t.Errorf("got %v, %v", keys, doubts)
	}
}

// A person has a name that is theirs alone, and a size that others share.
type person struct{ name, size string }

func valuesOf(people []person) []cty.Value {
	values := make([]cty.Value, len(people))
	for i, p := range people {
		values[i] = cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(p.name), "size": cty.StringVal(p.size)})
	}
	return values
}

func TestCountOverAHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var people []person
		state, keyOf, serial := Count{}, map[string]string{}, 0
		size := rapid.SampledFrom([]string{"s", "m", "l"})
		for range editsPerHistory {
			// One kind of change is always understood. A mixture may be refused.
			next, kinds := slices.Clone(people), rapid.SliceOfNDistinct(rapid.IntRange(0, 3), 1, 3, rapid.ID).Draw(t, "kinds")
			for _, kind := range kinds {
				at := rapid.IntRange(0, max(0, len(next)-1)).Draw(t, "at")
				switch {
				case kind == 0 || len(next) == 0:
					serial++
					next = slices.Insert(next, at, person{fmt.Sprint("secret", serial), size.Draw(t, "size")})
				case kind == 1:
					next = slices.Delete(next, at, at+1)
				case kind == 2:
					next[at].size = size.Draw(t, "size")
				default:
					next = rapid.Permutation(next).Draw(t, "order")
				}
			}
			keys, doubts, err := state.Next(Count{Items: valuesOf(next)})
			if err != nil || doubts != nil && (len(kinds) == 1 || strings.Contains(doubts.Error(), "secret")) {
				t.Fatalf("%v to %v: %v, %v", people, next, doubts, err)
			}
			if doubts != nil {
				continue
			}
			after := Count{Keys: keys, Items: valuesOf(next)}
			if again, _, _ := after.Next(Count{Items: after.Items}); after.Validate() != nil || !slices.Equal(again, keys) {
				t.Fatalf("%v is not stable: %v", keys, again)
			}
			for i, p := range next {
				held, survives := keyOf[p.name]
				mixed := len(kinds) > 1 && !slices.Contains(people, p)
				switch {
				// Where one item leaves and another takes its place, they pair off as under count.
				case survives && held != keys[i] && (!mixed || !slices.Contains(kinds, 3) && len(kinds) < 3):
					t.Fatalf("%v to %v: %s had %s, and has %s", people, next, p.name, held, keys[i])
				case !survives && !mixed && slices.Contains(state.Keys, keys[i]):
					t.Fatalf("%v to %v: %s inherits %s", people, next, p.name, keys[i])
				}
				keyOf[p.name] = keys[i]
			}
			people, state = next, after
		}
	})
}

// The CLI plans again during the apply, when everything is known.
func TestCountPlansAnUnknownTagAsItWillApplyIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var old, planned, final []string
		for i := range rapid.IntRange(1, 8).Draw(t, "length") {
			old = append(old, fmt.Sprintf("n=%d,tag=old", i))
			if rapid.IntRange(0, 3).Draw(t, "fate") < 3 {
				planned = append(planned, fmt.Sprintf("n=%d,tag=?", i))
				final = append(final, fmt.Sprintf("n=%d,tag=%s", i, rapid.SampledFrom([]string{"old", "new"}).Draw(t, "tag")))
			}
		}
		state := applied(listOf(strings.Join(old, " ")))
		first, doubts, _ := state.Next(Count{Items: listOf(strings.Join(planned, " "))})
		second, laterDoubts, _ := state.Next(Count{Items: listOf(strings.Join(final, " "))})
		if doubts != nil || laterDoubts != nil || !slices.Equal(first, second) {
			t.Fatalf("%v to %v: planned %v (%v), applied %v (%v)", old, final, first, doubts, second, laterDoubts)
		}
	})
}
