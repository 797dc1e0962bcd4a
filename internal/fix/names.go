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
var plainNames = []string{"name", "username", "user_name", "login", "email", "hostname", "identifier", "slug", "bucket", "domain", "title"}

// naming returns a family's names, from the value that its list has in each instance of
// its module. If it cannot, it returns why.
func (seen observation) naming(f *facts.Family) (_ decision.Naming, whyNot string) {
	naming, probes := decision.Naming{Paths: seen.paths[f], Keys: map[string][]string{}}, seen.probes[f.ID()]
	if seen.probed == nil {
		return naming, "a plan could not show its list"
	}
	if len(probes) == 0 {
		return naming, "its list is empty, so there is nothing to choose a key from"
	}
	var all []any
	for _, probe := range probes {
		items, isList := probe.Input.Value.([]any)
		if !isList {
			return naming, "what it counts is not a list"
		}
		all = append(all, items...)
		naming.HasSecrets = naming.HasSecrets || slices.ContainsFunc(probe.Sensitive, func(path string) bool { return plan.IsUnder(path, "input") })
	}
	if f.IsMap() && naming.Paths != nil {
		return naming, "it counts a map, which has keys of its own"
	}
	if object, isObject := all[0].(map[string]any); isObject && naming.Paths == nil {
		if naming.Paths = nameOf(object); naming.Paths == nil {
			return naming, "no attribute of its items looks like a name. Choose one with --key " + blocksOf(f)[0] + "=PATH"
		}
	}
	for _, call := range f.Module.Calls {
		for _, path := range pathsOrWhole(naming.Paths) {
			if seen.decisions.Tree.MayBeUnknown(call, f.List, path) && !f.IsMap() {
				return naming, "its keys would come from another resource, and be unknown on a fresh state"
			}
		}
	}
	for _, probe := range probes {
		names, why := namesIn(probe, naming.Paths, seen.probed.Secrets, seen.paths[f] != nil, f.IsMap())
		if why != "" {
			return naming, why
		}
		naming.Keys[probe.Address.Module().String()] = names
	}
	// Where a module's inputs vary, so may whether it has any items.
	naming.SometimesEmpty = len(f.Module.Calls) > 1 || slices.ContainsFunc(probes[0].Address.Module(), func(step address.Step) bool { return !step.Key.IsNone() })
	return naming, ""
}

func nameOf(item map[string]any) []string {
	for _, name := range plainNames {
		if _, has := item[name]; has {
			return []string{name}
		}
	}
	others := slices.DeleteFunc(slices.Collect(maps.Keys(item)), func(name string) bool { return !strings.HasSuffix(name, "_name") || !hclsyntax.ValidIdentifier(name) })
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
func namesIn(probe *plan.Object, paths []string, secrets *plan.Secrets, allowNumbers, areMapKeys bool) (names []string, whyNot string) {
	var items []cty.Value
	for i, item := range probe.Input.Value.([]any) {
		var parts []cty.Value
		for _, path := range pathsOrWhole(paths) {
			value, at := item, fmt.Sprintf("input[%d]", i)
			for _, name := range path {
				object, _ := value.(map[string]any)
				value, at = object[name], at+"."+name
			}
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
