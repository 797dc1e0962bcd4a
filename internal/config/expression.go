package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Reference returns the names in a reference such as aws_subnet.this[0].id,
// without its indexes.
func Reference(e Expression) ([]string, bool) {
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return NamesIn(e.Traversal), true
	case *hclsyntax.RelativeTraversalExpr:
		names, ok := Reference(e.Source)
		return append(names, NamesIn(e.Traversal)...), ok
	case *hclsyntax.IndexExpr:
		return Reference(e.Collection)
	default:
		return nil, false
	}
}

// NamesIn returns the names in a traversal, without its indexes.
func NamesIn(traversal hcl.Traversal) []string {
	var names []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return names
}

// PlainReference returns the names in a reference that has no index, such as var.users.
// For any other expression it returns nil.
func PlainReference(e Expression) []string {
	if t, ok := e.(*hclsyntax.ScopeTraversalExpr); ok && len(NamesIn(t.Traversal)) == len(t.Traversal) {
		return NamesIn(t.Traversal)
	}
	return nil
}

// CallTo returns the arguments of a call to one of the functions.
func CallTo(e Expression, functions ...string) ([]Expression, bool) {
	c, ok := e.(*hclsyntax.FunctionCallExpr)
	if !ok || len(c.Args) == 0 || !slices.Contains(functions, c.Name) {
		return nil, false
	}
	return c.Args, true
}

// Lookup splits list[i] or element(list, i).
func Lookup(e Expression) (list, index Expression, ok bool) {
	if arguments, ok := CallTo(e, "element"); ok && len(arguments) == 2 {
		return arguments[0], arguments[1], true
	}
	if i, ok := e.(*hclsyntax.IndexExpr); ok {
		return i.Collection, i.Key, true
	}
	return nil, nil, false
}

// MemberOf returns an attribute of an object literal, or of a merge of those. It is nil
// if there is no such attribute.
func MemberOf(e Expression, name string) Expression {
	if arguments, ok := CallTo(e, "merge"); ok {
		for _, argument := range slices.Backward(arguments) {
			if found := MemberOf(argument, name); found != nil {
				return found
			}
		}
	}
	if object, ok := e.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if ItemName(item) == name {
				return item.ValueExpr
			}
		}
	}
	return nil
}

// ItemName returns the name of an object's item, or "" if it is computed.
func ItemName(item hclsyntax.ObjectConsItem) string {
	name, _ := LiteralString(item.KeyExpr)
	return name
}

// LiteralString returns the value of a string that refers to nothing. The
// expression may be nil.
func LiteralString(e Expression) (string, bool) {
	if e != nil {
		if v, diags := e.Value(nil); !diags.HasErrors() && v.Type() == cty.String && v.IsKnown() && !v.IsNull() {
			return v.AsString(), true
		}
	}
	return "", false
}

// Visit calls a function for each expression in a node, outermost first.
func Visit(node hclsyntax.Node, visit func(Expression)) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		if e, ok := node.(Expression); ok {
			visit(e)
		}
		return nil
	})
}

// MemberNames returns the attribute names of an object literal, or of a merge of those.
func MemberNames(e Expression) []string {
	var names []string
	arguments, _ := CallTo(e, "merge")
	for _, argument := range arguments {
		names = append(names, MemberNames(argument)...)
	}
	if object, ok := e.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			names = append(names, ItemName(item))
		}
	}
	return names
}
