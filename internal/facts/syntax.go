package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// An Expression is in native syntax.
type Expression = config.Expression

// IsCallTo reports whether a node is a call to one of the functions.
func IsCallTo(node hclsyntax.Node, functions ...string) bool {
	_, ok := config.CallTo(node, functions...)
	return ok
}

// isOperation reports whether a node applies one of the binary operators.
func isOperation(node hclsyntax.Node, operations ...*hclsyntax.Operation) bool {
	binary, ok := node.(*hclsyntax.BinaryOpExpr)
	return ok && slices.Contains(operations, binary.Op)
}

// SplitLookup splits list[i] or element(list, i).
func SplitLookup(node hclsyntax.Node) (list, index Expression, ok bool) {
	if arguments, ok := config.CallTo(node, "element"); ok && len(arguments) == 2 {
		return arguments[0], arguments[1], true
	}
	if i, ok := node.(*hclsyntax.IndexExpr); ok {
		return i.Collection, i.Key, true
	}
	return nil, nil, false
}

// splitAnyLookup is SplitLookup, but also takes lookup(map, key).
func splitAnyLookup(node hclsyntax.Node) (collection, index Expression, ok bool) {
	if arguments, ok := config.CallTo(node, "lookup"); ok && len(arguments) > 1 {
		return arguments[0], arguments[1], true
	}
	return SplitLookup(node)
}

// hasDefault reports whether a node is lookup(map, key, default).
func hasDefault(node hclsyntax.Node) bool {
	arguments, _ := config.CallTo(node, "lookup")
	return len(arguments) > 2
}

// stepFor returns the step that an index or key takes, which is anyElement if it is computed.
func stepFor(index Expression) string {
	if len(index.Variables()) > 0 {
		return anyElement
	}
	v, _ := index.Value(nil)
	return stepForKey(v)
}

func stepForKey(key cty.Value) string {
	if text, err := convert.Convert(key, cty.String); err == nil && text.IsKnown() && !text.IsNull() {
		return text.AsString()
	}
	return anyElement
}

// stepsIn returns each name and index in a traversal.
func stepsIn(traversal hcl.Traversal) (steps []string) {
	for i, step := range traversal {
		if index, ok := step.(hcl.TraverseIndex); ok {
			steps = append(steps, stepForKey(index.Key))
		} else {
			steps = append(steps, NamesIn(traversal[i:i+1])...)
		}
	}
	return steps
}

// operandsOf returns the expressions directly inside another, but for a for expression's.
func operandsOf(e Expression) (operands []Expression) {
	switch e := e.(type) {
	case *hclsyntax.FunctionCallExpr:
		return e.Args
	case *hclsyntax.IndexExpr:
		return []Expression{e.Collection, e.Key}
	case *hclsyntax.BinaryOpExpr:
		return []Expression{e.LHS, e.RHS}
	case *hclsyntax.UnaryOpExpr:
		return []Expression{e.Val}
	case *hclsyntax.SplatExpr:
		return []Expression{e.Source, e.Each}
	case *hclsyntax.TemplateExpr:
		return e.Parts
	case *hclsyntax.TemplateJoinExpr:
		return []Expression{e.Tuple}
	case *hclsyntax.ObjectConsKeyExpr:
		if hcl.ExprAsKeyword(e.Wrapped) == "" {
			return []Expression{e.Wrapped}
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			operands = append(operands, item.KeyExpr, item.ValueExpr)
		}
	}
	return operands
}

// inside returns the first argument of a call to one of the functions, or else e.
func inside(e Expression, functions ...string) Expression {
	if arguments, ok := config.CallTo(e, functions...); ok {
		return arguments[0]
	}
	return e
}

// limitOfRange returns n among the arguments of range(n) or range(start, n, step).
func limitOfRange(arguments []Expression) Expression { return arguments[min(1, len(arguments)-1)] }

// SplatSource returns r for r[*].id, and any other expression as it is.
func SplatSource(e Expression) Expression {
	if splat, ok := e.(*hclsyntax.SplatExpr); ok {
		return splat.Source
	}
	return e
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

// Unwrap removes the parentheses and the quotes around a lone interpolation.
func Unwrap(e Expression) Expression {
	switch t := e.(type) {
	case *hclsyntax.ParenthesesExpr:
		return Unwrap(t.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return Unwrap(t.Wrapped)
	default:
		return e
	}
}

func isNumber(e Expression, n int64) bool {
	literal, ok := Unwrap(e).(*hclsyntax.LiteralValueExpr)
	return ok && literal.Val.RawEquals(cty.NumberIntVal(n))
}

func isEmptyCollection(e Expression) bool {
	v, diags := inside(e, "toset", "tomap", "tolist").Value(nil)
	return !diags.HasErrors() && v.IsKnown() && !v.IsNull() && v.CanIterateElements() && v.LengthInt() == 0
}

// normalised writes an expression without its layout and comments, and with the
// given variables renamed.
func (m *Module) normalised(e Expression, renames map[string]string) string {
	tokens, _ := hclsyntax.LexExpression([]byte(m.Text(e)), "", hcl.InitialPos)
	var text strings.Builder
	for i, token := range tokens {
		renamed, ok := renames[string(token.Bytes)]
		switch {
		case token.Type == hclsyntax.TokenComment || token.Type == hclsyntax.TokenNewline:
		case ok && token.Type == hclsyntax.TokenIdent && (i == 0 || tokens[i-1].Type != hclsyntax.TokenDot):
			text.WriteString(renamed)
		default:
			text.Write(token.Bytes)
		}
	}
	return text.String()
}

// Bare writes an expression without its layout and comments.
func (m *Module) Bare(e Expression) string {
	if _, known := m.bare[e]; !known {
		m.bare[e] = m.normalised(e, nil)
	}
	return m.bare[e]
}

// Canonical is Bare, but replaces a local that is only another name for something with
// that thing.
func (m *Module) Canonical(e Expression) string {
	for s := m.Search(); PlainNames(m.localIn(Unwrap(e))) != nil && s.Once(m.localIn(Unwrap(e))); {
		e = m.localIn(Unwrap(e))
	}
	return m.Bare(Unwrap(e))
}
