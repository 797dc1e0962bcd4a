package rewrite

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// An importTarget is an index in the address that an import block imports to.
type importTarget struct {
	file   *config.File
	member *facts.Member
	// index includes the brackets. computed is nil if the index is a literal.
	index    hcl.Range
	literal  hcl.TraverseIndex
	computed config.Expression
}

// importTargets reads the root module's import blocks, which may reach into any child.
func importTargets(tree *facts.Tree) []importTarget {
	var targets []importTarget
	for _, file := range tree.Root().Files {
		for _, b := range file.Body.Blocks {
			if to, ok := b.Body.Attributes["to"]; ok && b.Type == "import" {
				for _, target := range indexesIn(tree, to.Expr) {
					if target.file = file; target.member != nil {
						targets = append(targets, target)
					}
				}
			}
		}
	}
	return targets
}

func indexesIn(tree *facts.Tree, e config.Expression) (targets []importTarget) {
	var names []string
	var steps hcl.Traversal
	switch t := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		steps = t.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		names = facts.Spelling(t.Source)
		targets, steps = indexesIn(tree, t.Source), t.Traversal
	case *hclsyntax.IndexExpr:
		names = facts.Spelling(t.Collection)
		return append(indexesIn(tree, t.Collection), importTarget{member: memberAt(tree, names), index: t.BracketRange, computed: t.Key})
	}
	for i, step := range steps {
		if index, ok := step.(hcl.TraverseIndex); ok {
			targets = append(targets, importTarget{member: memberAt(tree, slices.Concat(names, facts.NamesIn(steps[:i]))), index: index.SrcRange, literal: index})
		}
	}
	return targets
}

func memberAt(tree *facts.Tree, names []string) *facts.Member {
	if len(names) == 0 || len(names)%2 != 0 {
		return nil
	}
	var at address.Address
	for pair := range slices.Chunk(names, 2) {
		at = at.Child(address.Step{Type: pair[0], Name: pair[1]})
	}
	return tree.MemberAt(at)
}

// keyed writes the index as the key that it has when keyed_count is created.
func (t importTarget) keyed(root *config.Module) string {
	if t.computed != nil {
		return "[tostring(" + root.Text(t.computed) + ")]"
	}
	return `["` + literalText(t.literal) + `"]`
}
