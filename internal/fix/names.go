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
	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// plainNames are the attributes that are plainly a name, the best first.
var plainNames = []string{"name", "username", "user_name", "login", "email", "hostname", "identifier", "slug", "bucket", "domain", "title"}

// naming returns a family's names, from the value that its list has in each instance of
// its module. If it cannot, it returns why. With mayGuess, an attribute that looks like a
// name will do where none is known to name an object.
func (seen observation) naming(d decision.Decision, mayGuess bool) (_ decision.Naming, whyNot string) {
	f, naming, probes := d.Family, decision.Naming{Keys: map[string][]string{}}, seen.probes[d.ID()]
	isChosen := d.Hints.Key != nil
	if !d.Reading.IsAnonymous && len(d.Reading.Items) == 1 && d.Reading.Items[0].List == f.List {
		for _, part := range d.Reading.Items[0].Parts {
			if slices.ContainsFunc(part.Path, func(step string) bool { return !hclsyntax.ValidIdentifier(step) }) {
				return naming, "its items are named by a part that is not an attribute"
			}
			if len(part.Path) > 0 {
				naming.Paths = append(naming.Paths, strings.Join(part.Path, "."))
			}
		}
	}
	switch {
	case seen.probed == nil:
		return naming, "a plan could not show its list"
	case isChosen && d.Reading.Refusal != "":
		return naming, d.Reading.Refusal
	case len(probes) == 0 && !isChosen:
		return naming, "its list is empty, so there is nothing to choose a key from"
	}
	for _, probe := range probes {
		if len(probe.Items) == 0 {
			return naming, "a plan could not show its items as a list"
		}
		naming.HasSecrets = naming.HasSecrets || slices.ContainsFunc(probe.Sensitive, func(path string) bool { return plan.IsUnder(path, "input.items") })
		if object, isObject := probe.Items[0].(map[string]any); isObject && naming.Paths == nil && !isChosen {
			if naming.Paths = nameOf(object); naming.Paths == nil || !mayGuess {
				return naming, chooseAKey(d)
			}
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
		names, why := namesIn(probe, naming.Paths, seen.probed.Secrets, isChosen, f.IsMap())
		if why != "" {
			return naming, why
		}
		naming.Keys[probe.Address.Module().String()] = names
	}
	// Where a module's inputs vary, so may whether it has any items.
	naming.SometimesEmpty = len(probes) == 0 || len(f.Module.Calls) > 1 ||
		slices.ContainsFunc(probes[0].Address.Module(), func(step address.Step) bool { return !step.Key.IsNone() })
	return naming, ""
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
func namesIn(probe probe, paths []string, secrets *plan.Secrets, allowNumbers, areMapKeys bool) (names []string, whyNot string) {
	var items []cty.Value
	for i, item := range probe.Items {
		var parts []cty.Value
		for _, path := range pathsOrWhole(paths) {
			value, at := item, fmt.Sprintf("input.items[%d]", i)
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
