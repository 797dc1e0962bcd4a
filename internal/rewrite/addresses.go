package rewrite

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A fixedAddress is an index in an address that cannot look a key up: what an import block
// imports to, or what a test overrides, targets or expects to fail.
type fixedAddress struct {
	// what says which of those it is.
	what   string
	file   *config.File
	member *facts.Member
	// index includes the brackets. literal is empty if the index is computed.
	index      hcl.Range
	literal    hcl.TraverseIndex
	isComputed bool
}

// fixedAddresses finds those in a module and its tests. They may reach into any module below.
func fixedAddresses(tree *facts.Tree, m *facts.Module) (targets []fixedAddress) {
	call := m.Calls[slices.IndexFunc(m.Calls, func(call *config.Call) bool { return tree.Has(call) })]
	memberAt := func(names []string) *facts.Member {
		at := call.Path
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
	var add func(file *config.File, blocks []*hclsyntax.Block, what string, arguments ...string)
	add = func(file *config.File, blocks []*hclsyntax.Block, what string, arguments ...string) {
		for _, b := range blocks {
			for _, name := range filter(arguments, func(name string) bool { return b.Body.Attributes[name] != nil }) {
				for _, target := range indexesIn(b.Body.Attributes[name].Expr, memberAt) {
					if target.what, target.file = what, file; target.member != nil {
						targets = append(targets, target)
					}
				}
			}
			add(file, b.Body.Blocks, what, arguments...)
		}
	}
	for _, file := range m.Files {
		add(file, filter(file.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "import" }),
			"an import block", "to")
	}
	for _, test := range m.Tests {
		add(test.File, test.Blocks, "a test", addressArguments...)
	}
	return targets
}

// addressArguments are those of a test that hold addresses.
var addressArguments = []string{"target", "replace", "expect_failures"}

// rewrite writes the index as the key that it has at first.
func (a fixedAddress) rewrite(d decision.Decision, files fileSet) {
	if d.Converts() && !d.IsConverted() && (a.member.HasCount() || d.Literal != nil) {
		key := literalText(a.literal)
		if i, isIndex := address.Name(key).Position(); isIndex && i < len(d.Literal) {
			key = d.Literal[i]
		}
		files.edit(a.file, udiff.Edit{Start: a.index.Start.Byte, End: a.index.End.Byte, New: "[" + message.Quote(key) + "]"})
	}
}

func indexesIn(e config.Expression, memberAt func(names []string) *facts.Member) (targets []fixedAddress) {
	var names []string
	var steps hcl.Traversal
	switch t := e.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, element := range t.Exprs {
			targets = append(targets, indexesIn(element, memberAt)...)
		}
	case *hclsyntax.ScopeTraversalExpr:
		steps = t.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		names = facts.Spelling(t.Source)
		targets, steps = indexesIn(t.Source, memberAt), t.Traversal
	case *hclsyntax.IndexExpr:
		names = facts.Spelling(t.Collection)
		return append(indexesIn(t.Collection, memberAt),
			fixedAddress{member: memberAt(names), index: t.BracketRange, isComputed: true})
	}
	for i, step := range steps {
		if index, ok := step.(hcl.TraverseIndex); ok {
			targets = append(targets, fixedAddress{
				member: memberAt(slices.Concat(names, facts.NamesIn(steps[:i]))), index: index.SrcRange, literal: index,
			})
		}
	}
	return targets
}
