package rewrite

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Options is what a rewrite takes besides its roots.
type Options struct {
	// UpTo is how many indexes the moved blocks for numbers cover, or 0 for the default.
	UpTo int
	// Out is the name of the file for the moves, or "" for the default.
	Out string
	// ProvidersAreGenerated is set if Terragrunt may write a module's required_providers.
	ProvidersAreGenerated bool
}

// A Root is a root module's decisions. Roots must agree on each family that they share.
type Root struct {
	decision.Set
	// Moves and Slots take its state's objects to their names.
	Moves []address.Move
	Slots []SlotsImport
}

// A SlotsImport gives the keys of a family, in one instance of its module, the
// numbers that they had before.
type SlotsImport struct {
	Family  facts.FamilyID
	Module  address.Address
	Indexes map[string]int
}

// A Result is a rewritten configuration.
type Result struct {
	Changes []edit.Change
	// UsesProvider has the modules whose new code needs this provider.
	UsesProvider map[*facts.Module]bool
	// StateFiles got the blocks that are for one state alone.
	StateFiles []string
	// Converted has an entry for each family that is not left.
	Converted map[facts.FamilyID]Converted
	// Notes are sentences about what the user has yet to do.
	Notes []string
}

// Converted is what was done with a family.
type Converted struct {
	// Keys is what gives the family its keys.
	Keys string
	// Covers is how many indexes have moved blocks in the module itself.
	Covers int
}

// Rewrite carries out the decisions. An error is a fault of this package: code that it
// wrote does not parse.
func Rewrite(roots []Root, options Options) (Result, error) {
	result := Result{Converted: map[facts.FamilyID]Converted{}, UsesProvider: map[*facts.Module]bool{}}
	files, done, all := fileSet{}, map[*facts.Module]*moduleRewrite{}, map[facts.FamilyID]*conversion{}
	var modules []*moduleRewrite
	for _, root := range roots {
		for _, module := range filter(root.Tree.Modules, func(m *facts.Module) bool { return done[m] == nil }) {
			m := rewriteModule(module, root.Set, files, options)
			done[module], modules = m, append(modules, m)
			for _, c := range m.conversions {
				all[c.ID()], result.Converted[c.ID()] = c, Converted{c.source(), c.covers}
			}
			for _, target := range fixedAddresses(root.Tree, module) {
				target.rewrite(root.For(target.member.Family), files)
			}
		}
		result.StateFiles = append(result.StateFiles, addStateBlocks(root, done[root.Tree.Modules[0]], all, options)...)
	}
	for _, m := range modules {
		result.finish(m, options)
	}
	result.Changes = files.changes()
	for _, change := range result.Changes {
		if change.After != nil &&
			config.NewModule("", []*config.File{{Path: change.Path, Source: change.After}}).Problems != nil {
			return Result{}, message.Error("The rewrite of "+change.Path+" would not parse, so no file was changed.",
				"Please report this.")
		}
	}
	const manyLines, linesPerMove = 200, 5
	if lines := linesPerMove * files.moves(); lines >= manyLines {
		result.Notes = append(result.Notes,
			"The moves take about "+message.Count(lines, "line")+". With --out moved.tf.json they take one for each block.")
	}
	return result, nil
}

// finish declares the provider or drops it, and notes what that leaves to do.
func (r *Result) finish(m *moduleRewrite, options Options) {
	if !m.usesProvider {
		m.dropProvider()
	} else if override := m.requireProvider(options.ProvidersAreGenerated); override != "" {
		r.Notes = append(r.Notes,
			"Commit "+message.Visible(override)+", with git add --force if .gitignore hides override files.")
	}
	r.UsesProvider[m.Module] = m.usesProvider
	if note := m.versionNote(); note != "" {
		r.Notes = append(r.Notes, note)
	}
}

// addStateBlocks writes a root's own moves, and returns the files that have them.
func addStateBlocks(root Root, m *moduleRewrite, conversions map[facts.FamilyID]*conversion, options Options) []string {
	if len(root.Moves) == 0 {
		return nil
	}
	home, prefix := root.Tree.Root(), ""
	if root.Tree.Unit != nil {
		// Terragrunt copies the unit's files over the module's, so the names must differ.
		home, prefix = root.Tree.Unit, "unit_"
	}
	m.needs(movedBlocks)
	paths := []string{m.files.addMoves(home, prefix+cmp.Or(options.Out, defaultOut), address.ForRootModule(root.Moves),
		"These blocks are for one state alone. Delete them once it has been applied.")}
	for _, s := range root.Slots {
		if c := conversions[s.Family]; c != nil && c.slotsName != "" {
			m.needs(importBlocks)
			name := prefix + cmp.Or(options.Out, defaultOut)
			if filepath.Ext(name) == ".json" {
				name = prefix + "imports.tf"
			}
			paths = append(paths, m.files.add(home, name, c.importSlots(s)))
		}
	}
	return slices.Compact(paths)
}

// After returns a module as it is with the changes.
func (r Result) After(m *config.Module) *config.Module {
	sources := map[string][]byte{}
	for _, file := range m.Files {
		sources[file.Path] = file.Source
	}
	for _, change := range r.Changes {
		if filepath.Dir(change.Path) == filepath.Clean(m.Dir) && !config.IsTest(change.Path) {
			sources[change.Path] = change.After
		}
	}
	var files []*config.File
	for _, path := range slices.Sorted(maps.Keys(sources)) {
		files = append(files, &config.File{Path: path, Source: sources[path]})
	}
	return config.NewModule(m.Dir, files)
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}
