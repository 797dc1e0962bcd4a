package fix

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// plainNames are the attributes that are plainly a name, the best first.
var plainNames = []string{"name", "username", "user_name", "login",
	"email", "hostname", "identifier", "slug", "bucket", "domain", "title"}

// withNames gives a family its names, from the value that its list has in each instance of
// its module. If it cannot, it returns why. With mayGuess, an attribute that looks like a
// name will do where none is known to name an object.
func (seen observation) withNames(c choice, mayGuess bool) (_ choice, whyNot string) {
	roots := seen.rootsOf(c.Family)
	var probes []probe
	for _, r := range roots {
		if probes = append(probes, seen.plans[r].probes[c.ID()]...); seen.plans[r].probed == nil {
			return c, "a plan could not show its list"
		}
	}
	if c.Paths, whyNot = pathsFor(c.Decision, probes, mayGuess); whyNot != "" {
		return c, whyNot
	}
	for _, call := range c.Module.Calls {
		for _, path := range pathsOrWhole(c.Paths) {
			if roots[0].tree.MayBeUnknown(call, c.List, path) && !c.IsMap() {
				return c, "its keys would come from another resource, and be unknown on a fresh state"
			}
		}
	}
	c.keys, c.edited = map[*root]map[string][]string{}, map[*root]bool{}
	for _, r := range roots {
		p := seen.plans[r]
		deployed := p.deployed[c.ID()]
		c.keys[r] = map[string][]string{}
		c.edited[r] = c.Numbering == nil && (deployed.shifted || deployed.shrunk || deployed.grown)
		for _, probe := range p.probes[c.ID()] {
			names, why := namesIn(probe, c.Paths, p.probed.Secrets, c.Hints.Key != nil, c.IsMap())
			if why != "" {
				return c, why
			}
			if c.Numbering != nil {
				names = byNumber(names, p.plan, probe.Address.Module(), c.Numbering.Counts[0].Labels[1])
			}
			c.keys[r][probe.Address.Module().String()] = names
			c.HasSecrets = c.HasSecrets ||
				slices.ContainsFunc(probe.Sensitive, func(path string) bool { return plan.IsUnder(path, "input.items") })
			c.HasNumbers = c.HasNumbers || hasNumber(probe.Items[0], c.Paths)
		}
	}
	// Where a module's inputs vary, so may whether it has any items.
	c.SometimesEmpty = len(probes) == 0 || len(c.Module.Calls) > 1 ||
		slices.ContainsFunc(probes[0].Address.Module(), func(step address.Step) bool { return !step.Key.IsNone() })
	return c, ""
}

// pathsFor returns the attributes that make a family's keys.
func pathsFor(d decision.Decision, probes []probe, mayGuess bool) (paths []string, whyNot string) {
	isChosen, r := d.Hints.Key != nil, d.Reading
	switch {
	case isChosen && r.Refusal != "":
		return nil, r.Refusal
	case len(probes) == 0 && !isChosen:
		return nil, "its list is empty, so there is nothing to choose a key from"
	case slices.ContainsFunc(probes, func(p probe) bool { return len(p.Items) == 0 }):
		return nil, "a plan could not show its items as a list"
	}
	if !r.IsAnonymous && len(r.Items) == 1 && r.Items[0].List == d.List {
		for _, path := range r.Paths() {
			if slices.ContainsFunc(path, func(step string) bool { return !isStep(step) }) {
				return nil, "its items are named by a part that is not an attribute"
			} else if len(path) > 0 {
				paths = append(paths, strings.Join(path, "."))
			}
		}
	}
	if isChosen || paths != nil {
		return paths, ""
	}
	if object, isObject := probes[0].Items[0].(map[string]any); isObject {
		if paths = nameOf(object); paths == nil || !mayGuess {
			return nil, chooseAKey(d)
		}
	}
	return paths, ""
}

// byNumber puts each name at the number that a keyed_count gives its item.
func byNumber(names []string, p *plan.Plan, module address.Address, count string) (numbered []string) {
	at := module.Child(address.Step{Type: plan.Count, Name: count, Key: address.Index(0)})
	for _, o := range p.Objects {
		if o.Memory == nil || !slices.Equal(o.Address, at) {
			continue
		}
		for key, text := range o.Memory.After.Result {
			number, _ := address.Name(key).Position()
			if position, _ := address.Name(text).Position(); position < len(names) {
				numbered = append(numbered, make([]string, max(0, number+1-len(numbered)))...)
				numbered[number] = names[position]
			}
		}
	}
	return numbered
}

func hasNumber(item any, paths []string) bool {
	return slices.ContainsFunc(pathsOrWhole(paths), func(path []string) bool {
		_, isNumber := valueAt(item, path).(json.Number)
		return isNumber
	})
}

func nameOf(item map[string]any) []string {
	for _, name := range plainNames {
		if _, has := item[name]; has {
			return []string{name}
		}
	}
	others := slices.DeleteFunc(slices.Collect(maps.Keys(item)), func(name string) bool {
		return !strings.HasSuffix(name, "_name") || name == "display_name" || !hclsyntax.ValidIdentifier(name)
	})
	if len(others) == 1 {
		return others
	}
	return nil
}

// pathsOrWhole splits each path into its names. No path at all means the whole item.
func pathsOrWhole(paths []string) [][]string {
	split := make([][]string, max(1, len(paths)))
	for i, path := range paths {
		split[i] = strings.Split(path, ".")
	}
	return split
}

// namesIn returns the keys that keyed_set would give a probe's items, or why they cannot
// be used. The reason quotes no value that is not part of a key.
func namesIn(
	probe probe, paths []string, secrets *plan.Secrets, allowNumbers, areMapKeys bool,
) (names []string, whyNot string) {
	var items []cty.Value
	for i, item := range probe.Items {
		var parts []cty.Value
		for _, path := range pathsOrWhole(paths) {
			value, at := valueAt(item, path), fmt.Sprintf("input.items[%d]", i)+facts.Part{Path: path}.Steps()
			what := strings.TrimPrefix(strings.Join(path, ".")+fmt.Sprintf(" of item %d", i), " of ")
			text, isText := value.(string)
			if number, isNumber := value.(json.Number); isNumber && allowNumbers {
				text, isText = number.String(), true
			}
			covers := func(outer string) bool { return plan.IsUnder(at, outer) }
			switch {
			case slices.ContainsFunc(probe.Sensitive, covers) || isText && secrets.In(text):
				return nil, what + " is sensitive, and a key would show it"
			case slices.ContainsFunc(probe.Unknown, covers):
				return nil, what + " is not known until apply"
			case !isText:
				return nil, what + " is not a string"
			}
			parts, names = append(parts, cty.StringVal(text)), append(names, text)
		}
		items = append(items, cty.TupleVal(parts))
	}
	if areMapKeys {
		return names, ""
	}
	spec, err := keys.ParseSpec(cty.NullVal(cty.DynamicPseudoType))
	var keyed keys.Keyed
	if err == nil {
		keyed, err = keys.Collection(cty.TupleVal(items), spec)
	}
	if err != nil {
		return nil, "its names would not make good keys (" + message.FirstFact(err) + ")"
	}
	names = nil
	for _, key := range keyed.Keys().AsValueSlice() {
		names = append(names, key.AsString())
	}
	return names, ""
}
