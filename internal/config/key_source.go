package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// KeySource describes where a block's for_each gets its keys. Two blocks with
// the same description give the same key to the same item, though either may
// leave items out. It is empty for a block without for_each.
func (m *Module) KeySource(b *Block) string {
	if b.Argument("for_each") == nil {
		return ""
	}
	return m.Search().keysOf(b.Argument("for_each"))
}

// KeysIn is KeySource for a list of keys, such as the keys of this provider's resources.
func (m *Module) KeysIn(list Expression) string { return m.Search().elementsOf(list) }

// keysOf describes the keys of a map or set.
func (s Search) keysOf(e Expression) string {
	e = s.resolve(e)
	if arguments, ok := CallTo(e, "toset", "zipmap"); ok {
		return s.elementsOf(arguments[0])
	}
	if arguments, ok := CallTo(e, "tomap", "nonsensitive"); ok {
		return s.keysOf(arguments[0])
	}
	if loop, ok := e.(*hclsyntax.ForExpr); ok && loop.KeyExpr != nil {
		return s.madeBy(loop, loop.KeyExpr)
	}
	if b, rest := s.BlockOf(PlainReference(e)); b != nil {
		if forEach := b.Argument("for_each"); len(rest) == 0 && s.Once(forEach) {
			return s.keysOf(forEach)
		}
		if keys := b.Argument("keys"); len(rest) == 1 && strings.HasPrefix(b.Address, "keyed_") && s.Once(keys) {
			return s.elementsOf(keys)
		}
	}
	if described, ok := s.keyedBy(e, "keyed_set"); ok {
		return described
	}
	return "keys of " + s.normalised(e, nil)
}

// elementsOf describes the elements of a list of keys.
func (s Search) elementsOf(e Expression) string {
	e = s.resolve(e)
	if arguments, ok := CallTo(e, "keys"); ok {
		return s.keysOf(arguments[0])
	}
	if arguments, ok := CallTo(e, "tolist", "toset", "sort", "distinct"); ok {
		return s.elementsOf(arguments[0])
	}
	if described, ok := s.keyedBy(e, "stable_keys"); ok {
		return described
	}
	switch t := e.(type) {
	case *hclsyntax.ForExpr:
		return s.madeBy(t, t.ValExpr)
	case *hclsyntax.SplatExpr:
		if each, ok := t.Each.(*hclsyntax.RelativeTraversalExpr); ok {
			return s.normalised(s.resolve(t.Source), nil) + " by <value>." + strings.Join(NamesIn(each.Traversal), ".")
		}
	}
	return s.normalised(e, nil) + " by <value>"
}

// keyedBy describes the keys of a call to one of this provider's functions.
func (s Search) keyedBy(e Expression, function string) (string, bool) {
	call, ok := e.(*hclsyntax.FunctionCallExpr)
	switch {
	case !ok || s.KeyedFunction(call) != function || len(call.Args) == 0:
		return "", false
	case len(call.Args) == 1:
		return s.elementsOf(call.Args[0]), true
	}
	items := s.normalised(s.resolve(call.Args[0]), nil)
	if path, ok := LiteralString(call.Args[1]); ok {
		return items + " by <value>." + path, true
	}
	return items + " by " + s.normalised(s.resolve(call.Args[1]), nil), true
}

// madeBy describes the keys that an expression makes inside a for expression.
func (s Search) madeBy(loop *hclsyntax.ForExpr, key Expression) string {
	switch made := s.normalised(key, map[string]string{loop.KeyVar: "<key>", loop.ValVar: "<value>"}); made {
	case "<key>":
		return s.keysOf(loop.CollExpr)
	case "<value>":
		return s.elementsOf(loop.CollExpr)
	default:
		return s.normalised(s.resolve(loop.CollExpr), nil) + " by " + made
	}
}

// resolve looks through locals, parentheses and a condition whose other result
// is empty.
func (s Search) resolve(e Expression) Expression {
	switch t := e.(type) {
	case *hclsyntax.ParenthesesExpr:
		return s.resolve(t.Expression)
	case *hclsyntax.ConditionalExpr:
		if isEmptyCollection(t.FalseResult) {
			return s.resolve(t.TrueResult)
		}
		if isEmptyCollection(t.TrueResult) {
			return s.resolve(t.FalseResult)
		}
	}
	if names := PlainReference(e); len(names) == 2 && names[0] == "local" && s.Once(s.Locals[names[1]]) {
		return s.resolve(s.Locals[names[1]])
	}
	return e
}

func isEmptyCollection(e Expression) bool {
	if arguments, ok := CallTo(e, "toset", "tomap", "tolist"); ok {
		e = arguments[0]
	}
	v, diags := e.Value(nil)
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

// LooksUpOwnKey reports whether a block has target[each.key] or
// target[count.index] anywhere in its body.
func (b *Block) LooksUpOwnKey(target string) bool {
	found := false
	Visit(b.Body, func(e Expression) {
		if index, ok := e.(*hclsyntax.IndexExpr); ok && strings.Join(PlainReference(index.Collection), ".") == target {
			found = found || slices.Contains([]string{"each.key", "count.index"}, strings.Join(PlainReference(index.Key), "."))
		}
	})
	return found
}

// Bare writes an expression without its layout and comments.
func (m *Module) Bare(e Expression) string { return m.normalised(e, nil) }
