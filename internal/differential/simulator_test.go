package differential

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/ledger"
)

var errStopped = errors.New("the plan stopped")

// A simulator stands in for the CLI. It knows terraform_data and keyed_count, and applies as
// it plans, so no value is ever unknown.
type simulator struct {
	*config.Module
	instances map[string]instance
	counts    map[string]ledger.Count
	ids       *int
	// printed is what a plan would show, and stored what the state would hold.
	printed, stored string
}

type instance struct{ id, triggers cty.Value }

func markFunction(change func(cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{
			{Type: cty.DynamicPseudoType, AllowMarked: true, AllowNull: true, AllowDynamicType: true},
		},
		Type: func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return change(args[0]), nil },
	})
}

var functions = func() map[string]function.Function {
	all := maps.Clone(facts.Functions)
	all["try"], all["lookup"], all["tonumber"] = tryfunc.TryFunc, stdlib.LookupFunc, stdlib.MakeToFunc(cty.Number)
	all["sensitive"] = markFunction(func(v cty.Value) cty.Value { return v.Mark("sensitive") })
	all["nonsensitive"] = markFunction(func(v cty.Value) cty.Value { v, _ = v.Unmark(); return v })
	all["length"] = function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType, AllowMarked: true}},
		Type:   function.StaticReturnType(cty.Number),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			v, marks := args[0].Unmark()
			return cty.NumberIntVal(int64(v.LengthInt())).WithMarks(marks), nil
		},
	})
	return all
}()

// A run is one plan and apply.
type run struct {
	prior, next *simulator
	variables   cty.Value
	values      map[string]cty.Value
	err         error
}

// apply returns the next state. It leaves the simulator as it is.
func (s *simulator) apply(variables cty.Value) (*simulator, objects, error) {
	all := variables.AsValueMap()
	all["on"], all["fail"] = cty.True, cty.False
	if isSensitive, _ := s.Variables["items"].Argument("sensitive").Value(nil); isSensitive.True() {
		all["items"] = all["items"].Mark("sensitive")
	}
	next := &simulator{Module: s.Module, instances: map[string]instance{}, counts: map[string]ledger.Count{}, ids: s.ids}
	r := &run{prior: s, next: next, variables: cty.ObjectVal(all), values: map[string]cty.Value{}}
	for _, b := range s.Blocks {
		r.block(b.Address)
	}
	found := objects{}
	for name, output := range s.Outputs {
		for ids := r.evaluate(output.Argument("value"), nil); r.err == nil && len(found[name]) < ids.LengthInt(); {
			found[name] = append(found[name], ids.Index(cty.NumberIntVal(int64(len(found[name])))).AsString())
		}
	}
	return next, found, r.err
}

// textOf writes the strings in a value, and the masked ones only on request.
func textOf(v cty.Value, withMasked bool) (text string) {
	if v.IsMarked() && !withMasked {
		return ""
	}
	switch v, _ = v.Unmark(); {
	case v.IsNull():
	case v.Type() == cty.String:
		return v.AsString() + " "
	case v.CanIterateElements():
		for _, element := range v.Elements() {
			text += textOf(element, withMasked)
		}
	}
	return text
}

func (r *run) evaluate(e hcl.Expression, own map[string]cty.Value) cty.Value {
	if e == nil || r.err != nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	roots := map[string]map[string]cty.Value{}
	context := &hcl.EvalContext{Functions: functions, Variables: map[string]cty.Value{"var": r.variables}}
	for _, traversal := range e.Variables() {
		root := traversal.RootName()
		if root == "var" || root == "each" || root == "count" {
			continue
		}
		if roots[root] == nil {
			roots[root] = map[string]cty.Value{}
		}
		name := traversal[1].(hcl.TraverseAttr).Name
		roots[root][name] = r.block(root + "." + name)
	}
	for root, values := range roots {
		context.Variables[root] = cty.ObjectVal(values)
	}
	if maps.Copy(context.Variables, own); r.err != nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	v, diags := e.Value(context)
	if diags.HasErrors() {
		r.err = diags
	}
	return v
}

// block returns the value of a local or a resource, and plans the resource if need be.
func (r *run) block(address string) cty.Value {
	if _, done := r.values[address]; done {
		return r.values[address]
	}
	var v cty.Value
	switch name, isLocal := strings.CutPrefix(address, "local."); {
	case isLocal:
		v = r.evaluate(r.prior.Locals[name], nil)
	case r.prior.Block(address).Argument("for_each") != nil:
		instances, all := map[string]cty.Value{}, r.evaluate(r.prior.Block(address).Argument("for_each"), nil)
		if all.IsMarked() {
			r.err = errors.New("for_each is sensitive")
		} else if r.err == nil {
			for key, value := range all.Elements() {
				each := cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
				instances[key.AsString()] = r.instance(r.prior.Block(address), key.AsString(), map[string]cty.Value{"each": each})
			}
		}
		v = cty.ObjectVal(instances)
	default:
		var instances []cty.Value
		count, _ := r.evaluate(r.prior.Block(address).Argument("count"), nil).Unmark()
		for i := int64(0); r.err == nil && !count.IsNull() && count.GreaterThan(cty.NumberIntVal(i)).True(); i++ {
			own := map[string]cty.Value{"count": cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(i)})}
			instances = append(instances, r.instance(r.prior.Block(address), strconv.FormatInt(i, 10), own))
		}
		v = cty.TupleVal(instances)
	}
	r.values[address] = v
	return v
}

func (r *run) instance(b *config.Block, key string, own map[string]cty.Value) cty.Value {
	arguments := map[string]cty.Value{}
	for _, name := range []string{"triggers_replace", "input", "items", "anonymous", "parallel", "pools"} {
		v := r.evaluate(b.Argument(name), own)
		if r.err != nil {
			return v
		}
		if r.next.stored += textOf(v, true); name != "parallel" && name != "pools" {
			r.next.printed += textOf(v, false)
		}
		arguments[name], _ = v.UnmarkDeep()
	}
	if b.Labels[0] == "keyed_count" {
		return r.keyedCount(b.Address, arguments)
	}
	address := b.Address + "[" + key + "]"
	in, exists := r.prior.instances[address]
	if triggers := arguments["triggers_replace"]; !exists || !in.triggers.RawEquals(triggers) {
		*r.next.ids++
		in = instance{cty.StringVal(fmt.Sprint("id", *r.next.ids)), triggers}
	}
	r.next.instances[address] = in
	return cty.ObjectVal(map[string]cty.Value{"id": in.id})
}

func (r *run) keyedCount(address string, arguments map[string]cty.Value) cty.Value {
	lists := func(v cty.Value) map[string][]cty.Value {
		all := map[string][]cty.Value{}
		if !v.IsNull() {
			for name, list := range v.AsValueMap() {
				all[name] = list.AsValueSlice()
			}
		}
		return all
	}
	count := ledger.Count{
		Items: arguments["items"].AsValueSlice(), Anonymous: !arguments["anonymous"].IsNull(),
		Parallel: lists(arguments["parallel"]), Pools: lists(arguments["pools"]),
	}
	var doubts error
	if count.Keys, doubts, r.err = r.prior.counts[address].Next(count); doubts != nil {
		r.err = fmt.Errorf("%w: %w", errStopped, doubts)
	}
	r.next.counts[address] = count
	keys, positions := []cty.Value{}, map[string]cty.Value{}
	for i, key := range count.Keys {
		keys, positions[key] = append(keys, cty.StringVal(key)), cty.NumberIntVal(int64(i))
	}
	return cty.ObjectVal(map[string]cty.Value{"keys": cty.TupleVal(keys), "positions": cty.ObjectVal(positions)})
}
