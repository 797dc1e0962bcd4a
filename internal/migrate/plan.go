// Package migrate finds, in a plan, the instances that change address: those
// that need a moved block, and those that shift where no block can help. It is
// pure.
//
// A wrong move is far worse than none, so every doubt ends in "unresolved".
package migrate

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// A Plan is what matching needs of the CLI's plan.
type Plan struct {
	// CLIVersion is that of the terraform or tofu that made the plan.
	CLIVersion string

	objects       []*object
	attributes    map[attribute]*attribute
	modules       map[string]address.Address
	secrets       secrets
	variables     map[string]tfjson.PlanVariable
	configuration struct {
		Root *tfjson.ConfigModule `json:"root_module"`
	}
	blocks map[string]block
}

// An object is one instance of a managed resource.
type object struct {
	address address.Address
	// previous is where an existing moved block took it from, if one did.
	previous address.Address
	actions  tfjson.Actions
	// outlivedByModule marks one that is destroyed though its module stays.
	outlivedByModule bool
	before, after    []feature
}

func (o *object) existed() bool { return !o.actions.Create() }

func (o *object) planned() bool { return !o.actions.Delete() }

// A block is a resource or module call in the configuration.
type block struct {
	// repeatsOver holds what its count or for_each refers to.
	repeatsOver []string
	arguments   map[string]*tfjson.Expression
}

func newPlan() *Plan {
	return &Plan{attributes: map[attribute]*attribute{}, modules: map[string]address.Address{"": nil}, blocks: map[string]block{}}
}

// add reports whether the change is well-formed.
func (p *Plan) add(c resourceChange) bool {
	if c.Mode == tfjson.DataResourceMode || c.DeposedKey != "" {
		return true
	}
	at, ok := p.addressOf(c)
	if !ok || c.Change == nil {
		return false
	}
	o := &object{
		address:          at,
		actions:          c.Change.Actions,
		outlivedByModule: slices.Contains([]string{"delete_because_count_index", "delete_because_each_key", "delete_because_wrong_repetition"}, c.Reason),
	}
	if c.PreviousAddress != "" {
		o.previous, _ = address.Parse(c.PreviousAddress) // Without it, there is only less evidence.
	}
	owner := at.InConfiguration().String()
	o.before = p.flatten(owner, c.Change.Before, c.Change.BeforeSensitive)
	o.after = p.flatten(owner, c.Change.After, c.Change.AfterSensitive)
	p.objects = append(p.objects, o)
	return true
}

func (p *Plan) addressOf(c resourceChange) (address.Address, bool) {
	module, ok := p.modules[c.ModuleAddress]
	if !ok {
		var err error
		if module, err = address.Parse(c.ModuleAddress); err != nil || !module.IsModule() {
			return nil, false
		}
		p.modules[c.ModuleAddress] = module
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
	return module.Child(step), c.Type != address.Module && hclsyntax.ValidIdentifier(c.Type) && hclsyntax.ValidIdentifier(c.Name)
}

// finish does what needs the configuration, which comes last in the JSON.
func (p *Plan) finish() {
	root := p.configuration.Root
	if root != nil {
		p.indexBlocks("", root)
		for name, variable := range root.Variables {
			if variable != nil && variable.Sensitive {
				p.flatten("", p.variables[name].Value, true)
			}
		}
	}
	for _, o := range p.objects {
		if o.actions.Update() || o.actions.NoOp() {
			p.dropComputed(o)
		}
	}
}

func (p *Plan) indexBlocks(prefix string, module *tfjson.ConfigModule) {
	for _, r := range module.Resources {
		if r != nil && r.Mode != tfjson.DataResourceMode {
			p.blocks[prefix+r.Type+"."+r.Name] = block{references(r.CountExpression, r.ForEachExpression), r.Expressions}
		}
	}
	for name, call := range module.ModuleCalls {
		if call != nil && call.Module != nil {
			p.blocks[prefix+"module."+name] = block{repeatsOver: references(call.CountExpression, call.ForEachExpression)}
			p.indexBlocks(prefix+"module."+name+".", call.Module)
		}
	}
}

func references(expressions ...*tfjson.Expression) []string {
	var all []string
	for _, e := range expressions {
		if e != nil && e.ExpressionData != nil {
			all = append(all, e.References...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// dropComputed removes from an updated object's future what it only inherits,
// such as its ID. That stays behind when an identity shifts, and would make the
// object look like its old self.
func (p *Plan) dropComputed(o *object) {
	b, declared := p.blocks[o.address.InConfiguration().String()]
	inherited := setOf(o.before)
	o.after = slices.DeleteFunc(o.after, func(f feature) bool {
		name := f.attribute.argument()
		_, configured := b.arguments[name]
		return inherited[f] && !configured && (declared || name == "id" || strings.HasSuffix(name, "arn"))
	})
}

func setOf[T comparable](members []T) map[T]bool {
	set := make(map[T]bool, len(members))
	for _, member := range members {
		set[member] = true
	}
	return set
}
