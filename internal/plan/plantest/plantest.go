// Package plantest writes plan JSON for tests and benchmarks, in the shape that
// the CLIs give it.
package plantest

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// Values is a JSON object.
type Values = map[string]any

// Instances maps addresses to the attributes that are known.
type Instances map[string]Values

// A Plan is what is in the state, and what the configuration wants.
type Plan struct {
	Old, New Instances
	// Over gives, for a block's address, what its count or for_each refers to.
	Over map[string]string
	// Previous gives the addresses that moved blocks took old instances from.
	Previous map[string]string
	// Sensitive names the attributes that are marked so, and Forces those whose
	// change forces replacement.
	Sensitive, Forces []string
	// References gives, for a block's address and an argument, as in "t.u.name",
	// what that refers to.
	References map[string][]string
}

// Unknown is the value of an attribute that is not known until apply.
const Unknown = "?"

// ID returns the id that an old instance has.
func ID(address string) string { return fmt.Sprintf("id-%x", crc32.ChecksumIEEE([]byte(address))) }

// JSON returns the plan as show -json would. An instance on both sides is
// updated or replaced if it differs.
func (p Plan) JSON() []byte {
	all := maps.Clone(p.Old)
	if all == nil {
		all = Instances{}
	}
	maps.Copy(all, p.New)
	root, changes := Values{}, []Values{}
	for _, text := range slices.Sorted(maps.Keys(all)) {
		at := must(address.Parse(text))
		changes = append(changes, p.change(text, at))
		if wanted, ok := p.New[text]; ok {
			p.declare(root, at.InConfiguration(), wanted)
		}
	}
	return must(json.Marshal(Values{
		"format_version": "1.2", "terraform_version": "1.11.4",
		"planned_values":   p.New,
		"resource_changes": changes, "configuration": Values{"root_module": root},
	}))
}

func (p Plan) change(text string, at address.Address) Values {
	before, existed := p.Old[text]
	after, wanted := p.New[text]
	actions, unknown, forced := []string{"update"}, Values{}, [][]string{}
	for _, name := range p.Forces {
		if existed && wanted && !reflect.DeepEqual(before[name], after[name]) {
			forced = append(forced, []string{name})
		}
	}
	switch {
	case !existed:
		actions = []string{"create"}
	case !wanted:
		actions = []string{"delete"}
	case len(forced) > 0:
		actions = []string{"delete", "create"}
	case reflect.DeepEqual(before, after):
		actions = []string{"no-op"}
	}
	if existed {
		before = with(before, "id", ID(text))
		if wanted && len(forced) == 0 {
			after = with(after, "id", ID(text))
		}
	}
	after = maps.Clone(after)
	for name, value := range after {
		if value == Unknown {
			unknown[name] = true
			delete(after, name)
		}
	}
	marks := Values{}
	for _, name := range p.Sensitive {
		marks[name] = true
	}
	last := at.Last()
	change := Values{
		"address": text, "previous_address": p.Previous[text], "module_address": at[:len(at)-1].String(),
		"mode": "managed", "type": last.Type, "name": last.Name,
		"change": Values{
			"actions": actions, "before": before, "after": after, "after_unknown": unknown, "replace_paths": forced,
			"before_sensitive": marks, "after_sensitive": marks,
		},
	}
	if position, _ := last.Key.Position(); last.Key.IsName() {
		change["index"] = last.Key.Text()
	} else if last.Key != (address.Key{}) {
		change["index"] = position
	}
	return change
}

func with(values Values, name string, value any) Values {
	extended := Values{name: value}
	maps.Copy(extended, values)
	return extended
}

// declare adds a resource, and the module calls above it, to the configuration.
func (p Plan) declare(module Values, block address.Address, arguments Values) {
	repetition := func(depth int) Values {
		if over, ok := p.Over[block[:depth+1].String()]; ok {
			return Values{"references": strings.Fields(over)}
		}
		return Values{}
	}
	for depth, step := range block[:len(block)-1] {
		call := child(child(module, "module_calls"), step.Name)
		call["for_each_expression"], module = repetition(depth), child(call, "module")
	}
	resources, _ := module["resources"].([]Values)
	last := block.Last()
	at := slices.IndexFunc(resources, func(r Values) bool { return r["type"] == last.Type && r["name"] == last.Name })
	if at < 0 {
		at = len(resources)
		resources = append(resources,
			Values{"mode": "managed", "type": last.Type, "name": last.Name, "for_each_expression": repetition(len(block) - 1)})
		module["resources"] = resources
	}
	for name := range arguments {
		child(resources[at], "expressions")[name] = Values{"references": p.References[block.String()+"."+name]}
	}
}

func child(parent Values, name string) Values {
	if parent[name] == nil {
		parent[name] = Values{}
	}
	return parent[name].(Values)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
