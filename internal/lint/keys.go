package lint

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A keyTest looks at what makes a key, or a whole list of keys, and at the for
// expression around it, which may be nil.
type keyTest func(key expression, loop *hclsyntax.ForExpr) bool

// anyKey reports whether the test holds for any of the keys of a for_each.
func (s search) anyKey(forEach expression, test keyTest) bool {
	return s.mayBe(forEach, func(e expression) bool {
		switch t := e.(type) {
		case *hclsyntax.ObjectConsExpr:
			return slices.ContainsFunc(t.Items, func(item hclsyntax.ObjectConsItem) bool { return test(item.KeyExpr, nil) })
		case *hclsyntax.ForExpr:
			if t.KeyExpr == nil {
				return s.anyKey(t.ValExpr, test) // A list of maps, spread into merge.
			}
			return test(t.KeyExpr, t)
		case *hclsyntax.FunctionCallExpr:
			switch {
			case len(t.Args) == 0:
			case t.Name == "merge" || t.Name == "tomap" || s.keyedFunction(t) == "merge":
				return slices.ContainsFunc(t.Args, func(argument expression) bool { return s.anyKey(argument, test) })
			case t.Name == "toset" || t.Name == "zipmap" || s.keyedFunction(t) == "keyed_set" && len(t.Args) == 1:
				return s.anyElement(t.Args[0], test)
			}
		}
		return false
	})
}

func (s search) anyElement(list expression, test keyTest) bool {
	return s.mayBe(list, func(e expression) bool {
		if arguments, ok := call(e, "compact", "concat", "distinct", "flatten", "sort", "tolist", "toset"); ok {
			return slices.ContainsFunc(arguments, func(argument expression) bool { return s.anyElement(argument, test) })
		}
		if loop, ok := e.(*hclsyntax.ForExpr); ok {
			return loop.KeyExpr == nil && test(loop.ValExpr, loop)
		}
		return test(e, nil)
	})
}

// keyedFunction returns the name of a call to this provider, or "".
func (m *module) keyedFunction(c *hclsyntax.FunctionCallExpr) string {
	for _, provider := range m.providerNames {
		if name, ok := strings.CutPrefix(c.Name, "provider::"+provider+"::"); ok {
			return name
		}
	}
	return ""
}
