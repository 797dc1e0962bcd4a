package rewrite

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// An importTarget is an index in the address that an import block imports to.
type importTarget struct {
	file  *config.File
	block *config.Block
	// index includes the brackets. computed is nil if the index is a literal.
	index    hcl.Range
	literal  hcl.TraverseIndex
	computed config.Expression
}

// importTargets reads the root module's import blocks, which may reach into any child.
func importTargets(tree *config.Tree) []importTarget {
	var targets []importTarget
	for _, file := range tree.Root().Files {
		if file.Body == nil {
			continue
		}
		for _, b := range file.Body.Blocks {
			if to, ok := b.Body.Attributes["to"]; ok && b.Type == "import" {
				for _, target := range indexesIn(tree, to.Expr) {
					target.file = file
					targets = append(targets, target)
				}
			}
		}
	}
	return targets
}

func indexesIn(tree *config.Tree, e config.Expression) (targets []importTarget) {
	var names []string
	var steps hcl.Traversal
	switch t := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		steps = t.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		names, _ = config.Reference(t.Source)
		targets, steps = indexesIn(tree, t.Source), t.Traversal
	case *hclsyntax.IndexExpr:
		names, _ = config.Reference(t.Collection)
		return append(indexesIn(tree, t.Collection), importTarget{block: blockAt(tree, names), index: t.BracketRange, computed: t.Key})
	}
	for i, step := range steps {
		if index, ok := step.(hcl.TraverseIndex); ok {
			targets = append(targets, importTarget{block: blockAt(tree, slices.Concat(names, config.NamesIn(steps[:i]))), index: index.SrcRange, literal: index})
		}
	}
	return targets
}

func blockAt(tree *config.Tree, names []string) *config.Block {
	if len(names) == 0 || len(names)%2 != 0 {
		return nil
	}
	var at address.Address
	for pair := range slices.Chunk(names, 2) {
		at = at.Child(address.Step{Type: pair[0], Name: pair[1]})
	}
	_, b := tree.Find(at)
	return b
}

// keyed writes the index as the key that it has when keyed_count is created.
func (t importTarget) keyed(root *config.Module) string {
	if t.computed != nil {
		return "[tostring(" + root.Text(t.computed) + ")]"
	}
	return `["` + literalText(t.literal) + `"]`
}
