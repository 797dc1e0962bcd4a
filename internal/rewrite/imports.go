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
	module *facts.Module
	file   *config.File
	member *facts.Member
	// index includes the brackets. literal is empty if the index is computed.
	index      hcl.Range
	literal    hcl.TraverseIndex
	isComputed bool
}

// importTargets reads the import blocks, which may reach into any module below their own.
func importTargets(tree *facts.Tree) (targets []importTarget) {
	for _, m := range tree.Modules {
		memberAt := func(names []string) *facts.Member {
			at := m.Calls[0].Path
			if len(names) > 0 && names[0] == "resource" {
				names = names[1:]
			}
			if len(names) == 0 || len(names)%2 != 0 {
				return nil
			}
			for pair := range slices.Chunk(names, 2) {
				at = at.Child(address.Step{Type: pair[0], Name: pair[1]})
			}
			return tree.MemberAt(at)
		}
		for _, file := range m.Files {
			for _, b := range filter(file.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "import" && b.Body.Attributes["to"] != nil }) {
				for _, target := range indexesIn(b.Body.Attributes["to"].Expr, memberAt) {
					if target.module, target.file = m, file; target.member != nil {
						targets = append(targets, target)
					}
				}
			}
		}
	}
	return targets
}

func indexesIn(e config.Expression, memberAt func(names []string) *facts.Member) (targets []importTarget) {
	var names []string
	var steps hcl.Traversal
	switch t := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		steps = t.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		names = facts.Spelling(t.Source)
		targets, steps = indexesIn(t.Source, memberAt), t.Traversal
	case *hclsyntax.IndexExpr:
		names = facts.Spelling(t.Collection)
		return append(indexesIn(t.Collection, memberAt), importTarget{member: memberAt(names), index: t.BracketRange, isComputed: true})
	}
	for i, step := range steps {
		if index, ok := step.(hcl.TraverseIndex); ok {
			targets = append(targets, importTarget{member: memberAt(slices.Concat(names, facts.NamesIn(steps[:i]))), index: index.SrcRange, literal: index})
		}
	}
	return targets
}
