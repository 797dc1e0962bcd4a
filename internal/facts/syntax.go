package facts

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// An Expression is in native syntax.
type Expression = config.Expression

// IsCallTo reports whether a node is a call to one of the functions.
func IsCallTo(node hclsyntax.Node, functions ...string) bool {
	_, ok := config.CallTo(node, functions...)
	return ok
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

// inside returns the first argument of a call to one of the functions, or else e.
func inside(e Expression, functions ...string) Expression {
	if arguments, ok := config.CallTo(e, functions...); ok {
		return arguments[0]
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
func (m *Module) Bare(e Expression) string { return m.normalised(e, nil) }

// Canonical is Bare, but replaces a local that is only another name for something with
// that thing.
func (m *Module) Canonical(e Expression) string {
	for s := m.Search(); PlainNames(m.localIn(Unwrap(e))) != nil && s.Once(m.localIn(Unwrap(e))); {
		e = m.localIn(Unwrap(e))
	}
	return m.Bare(Unwrap(e))
}
