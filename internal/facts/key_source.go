package facts

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// KeySource describes where a block's for_each gets its keys. Two blocks with
// the same description give the same key to the same item, though either may
// leave items out. It is empty for a block without for_each.
func (m *Module) KeySource(b *config.Block) string {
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
	if arguments, ok := config.CallTo(e, "toset", "zipmap"); ok {
		return s.elementsOf(arguments[0])
	}
	if arguments, ok := config.CallTo(e, "tomap", "nonsensitive"); ok {
		return s.keysOf(arguments[0])
	}
	if loop, ok := e.(*hclsyntax.ForExpr); ok && loop.KeyExpr != nil {
		return s.madeBy(loop, loop.KeyExpr)
	}
	if b, steps := s.Target(RefIn(e)), RefIn(e).Steps; b != nil && PlainNames(e) != nil {
		if forEach := b.Argument("for_each"); len(steps) == 0 && s.Once(forEach) {
			return s.keysOf(forEach)
		}
		if keys := b.Argument("keys"); len(steps) == 1 && strings.HasPrefix(b.Address, "keyed_") && s.Once(keys) {
			return s.elementsOf(keys)
		}
	}
	if described, ok := s.keyedBy(e, "keyed_set"); ok {
		return described
	}
	return "keys of " + s.Bare(e)
}

// elementsOf describes the elements of a list of keys.
func (s Search) elementsOf(e Expression) string {
	e = s.resolve(e)
	if arguments, ok := config.CallTo(e, "keys"); ok {
		return s.keysOf(arguments[0])
	}
	if arguments, ok := config.CallTo(e, "tolist", "toset", "sort", "distinct"); ok {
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
			return s.Bare(s.resolve(t.Source)) + " by <value>." + strings.Join(NamesIn(each.Traversal), ".")
		}
	}
	return s.Bare(e) + " by <value>"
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
	items := s.Bare(s.resolve(call.Args[0]))
	if path := config.LiteralString(call.Args[1]); path != "" {
		return items + " by <value>." + path, true
	}
	return items + " by " + s.Bare(s.resolve(call.Args[1])), true
}

// madeBy describes the keys that an expression makes inside a for expression.
func (s Search) madeBy(loop *hclsyntax.ForExpr, key Expression) string {
	switch made := s.normalised(key, map[string]string{loop.KeyVar: "<key>", loop.ValVar: "<value>"}); made {
	case "<key>":
		return s.keysOf(loop.CollExpr)
	case "<value>":
		return s.elementsOf(loop.CollExpr)
	default:
		return s.Bare(s.resolve(loop.CollExpr)) + " by " + made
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
	if definition := s.localIn(e); s.Once(definition) {
		return s.resolve(definition)
	}
	return e
}

// LooksUpOwnKey reports whether a block has target[each.key] or
// target[count.index] anywhere in its body.
func LooksUpOwnKey(b *config.Block, target string) (found bool) {
	Visit(b.Body, func(e Expression) {
		if index, ok := e.(*hclsyntax.IndexExpr); ok && strings.Join(PlainNames(index.Collection), ".") == target {
			found = found || IsNamed("each", "key")(index.Key) || IsNamed("count", "index")(index.Key)
		}
	})
	return found
}
