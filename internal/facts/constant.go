package facts

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Functions are those that both CLIs take from cty, and that lists are often made with.
var Functions = map[string]function.Function{
	"compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc,
	"distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc,
	"format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "join": stdlib.JoinFunc, "keys": stdlib.KeysFunc,
	"length": stdlib.LengthFunc, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc, "merge": stdlib.MergeFunc,
	"min": stdlib.MinFunc, "range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc,
	"sort": stdlib.SortFunc, "split": stdlib.SplitFunc, "upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc,
	"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "tostring": stdlib.MakeToFunc(cty.String),
}

// Constant returns as much of a value as the source alone determines. The rest is unknown.
func (m *Module) Constant(e Expression) cty.Value { return m.evaluate(e, m.constants, false) }

// FixedSize returns the size of the family, if the source alone determines it, or else -1.
func (f *Family) FixedSize() int {
	if f.List != nil {
		return lengthOf(f.Module.Constant(f.List))
	}
	return lengthOf(f.Module.Constant(f.Size))
}

// evaluate remembers the values of locals in known. With defaults set, each variable has
// its default.
func (m *Module) evaluate(e Expression, known map[string]cty.Value, defaults bool) cty.Value {
	locals, variables := map[string]cty.Value{}, map[string]cty.Value{}
	context := &hcl.EvalContext{Functions: Functions, Variables: map[string]cty.Value{}}
	for _, site := range m.Sites(e) {
		switch context.Variables[site.Traversal.RootName()] = cty.DynamicVal; {
		case site.Kind == ToLocal && m.Locals[site.Name] != nil:
			if _, done := known[site.Name]; !done {
				known[site.Name] = cty.DynamicVal // In a cycle, it stays unknown.
				known[site.Name] = m.evaluate(m.Locals[site.Name], known, defaults)
			}
			locals[site.Name] = known[site.Name]
		case site.Kind == ToVariable:
			variables[site.Name] = cty.DynamicVal
			if v := m.Variables[site.Name]; defaults && v != nil && v.Argument("default") != nil {
				variables[site.Name], _ = v.Argument("default").Value(nil)
			}
		}
	}
	context.Variables["local"], context.Variables["var"] = cty.ObjectVal(locals), cty.ObjectVal(variables)
	value, _ := e.Value(context) // What cannot be worked out is unknown.
	return value
}

// lengthOf returns the length of a collection, or the value of a number, or else -1.
func lengthOf(v cty.Value) int {
	switch {
	case !v.IsKnown() || v.IsNull():
	case v.Type() == cty.Number:
		n, _ := v.AsBigFloat().Int64()
		return int(n)
	case v.CanIterateElements():
		return v.LengthInt()
	}
	return -1
}
