package nested

import (
	"regexp"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

var index = regexp.MustCompile(`\[\d+\]`)

// IsInList reports whether the schemas show that a shift is one in a list, with no set
// around it. known is false if they lack the resource.
func (s Shift) IsInList(schemas *tfjson.ProviderSchemas) (isList, known bool) {
	for _, provider := range schemas.Schemas {
		if resource := provider.ResourceSchemas[s.Object.Address.Last().Type]; resource != nil && resource.Block != nil {
			return !hasSet(typeOfBlock(resource.Block), strings.Split(index.ReplaceAllString(s.Path, ""), ".")), true
		}
	}
	return false, false
}

// hasSet reports whether there is a set at a path of attribute names, or on the way to it.
func hasSet(t cty.Type, names []string) bool {
	switch {
	case t.IsSetType():
		return true
	case t.IsListType():
		return hasSet(t.ElementType(), names)
	case len(names) == 0:
		return false
	case t.IsMapType():
		return hasSet(t.ElementType(), names[1:])
	}
	return t.IsObjectType() && t.HasAttribute(names[0]) && hasSet(t.AttributeType(names[0]), names[1:])
}

func typeOfBlock(b *tfjson.SchemaBlock) cty.Type {
	types := typesOf(b.Attributes)
	for name, inner := range b.NestedBlocks {
		if inner.Block != nil {
			types[name] = nestedAs(inner.NestingMode, typeOfBlock(inner.Block))
		}
	}
	return cty.Object(types)
}

func typesOf(attributes map[string]*tfjson.SchemaAttribute) map[string]cty.Type {
	types := map[string]cty.Type{}
	for name, attribute := range attributes {
		if inner := attribute.AttributeNestedType; inner != nil {
			types[name] = nestedAs(inner.NestingMode, cty.Object(typesOf(inner.Attributes)))
		} else if attribute.AttributeType != cty.NilType {
			types[name] = attribute.AttributeType
		}
	}
	return types
}

func nestedAs(mode tfjson.SchemaNestingMode, t cty.Type) cty.Type {
	switch mode {
	case tfjson.SchemaNestingModeSet:
		return cty.Set(t)
	case tfjson.SchemaNestingModeList:
		return cty.List(t)
	case tfjson.SchemaNestingModeMap:
		return cty.Map(t)
	default:
		return t
	}
}
