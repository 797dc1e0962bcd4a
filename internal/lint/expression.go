package lint

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// reference returns the names in a reference such as aws_subnet.this[0].id,
// without its indexes.
func reference(e expression) ([]string, bool) {
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return namesIn(e.Traversal), true
	case *hclsyntax.RelativeTraversalExpr:
		names, ok := reference(e.Source)
		return append(names, namesIn(e.Traversal)...), ok
	case *hclsyntax.IndexExpr:
		return reference(e.Collection)
	default:
		return nil, false
	}
}

func namesIn(traversal hcl.Traversal) []string {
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

// plainReference is reference for one that has no index, so that it names the
// whole of something.
func plainReference(e expression) []string {
	if t, ok := e.(*hclsyntax.ScopeTraversalExpr); ok && len(namesIn(t.Traversal)) == len(t.Traversal) {
		return namesIn(t.Traversal)
	}
	return nil
}

// call returns the arguments of a call to one of the functions.
func call(e expression, functions ...string) ([]expression, bool) {
	c, ok := e.(*hclsyntax.FunctionCallExpr)
	if !ok || len(c.Args) == 0 || !slices.Contains(functions, c.Name) {
		return nil, false
	}
	return c.Args, true
}

// lookup splits list[i] or element(list, i).
func lookup(e expression) (list, index expression, ok bool) {
	if arguments, ok := call(e, "element"); ok && len(arguments) == 2 {
		return arguments[0], arguments[1], true
	}
	if i, ok := e.(*hclsyntax.IndexExpr); ok {
		return i.Collection, i.Key, true
	}
	return nil, nil, false
}

// A search asks one question of an expression, and follows locals, parentheses
// and both arms of a conditional to do so. It follows each local once, so
// neither a cycle nor a local that is used many times can hold it up.
type search struct {
	*module
	followed map[expression]bool
}

func (m *module) search() search { return search{m, map[expression]bool{}} }

// mayBe reports whether the test holds for anything that e may stand for.
func (s search) mayBe(e expression, test func(expression) bool) bool {
	switch t := e.(type) {
	case nil:
		return false
	case *hclsyntax.ParenthesesExpr:
		return s.mayBe(t.Expression, test)
	case *hclsyntax.TemplateWrapExpr:
		return s.mayBe(t.Wrapped, test)
	case *hclsyntax.ObjectConsKeyExpr:
		return hcl.ExprAsKeyword(t.Wrapped) == "" && s.mayBe(t.Wrapped, test)
	case *hclsyntax.ConditionalExpr:
		return s.mayBe(t.TrueResult, test) || s.mayBe(t.FalseResult, test)
	}
	if names := plainReference(e); len(names) > 1 && names[0] == "local" {
		definition := s.locals[names[1]]
		for _, name := range names[2:] {
			definition = memberOf(definition, name)
		}
		return s.once(definition) && s.mayBe(definition, test)
	}
	return test(e)
}

// once reports whether this is the search's first visit to a definition.
func (s search) once(definition expression) bool {
	first := definition != nil && !s.followed[definition]
	s.followed[definition] = true
	return first
}

// memberOf returns an attribute of an object that is written out, or nil.
func memberOf(e expression, name string) expression {
	if arguments, ok := call(e, "merge"); ok {
		for _, argument := range slices.Backward(arguments) {
			if found := memberOf(argument, name); found != nil {
				return found
			}
		}
	}
	if object, ok := e.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if itemName(item) == name {
				return item.ValueExpr
			}
		}
	}
	return nil
}

func itemName(item hclsyntax.ObjectConsItem) string {
	if key, diags := item.KeyExpr.Value(nil); !diags.HasErrors() && key.Type() == cty.String && key.IsKnown() && !key.IsNull() {
		return key.AsString()
	}
	return ""
}

// builtFrom reports whether a value that passes the test goes into the text or
// number that e makes. One that only selects from a collection does not.
func (s search) builtFrom(e expression, test func(expression) bool) bool {
	return s.mayBe(e, func(e expression) bool {
		var operands []expression
		switch t := e.(type) {
		case *hclsyntax.TemplateExpr:
			operands = t.Parts
		case *hclsyntax.BinaryOpExpr:
			operands = []expression{t.LHS, t.RHS}
		case *hclsyntax.TupleConsExpr:
			operands = t.Exprs
		case *hclsyntax.FunctionCallExpr:
			if slices.Contains(strings.Fields(textFunctions), t.Name) {
				operands = t.Args
			}
		}
		return test(e) || slices.ContainsFunc(operands, func(operand expression) bool { return s.builtFrom(operand, test) })
	})
}

const textFunctions = "tostring tonumber format formatdate timeadd join lower upper replace substr trimspace md5 sha1 sha256 floor ceil sum"

// blockOf returns the resource, data source or module that names start with,
// and the names that follow.
func (m *module) blockOf(names []string) (*block, []string) {
	for length := 2; length <= min(3, len(names)); length++ {
		if b, ok := m.declared[strings.Join(names[:length], ".")]; ok {
			return b, names[length:]
		}
	}
	return nil, nil
}
