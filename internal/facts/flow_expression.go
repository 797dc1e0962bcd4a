package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// through carries a value from an operand to the result of an expression. It fails if the
// result does not depend on the value, or the value goes on from somewhere else.
func (f follower) through(e, operand Expression, c cargo) (cargo, bool) {
	if after, goesOn, handled := unknownThrough(e, c); f.isUnknown && handled {
		return after, goesOn
	}
	if collection, index, isLookup := splitAnyLookup(e); isLookup && operand == index {
		return f.pick(e, collection, c)
	} else if isLookup && operand == collection {
		c.perInstance = c.perInstance || f.hasIndex(index)
		c, ok := c.take(stepFor(index))
		c.optional = c.optional || hasDefault(e) && len(c.within) == 0
		return c, ok
	}
	switch e := e.(type) {
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.ObjectConsKeyExpr:
		return c, true
	case *hclsyntax.RelativeTraversalExpr:
		return c.takeAll(stepsIn(e.Traversal))
	case *hclsyntax.TupleConsExpr:
		return c.put(anyElement), true
	case *hclsyntax.ObjectConsExpr:
		holdsOperand := func(item hclsyntax.ObjectConsItem) bool { return item.ValueExpr == operand }
		if i := slices.IndexFunc(e.Items, holdsOperand); i >= 0 {
			return c.put(stepFor(e.Items[i].KeyExpr)), true
		}
		return c.blended().put(anyKey), true
	case *hclsyntax.SplatExpr:
		return throughSplat(e, operand, c)
	case *hclsyntax.ForExpr:
		return f.throughLoop(e, operand, c)
	case *hclsyntax.ConditionalExpr:
		if operand == e.Condition {
			return c.limited(decides), true
		}
		c.conditional = true
		return c, true
	case *hclsyntax.BinaryOpExpr:
		if c.shifted = true; e.Op.Type == cty.Bool {
			return c.limited(decides), len(c.within) == 0
		}
	case *hclsyntax.FunctionCallExpr:
		return throughCall(e, operand, c)
	}
	return c.blended(), true
}

// pick carries a value that is an index or a key to what it picks.
func (f follower) pick(lookup, collection Expression, c cargo) (cargo, bool) {
	if f.stops != nil && f.stops(c, lookup, collection) {
		return c, false
	}
	if c.picksFrom == nil || f.BlockIn(collection) != nil {
		c.picksFrom = collection
	}
	return c.limited(c.role), true
}

func throughSplat(splat *hclsyntax.SplatExpr, operand Expression, c cargo) (cargo, bool) {
	var steps []string
	if each, ok := splat.Each.(*hclsyntax.RelativeTraversalExpr); ok && each.Source == Expression(splat.Item) {
		steps = stepsIn(each.Traversal)
	} else if splat.Each != Expression(splat.Item) {
		return c.limited(c.role), true
	}
	c, ok := c.each()
	if ok && operand == splat.Source {
		c, ok = c.takeAll(steps)
	}
	return c.put(anyElement), ok
}

func (f follower) throughLoop(loop *hclsyntax.ForExpr, operand Expression, c cargo) (cargo, bool) {
	switch operand {
	case loop.CollExpr:
		f.intoLoop(loop.SrcRange, c, func(s Site) (string, int) {
			switch {
			case s.Loop() != loop:
				return "", 0
			case s.Name == loop.KeyVar:
				return "key", 0
			}
			return "value", 0
		})
		return c, false
	case loop.CondExpr:
		return c.limited(decides), true
	case loop.KeyExpr:
		return c.put(anyKey), true
	}
	if c.conditional = c.conditional || loop.CondExpr != nil; loop.Group {
		c = c.put(anyElement)
	}
	return c.put(anyElement), true
}

// These are the functions whose result has an argument's elements as they were, whose text
// still shows an argument, and which hide it.
var (
	keepingFunctions = strings.Fields("coalescelist compact concat distinct ephemeralasnull merge nonsensitive reverse " +
		"sensitive slice sort tolist tomap tonumber toset tostring values")
	showingFunctions = strings.Fields(
		"base64encode format formatlist join jsonencode lower split title trimspace upper yamlencode")
	hidingFunctions = strings.Fields("base64sha256 base64sha512 bcrypt md5 rsadecrypt sha1 sha256 sha512 uuidv5")
)

func throughCall(call *hclsyntax.FunctionCallExpr, operand Expression, c cargo) (cargo, bool) {
	place, holdsIt := slices.Index(call.Args, operand), len(c.within) > 0
	if call.ExpandFinal && place == len(call.Args)-1 && holdsIt {
		c.within = c.within[1:]
	}
	c.isSplit = c.isSplit || IsCallTo(call, "split", "regex", "regexall")
	switch name := call.Name; {
	case name == "try" || name == "coalesce" || name == "lookup":
		c.optional, c.conditional = c.optional || place < len(call.Args)-1, c.conditional || place > 0
	case name == "sensitive" || name == "nonsensitive":
		c.masked = name == "sensitive"
	case name == "toset":
		c.isSet = true
	case name == "flatten":
		for len(c.within) > 1 && c.within[0] == anyElement && c.within[1] == anyElement {
			c.within = c.within[1:]
		}
	case name == "keys" && holdsIt:
		isKey := c.within[0] == anyKey
		c.within = c.within[1:]
		return c.put(anyElement), isKey
	case name == "zipmap" && place == 0:
		c, ok := c.each()
		return c.put(anyKey), ok
	case name == "setproduct":
		return c.put(anyElement), true
	case name == "length" || name == "can":
		return c.limited(decides), !holdsIt
	case name == "contains" || name == "index" || name == "startswith" || name == "endswith":
		return c.limited(decides), true
	case place == 0 && strings.HasSuffix(name, "::keyed_set"), name == "zipmap", slices.Contains(keepingFunctions, name):
	case slices.Contains(showingFunctions, name):
		return c.blended(), true
	case slices.Contains(hidingFunctions, name):
		return c.limited(hidden), true
	default:
		return c.limited(c.role), true
	}
	return c, true
}
