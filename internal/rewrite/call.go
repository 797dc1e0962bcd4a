package rewrite

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// RenameCall gives a module call another name, where it is declared and wherever it is
// referred to. Its moved and removed blocks are history, and keep the old name.
func RenameCall(source *config.Module, call *config.Block, name string) ([]edit.Change, error) {
	m, files := facts.Of(source), fileSet{}
	var problems message.Problems
	replace := func(file *config.File, r hcl.Range, text string) {
		if why := whyUneditable(source, file); why != "" {
			problems.Add(call.Address+" is named in "+why+".",
				"Rename the call by hand, run init, and run migrate with no flag.")
		} else {
			files.edit(file, udiff.Edit{Start: r.Start.Byte, End: r.End.Byte, New: text})
		}
	}
	parts := slices.Clone(source.Tests)
	for _, file := range slices.Concat(source.Files, source.Companions) {
		parts = append(parts, config.Test{File: file, Blocks: file.Body.Blocks})
	}
	for _, part := range parts {
		for _, b := range part.Blocks {
			if config.AddressOf(b) == call.Address {
				replace(part.File, b.LabelRanges[0], message.Quote(name))
			}
			for _, site := range m.Sites(b) {
				if m.Target(site.Ref) == call && b.Type != "moved" && b.Type != "removed" {
					replace(part.File, site.Traversal[1].SourceRange(), "."+name)
				}
			}
		}
	}
	return files.changes(), problems.Err()
}
