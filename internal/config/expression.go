package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// An Expression is in native syntax.
type Expression = hclsyntax.Expression

// CallTo returns the arguments of a node that is a call to one of the functions.
func CallTo(node hclsyntax.Node, functions ...string) ([]Expression, bool) {
	c, ok := node.(*hclsyntax.FunctionCallExpr)
	if !ok || len(c.Args) == 0 || !slices.Contains(functions, c.Name) {
		return nil, false
	}
	return c.Args, true
}

// Attributes returns the attributes of an object literal, or of a merge of those. One
// whose name is computed is under "".
func Attributes(e Expression) map[string]Expression {
	all := map[string]Expression{}
	arguments, _ := CallTo(e, "merge")
	for _, argument := range arguments {
		maps.Copy(all, Attributes(argument))
	}
	if object, ok := e.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			all[LiteralString(item.KeyExpr)] = item.ValueExpr
		}
	}
	return all
}

// LiteralString returns the value of a string that refers to nothing, or else "". The
// expression may be nil.
func LiteralString(e Expression) string {
	if e != nil {
		if v, diags := e.Value(nil); !diags.HasErrors() && v.Type() == cty.String && v.IsKnown() && !v.IsNull() {
			return v.AsString()
		}
	}
	return ""
}
