package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// A builder turns the parts of the JSON into a Plan.
type builder struct {
	plan *Plan
	flattener
	modules map[string]address.Address
	// dependsOn has the depends_on of each data source and module call.
	dependsOn map[string][]string
	// existing counts the changes to objects that are in the prior state.
	existing int

	complete      *bool
	variables     map[string]tfjson.PlanVariable
	outputs       map[string]change
	configuration struct {
		Root *tfjson.ConfigModule `json:"root_module"`
	}
	priorState struct {
		Values struct {
			Root stateModule `json:"root_module"`
		} `json:"values"`
	}
}

type resourceChange struct {
	PreviousAddress string  `json:"previous_address"`
	ModuleAddress   string  `json:"module_address"`
	Mode            string  `json:"mode"`
	Type            string  `json:"type"`
	Name            string  `json:"name"`
	Index           any     `json:"index"`
	Provider        string  `json:"provider_name"`
	Deposed         string  `json:"deposed"`
	Reason          string  `json:"action_reason"`
	Change          *change `json:"change"`
}

type change struct {
	Actions         []string  `json:"actions"`
	Before          any       `json:"before"`
	After           any       `json:"after"`
	AfterUnknown    any       `json:"after_unknown"`
	BeforeSensitive any       `json:"before_sensitive"`
	AfterSensitive  any       `json:"after_sensitive"`
	ReplacePaths    [][]any   `json:"replace_paths"`
	Importing       *struct{} `json:"importing"`
}

func (c change) action() (Action, bool) {
	if len(c.Actions) == 2 && slices.Contains(c.Actions, "create") {
		return Replace, true
	}
	action, ok := actions[strings.Join(c.Actions, " ")]
	return action, ok
}

var actions = map[string]Action{"no-op": Keep, "create": Create, "update": Update, "delete": Destroy, "forget": Forget}

func newBuilder() *builder {
	return &builder{
		plan:      &Plan{Blocks: map[string]Block{}, Outputs: map[string]Planned{}},
		flattener: flattener{paths: map[string]string{}},
		dependsOn: map[string][]string{},
		modules:   map[string]address.Address{"": nil},
	}
}

// add reports whether the change is well-formed.
func (b *builder) add(c resourceChange) bool {
	b.plan.FromOpenTofu = b.plan.FromOpenTofu || strings.HasPrefix(c.Provider, "registry.opentofu.org/")
	if c.Change == nil {
		return false
	}
	before := b.flatten(c.Change.Before, c.Change.BeforeSensitive)
	after := b.flatten(c.Change.After, c.Change.AfterSensitive)
	if at, ok := b.addressOf(c); ok && c.Reason == "read_because_dependency_pending" {
		b.plan.DeferredReads = append(b.plan.DeferredReads,
			DataSource{Module: at.Module().InConfiguration(), Name: "data." + c.Type + "." + c.Name})
	}
	// Data sources and ephemeral resources own nothing, and a deposed object has
	// already been replaced. Only their secrets matter.
	if c.Mode != string(tfjson.ManagedResourceMode) && c.Mode != "" || c.Deposed != "" {
		return true
	}
	at, addressed := b.addressOf(c)
	action, understood := c.Change.action()
	if !addressed || !understood {
		return false
	}
	o := &Object{
		Address: at, Action: action, Imported: c.Change.Importing != nil, Reason: c.Reason,
		IsSpared: action == Replace && slices.Contains(c.Change.Actions, "forget"),
		Before:   before, Planned: c.Change.planned(after), Memory: memoryOf(c), Input: inputOf(c),
	}
	if c.PreviousAddress != "" {
		var err error
		if o.Previous, err = address.Parse(c.PreviousAddress); err != nil {
			return false
		}
	}
	for _, steps := range c.Change.ReplacePaths {
		o.Forces = append(o.Forces, pathOf(steps))
	}
	if action != Create {
		b.existing++
	}
	b.plan.Objects = append(b.plan.Objects, o)
	return true
}

func pathOf(steps []any) string {
	var path strings.Builder
	for _, step := range steps {
		if name, ok := step.(string); ok {
			path.WriteString("." + name)
		} else {
			fmt.Fprintf(&path, "[%v]", step)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

func (b *builder) addressOf(c resourceChange) (address.Address, bool) {
	module, ok := b.modules[c.ModuleAddress]
	if !ok {
		var err error
		if module, err = address.Parse(c.ModuleAddress); err != nil || !module.IsModule() {
			return nil, false
		}
		b.modules[c.ModuleAddress] = module
	}
	step := address.Step{Type: c.Type, Name: c.Name}
	switch index := c.Index.(type) {
	case string:
		step.Key = address.Name(index)
	case json.Number:
		i, err := strconv.Atoi(index.String())
		if err != nil || i < 0 {
			return nil, false
		}
		step.Key = address.Index(i)
	}
	return module.Child(step), c.Type != address.Module &&
		hclsyntax.ValidIdentifier(c.Type) && hclsyntax.ValidIdentifier(c.Name)
}

// finish does what needs the whole document.
func (b *builder) finish() *Plan {
	if root := b.configuration.Root; root != nil {
		b.indexBlocks("", root)
		for name, variable := range root.Variables {
			if variable != nil && variable.Sensitive {
				b.flatten(b.variables[name].Value, true)
			}
		}
	}
	for i, read := range b.plan.DeferredReads {
		for depth := range read.Module {
			b.plan.DeferredReads[i].DependsOn = append(b.plan.DeferredReads[i].DependsOn,
				b.dependsOn[read.Module[:depth+1].String()]...)
		}
		own := strings.TrimPrefix(read.Module.String()+"."+read.Name, ".")
		b.plan.DeferredReads[i].DependsOn = append(b.plan.DeferredReads[i].DependsOn, b.dependsOn[own]...)
	}
	for name, output := range b.outputs {
		b.flatten(output.Before, output.BeforeSensitive)
		b.plan.Outputs[name] = output.planned(b.flatten(output.After, output.AfterSensitive))
	}
	// OpenTofu does not say whether a plan is complete, but a complete one has a
	// change, if only a no-op, for each object in the state.
	b.plan.Partial = b.complete != nil && !*b.complete || b.priorState.Values.Root.objects() > b.existing
	b.plan.Secrets = newSecrets(b.sensitive)
	return b.plan
}

type stateModule struct {
	Resources []struct {
		Mode    tfjson.ResourceMode `json:"mode"`
		Deposed string              `json:"deposed_key"`
	} `json:"resources"`
	Children []stateModule `json:"child_modules"`
}

func (m stateModule) objects() (count int) {
	for _, r := range m.Resources {
		if r.Mode == tfjson.ManagedResourceMode && r.Deposed == "" {
			count++
		}
	}
	for _, child := range m.Children {
		count += child.objects()
	}
	return count
}

func (b *builder) indexBlocks(prefix string, module *tfjson.ConfigModule) {
	addDependencies := func(name string, dependencies []string) {
		for _, dependency := range dependencies {
			b.dependsOn[prefix+name] = append(b.dependsOn[prefix+name], prefix+dependency)
		}
	}
	for _, r := range module.Resources {
		if r != nil && r.Mode == tfjson.DataResourceMode {
			addDependencies("data."+r.Type+"."+r.Name, r.DependsOn)
		}
		if r != nil && (r.Mode == tfjson.ManagedResourceMode || r.Mode == "") {
			b.plan.Blocks[prefix+r.Type+"."+r.Name] = blockOf(r.CountExpression, r.ForEachExpression, r.Expressions)
		}
	}
	for name, call := range module.ModuleCalls {
		if call != nil && call.Module != nil {
			block := blockOf(call.CountExpression, call.ForEachExpression, call.Expressions)
			block.IsDownloaded = call.Source != "" && !strings.HasPrefix(call.Source, ".")
			b.plan.Blocks[prefix+"module."+name] = block
			addDependencies("module."+name, call.DependsOn)
			b.indexBlocks(prefix+"module."+name+".", call.Module)
		}
	}
}

func blockOf(count, forEach *tfjson.Expression, arguments map[string]*tfjson.Expression) Block {
	block := Block{RepeatsOver: slices.Concat(references(count), references(forEach)), Arguments: map[string][]string{}}
	for name, e := range arguments {
		block.Arguments[name] = references(e)
	}
	return block
}

func references(e *tfjson.Expression) []string {
	if e == nil || e.ExpressionData == nil {
		return nil
	}
	all := slices.Clone(e.References)
	for _, nested := range e.NestedBlocks {
		for _, name := range slices.Sorted(maps.Keys(nested)) {
			all = append(all, references(nested[name])...)
		}
	}
	return all
}
