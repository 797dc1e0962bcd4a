package facts

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// An UnknownUse is a count or for_each that needs a value which is unknown until apply.
type UnknownUse struct {
	// Source is the resource or module call that the value comes from.
	Source *config.Block
	// Block has it in Argument, at At. That is a module call, or else the same as Repeated,
	// which is the block whose count or for_each it is.
	Block, Repeated *config.Block
	Argument        string
	At              hcl.Range
}

// UnknownUses follows each resource's ID and ARN, through the modules that this one calls,
// to the places where the CLI must know a value while it plans.
func (m *Module) UnknownUses() (uses []UnknownUse) {
	m.followUnknowns(func(source *config.Block, site Site, b *config.Block, c cargo) {
		argument, _ := site.Argument()
		use := UnknownUse{source, c.block, b, c.argument, c.at}
		if c.block == nil {
			use = UnknownUse{source, b, b, argument, site.SrcRange}
		}
		if b != nil && (len(c.within) == 0 || argument == "for_each" && c.within[0] == anyKey) {
			uses = append(uses, use)
		}
	})
	return uses
}

// followUnknowns tells meets of each count, for_each and output that an ID reaches. For an
// output, the block is nil.
func (m *Module) followUnknowns(meets func(source *config.Block, site Site, b *config.Block, c cargo)) {
	for _, source := range m.Blocks {
		var paths [][]string
		if source.Type == "resource" {
			paths = [][]string{{"id"}, {"arn"}}
		} else if child := m.child(source); child != nil {
			paths = child.unknownOutputs()
		}
		f := m.follower()
		f.isUnknown, f.meets = true, func(site Site, b *config.Block, c cargo) { meets(source, site, b, c) }
		for _, path := range paths {
			if source.Argument("count") != nil || source.Argument("for_each") != nil {
				path = elementPath(path)
			}
			f.fromReferences(ToBlock, source.Address, cargo{within: path})
		}
	}
}

// findUnknownOutputs returns the paths to the IDs among the module's outputs.
func (m *Module) findUnknownOutputs() [][]string {
	paths := map[string][]string{}
	m.followUnknowns(func(_ *config.Block, site Site, b *config.Block, c cargo) {
		if b == nil && c.block == nil && len(site.TopLevel().Labels) == 1 {
			path := slices.Concat(site.TopLevel().Labels, c.within)
			paths[strings.Join(path, "\x00")] = path
		}
	})
	var all [][]string
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		all = append(all, paths[name])
	}
	return all
}

// unknownThrough is what differs for a value that is unknown: some functions cannot say how
// long their result is, and a text is known not to be null. handled is false for the rest.
func unknownThrough(e Expression, c cargo) (_ cargo, goesOn, handled bool) {
	holdsIt := len(c.within) > 0
	switch e := e.(type) {
	case *hclsyntax.TemplateExpr:
		c.isText = true
		return c.blended(), true, true
	case *hclsyntax.BinaryOpExpr:
		isNull := func(operand Expression) bool { v, _ := operand.Value(nil); return v.IsKnown() && v.IsNull() }
		return c, false, c.isText && (isNull(e.LHS) || isNull(e.RHS))
	case *hclsyntax.FunctionCallExpr:
		isKept := slices.Contains(keepingFunctions, e.Name) ||
			slices.Contains([]string{"try", "coalesce", "lookup", "element", "flatten", "keys", "zipmap", "length", "can"},
				e.Name)
		if slices.Contains([]string{"compact", "distinct", "sort", "toset"}, e.Name) && holdsIt {
			return c.blended(), true, true
		}
		return c, false, holdsIt && !isKept && e.Name != "join" && e.Name != "jsonencode"
	}
	return c, false, false
}
