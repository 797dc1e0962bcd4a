package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A Search asks one question of an expression, and follows locals, parentheses and both
// results of a conditional to do so. It follows each local only once, so it ends on a
// cycle, and stays fast when a local is used many times.
type Search struct {
	*Module
	followed map[Expression]bool
}

// Search starts a search.
func (m *Module) Search() Search { return Search{m, map[Expression]bool{}} }

// MayBe reports whether the test holds for anything that e may stand for.
func (s Search) MayBe(e Expression, test func(Expression) bool) bool {
	switch t := e.(type) {
	case nil:
		return false
	case *hclsyntax.ParenthesesExpr:
		return s.MayBe(t.Expression, test)
	case *hclsyntax.TemplateWrapExpr:
		return s.MayBe(t.Wrapped, test)
	case *hclsyntax.ObjectConsKeyExpr:
		return hcl.ExprAsKeyword(t.Wrapped) == "" && s.MayBe(t.Wrapped, test)
	case *hclsyntax.ConditionalExpr:
		return s.MayBe(t.TrueResult, test) || s.MayBe(t.FalseResult, test)
	}
	r := RefIn(e)
	if attributes, isPlain := r.Attributes(); r.Kind == ToLocal && isPlain {
		definition := s.Locals[r.Name]
		for _, name := range attributes {
			definition = config.Attributes(definition)[name]
		}
		return s.Once(definition) && s.MayBe(definition, test)
	}
	return test(e)
}

// Once reports whether this is the search's first visit to a definition.
func (s Search) Once(definition Expression) bool {
	first := definition != nil && !s.followed[definition]
	s.followed[definition] = true
	return first
}

// BuiltFrom reports whether a value that passes the test becomes part of the text or
// number that e makes. A value that is only used as an index does not.
func (s Search) BuiltFrom(e Expression, test func(Expression) bool) bool {
	return s.MayBe(e, func(e Expression) bool {
		var operands []Expression
		switch t := e.(type) {
		case *hclsyntax.TemplateExpr:
			operands = t.Parts
		case *hclsyntax.BinaryOpExpr:
			operands = []Expression{t.LHS, t.RHS}
		case *hclsyntax.TupleConsExpr:
			operands = t.Exprs
		case *hclsyntax.FunctionCallExpr:
			if slices.Contains(textFunctions, t.Name) {
				operands = t.Args
			}
		}
		return test(e) || slices.ContainsFunc(operands, func(operand Expression) bool { return s.BuiltFrom(operand, test) })
	})
}

var textFunctions = strings.Fields("tostring tonumber format formatdate timeadd join lower upper replace substr " +
	"trimspace md5 sha1 sha256 floor ceil sum")
