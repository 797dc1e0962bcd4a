package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// An item has a serial number, by which the test alone knows it.
type item struct {
	serial                    int
	name, env, disk, password string
	size                      int
}

// Inputs are the values of a module's variables.
type inputs struct {
	items []item
	zones []string
	// staleDisks, if set, is var.disks as it was before the last edit.
	staleDisks []string
}

func (in inputs) disks() (disks []string) {
	for _, it := range in.items {
		disks = append(disks, it.disk)
	}
	return disks
}

func (in inputs) variables(m module) cty.Value {
	var items []cty.Value
	var tokens []string
	for _, it := range in.items {
		if tokens = append(tokens, it.password); m.ofStrings {
			items = append(items, cty.StringVal(it.name))
			continue
		}
		items = append(items, cty.ObjectVal(map[string]cty.Value{
			"name": cty.StringVal(it.name), "env": cty.StringVal(it.env),
			"size": cty.NumberIntVal(int64(it.size)), "password": cty.StringVal(it.password),
		}))
	}
	disks := in.disks()
	if in.staleDisks != nil {
		disks = in.staleDisks
	}
	return cty.ObjectVal(map[string]cty.Value{
		"items": cty.TupleVal(items), "n": cty.NumberIntVal(int64(len(items))),
		"disks": texts(disks), "tokens": texts(tokens), "zones": texts(in.zones),
	})
}

func texts(all []string) cty.Value {
	values := make([]cty.Value, len(all))
	for i, text := range all {
		values[i] = cty.StringVal(text)
	}
	return cty.TupleVal(values)
}

func (in inputs) json(m module) string {
	text, _ := ctyjson.SimpleJSONValue{Value: in.variables(m)}.MarshalJSON() // It is all known.
	return string(text)
}

// An editor makes the edits of one history.
type editor struct {
	*rand.Rand
	module
	serial int
}

func (e *editor) fresh(prefix string) string {
	e.serial++
	return fmt.Sprint(prefix, e.serial)
}

// newItem has a name that is not in use, unless names may repeat or go in pairs with env.
func (e *editor) newItem(others []item) item {
	for {
		it := item{
			name: e.fresh("n"), env: pick(e.Rand, "dev", "test", "prod"),
			size: pick(e.Rand, 10, 20, 100), disk: pick(e.Rand, "ssd", "hdd", "nvme"),
		}
		if (e.repeats || e.identity == "pair") && len(others) > 0 && e.IntN(2) == 0 {
			it.name = pick(e.Rand, others...).name
		}
		it.serial, it.password = e.serial, e.fresh(marker)
		if e.repeats || !slices.ContainsFunc(others,
			func(other item) bool { return e.identityOf(other) == e.identityOf(it) }) {
			return it
		}
	}
}

// identityOf returns what tells an item from the others, to somebody who reads the source.
func (m module) identityOf(it item) string {
	switch {
	case m.identity == "pair":
		return it.name + "/" + it.env
	case m.identity == "nothing" && !m.ofStrings:
		return fmt.Sprint(it.name, "/", it.size)
	}
	return it.name
}

// opening returns the first two inputs. The first item is deleted at once, so that keys
// differ from positions.
func (e *editor) opening() [2]inputs {
	in := inputs{zones: []string{e.fresh("z"), e.fresh("z")}}
	for range 3 + e.IntN(4) {
		in.items = append(in.items, e.newItem(in.items))
	}
	return [2]inputs{in, {items: in.items[1:], zones: in.zones}}
}

// singleEdits change one item. They must never stop a plan unless there are parallel lists.
var singleEdits = []string{"insert", "delete", "edit one", "rename"}

var allEdits = append([]string{"reorder", "edit several", "exchange values",
	"change the pool", "forget a list", "several at once"}, singleEdits...)

func (e *editor) edit(in inputs, kind string) inputs {
	before := in
	in.items, in.zones, in.staleDisks = slices.Clone(in.items), slices.Clone(in.zones), nil
	if len(in.items) < 2 {
		kind = "insert"
	}
	i, j := e.IntN(max(1, len(in.items))), e.IntN(max(1, len(in.items)))
	switch kind {
	case "insert":
		in.items = slices.Insert(in.items, e.IntN(len(in.items)+1), e.newItem(in.items))
	case "delete":
		in.items = slices.Delete(in.items, i, i+1)
	case "edit one":
		e.change(&in.items[i])
	case "rename":
		in.items[i].name = e.fresh("n")
	case "reorder":
		moved := in.items[i]
		in.items = slices.Insert(slices.Delete(in.items, i, i+1), j, moved)
	case "edit several":
		for k := range in.items {
			if k == i || e.IntN(2) == 0 {
				e.change(&in.items[k])
			}
		}
	case "exchange values":
		a, b := &in.items[i], &in.items[j]
		a.size, b.size, a.disk, b.disk = b.size, a.size, b.disk, a.disk
	case "change the pool":
		if k := e.IntN(len(in.zones)); len(in.zones) > 1 && e.IntN(3) == 0 {
			in.zones = slices.Delete(in.zones, k, k+1)
		} else {
			in.zones = slices.Insert(in.zones, k+1, e.fresh("z"))
		}
	case "forget a list":
		in = e.edit(in, pick(e.Rand, "delete", "reorder"))
		in.staleDisks = before.disks()
	default:
		for range 2 + e.IntN(2) {
			in = e.edit(in, pick(e.Rand, "insert", "delete", "edit one", "rename",
				"reorder", "edit several", "exchange values", "change the pool"))
		}
	}
	return in
}

func (e *editor) change(it *item) {
	switch e.IntN(4) {
	case 0:
		it.disk = pick(e.Rand, "ssd", "hdd", "nvme")
	case 1:
		it.password = e.fresh(marker)
	default:
		it.size = pick(e.Rand, 10, 20, 100, 200)
	}
}
