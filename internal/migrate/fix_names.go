package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/keys"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// KeyPaths are the attributes to name one block's family by.
type KeyPaths struct {
	Block address.Address
	Paths []string
}

// ParseKeyPaths reads the value of --key.
func ParseKeyPaths(text string) (KeyPaths, error) {
	cut := strings.LastIndexByte(text, '=')
	block, err := address.Parse(text[:max(cut, 0)])
	paths := strings.Split(text[cut+1:], ",")
	names := strings.Split(strings.Join(paths, "."), ".")
	if err != nil || slices.ContainsFunc(names, func(name string) bool { return !hclsyntax.ValidIdentifier(name) }) {
		return KeyPaths{}, errors.New("write it as ADDRESS=PATH or ADDRESS=PATH,PATH, as in aws_iam_user.this=team,name")
	}
	return KeyPaths{block, paths}, nil
}

// plainNames are the attributes that are plainly a name, the best first.
var plainNames = []string{"name", "username", "user_name", "login", "email", "hostname", "identifier", "slug", "bucket", "domain", "title"}

// chooseNames gives each family a Naming where that is safe.
func (r *fixRun) chooseNames(ctx context.Context) error {
	candidates, err := r.candidatesForNames(ctx)
	if err != nil || len(candidates) == 0 {
		return err
	}
	changes, probeNames := rewrite.Probes(candidates)
	probed, _, err := r.planWith(ctx, "Reading the lists", changes, "-refresh=false")
	if _, failed := errors.AsType[tfcli.Failure](err); err != nil && !failed {
		return err
	}
	for _, f := range candidates {
		if err != nil {
			r.refuseNames(f, "a plan could not show its list")
			continue
		}
		probes := slices.DeleteFunc(slices.Clone(probed.Objects), func(o *plan.Object) bool { return o.Input == nil || o.Address.Last().Name != probeNames[f] })
		if why := r.name(f, probes, probed); why != "" {
			r.refuseNames(f, why)
		}
	}
	return nil
}

// candidatesForNames rules out what it can without the lists' values.
func (r *fixRun) candidatesForNames(ctx context.Context) ([]*rewrite.Family, error) {
	cli, err := r.Planner.cli()
	if err != nil {
		return nil, err
	}
	workspaces, err := cli.Workspaces(ctx, r.Planner.Args)
	if errors.Is(err, tfcli.ErrInterrupted) {
		return nil, err
	}
	least := "1.8"
	if r.dialect == config.OpenTofu {
		least = "1.7"
	}
	hasFunctions := !isFromCLIBefore(r.before, least)
	var candidates []*rewrite.Family
	for _, f := range r.converting() {
		why := f.WhyNoNames()
		switch {
		case !filepath.IsLocal(f.Module.Dir):
			why = "its module is outside this folder, and may have other callers"
		case err != nil:
			why = "the workspaces could not be listed"
		case workspaces > 1:
			why = "there are several workspaces, and moves to names fit only one state"
		case why != "":
		case r.Plain && f.NeedsSlots():
			why = "its index goes into a name or an address, and keeping that number takes keyed_slots, which --plain rules out"
		case !r.Plain && !hasFunctions && !f.IsMap():
			why = "this CLI is too old for provider functions. --plain needs none"
		default:
			candidates = append(candidates, f)
		}
		if why != "" {
			r.refuseNames(f, why)
		}
	}
	return candidates, nil
}

// refuseNames falls back on numbers, unless names were asked for.
func (r *fixRun) refuseNames(f *rewrite.Family, why string) {
	if f.Naming = nil; r.Keys == KeysAuto {
		r.whyNumbers[f] = why
	} else {
		f.Left = "it cannot have names: " + why
	}
}

// fallBackOnNumbers reports whether any family had names to give up.
func (r *fixRun) fallBackOnNumbers() (changed bool) {
	for _, f := range r.converting() {
		if f.Naming != nil {
			r.refuseNames(f, "the rewrite with names changed the plan")
			changed = true
		}
	}
	r.evidence, r.findings = nil, nil
	r.leaveEditedNumbers()
	return changed
}

// name gives a family its Naming, from the value that its list has in each instance of
// its module. If it cannot, it returns why.
func (r *fixRun) name(f *rewrite.Family, probes []*plan.Object, probed *plan.Plan) (whyNot string) {
	if len(probes) == 0 {
		return "its list is empty, so there is nothing to choose a key from"
	}
	naming := &rewrite.Naming{Paths: r.paths[f], Plain: r.Plain}
	var all []any
	for _, probe := range probes {
		items, isList := probe.Input.Value.([]any)
		if !isList {
			return "what it counts is not a list"
		}
		all = append(all, items...)
		naming.HasSecrets = naming.HasSecrets || slices.ContainsFunc(probe.Sensitive, func(path string) bool { return plan.IsUnder(path, "input") })
	}
	if f.IsMap() && naming.Paths != nil {
		return "it counts a map, which has keys of its own"
	}
	if object, isObject := all[0].(map[string]any); isObject && naming.Paths == nil {
		if naming.Paths = nameOf(object); naming.Paths == nil {
			return "no attribute of its items looks like a name. Choose one with --key " + blocksOf(f)[0] + "=PATH"
		}
	}
	for _, call := range f.Calls {
		for _, path := range pathsOrWhole(naming.Paths) {
			if call.MayBeUnknown(f.List, path) && !f.IsMap() {
				return "its keys would come from another resource, and be unknown on a fresh state"
			}
		}
	}
	for _, probe := range probes {
		names, why := namesIn(probe, naming.Paths, probed.Secrets, r.paths[f] != nil, f.IsMap())
		if why != "" {
			return why
		}
		r.deployed[f].names[probe.Address.Module().String()] = names
	}
	// Where a module's inputs vary, so may whether it has any items.
	naming.SometimesEmpty = len(f.Calls) > 1 || slices.ContainsFunc(probes[0].Address.Module(), func(step address.Step) bool { return !step.Key.IsNone() })
	f.Naming = naming
	return ""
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
