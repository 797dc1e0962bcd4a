package rewrite

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// The CLI takes quadratic time over a module's moved blocks, so their number is
// kept near blocksPerModule.
const (
	blocksPerModule = 400
	mostIndexes     = 32
	fewestIndexes   = 8
)

// Options is what a rewrite takes besides its families.
type Options struct {
	// UpTo is how many indexes the moved blocks for numbers cover, or 0 for the default.
	UpTo int
	// Moves and Slots take the planned state's objects to their names. They are for the
	// families that get names.
	Moves []address.Move
	Slots []SlotsImport
}

// A SlotsImport gives the keys of a family, in one instance of its module, the
// indexes that they had under count.
type SlotsImport struct {
	Family  facts.FamilyID
	Module  address.Address
	Indexes map[string]int
}

// A Result is a rewritten configuration.
type Result struct {
	Changes []edit.Change
	// UsesProvider is set if the new code needs this provider.
	UsesProvider bool
	// StateFile is the file that got the blocks for the planned state, if any did.
	StateFile string
	// Converted has an entry for each family that is not left.
	Converted map[facts.FamilyID]Converted
}

// After returns a module as it is with the changes.
func (r Result) After(m *config.Module) *config.Module {
	var files []*config.File
	for _, file := range m.Files {
		if !slices.ContainsFunc(r.Changes, func(c edit.Change) bool { return c.Path == file.Path }) {
			files = append(files, &config.File{Path: file.Path, Source: file.Source})
		}
	}
	for _, change := range r.Changes {
		if filepath.Dir(change.Path) == filepath.Clean(m.Dir) && !config.IsTest(change.Path) {
			files = append(files, &config.File{Path: change.Path, Source: change.After})
		}
	}
	return config.NewModule(m.Dir, files)
}

// Converted is what was done with a family.
type Converted struct {
	// Keys is the address of what gives the family its keys.
	Keys string
	// Covers is how many indexes have moved blocks in the module itself.
	Covers int
}

// Rewrite carries out the decisions. An error is a fault of this package: code that it
// wrote does not parse.
func Rewrite(decisions decision.Set, options Options) (Result, error) {
	result, files, tree := Result{Converted: map[facts.FamilyID]Converted{}}, fileSet{}, decisions.Tree
	all := map[facts.FamilyID]*conversion{}
	for _, module := range tree.Modules {
		m := newModuleRewrite(module, decisions, files)
		m.run(options.UpTo)
		for _, c := range m.conversions {
			all[c.ID()], result.Converted[c.ID()] = c, Converted{c.keysAddress(), c.covers}
		}
		result.UsesProvider = result.UsesProvider || m.usesProvider
	}
	for _, target := range importTargets(tree) {
		if decisions.For(target.member.Family).Converts() && target.member.HasCount() {
			files.edit(target.file, udiff.Edit{Start: target.index.Start.Byte, End: target.index.End.Byte, New: `["` + literalText(target.literal) + `"]`})
		}
	}
	if text := stateBlocks(options, all); text != "" {
		result.StateFile = files.add(tree.Root(), "moved.tf", text)
	}
	result.Changes = files.changes()
	for _, change := range result.Changes {
		if m := config.NewModule("", []*config.File{{Path: change.Path, Source: change.After}}); m.Problems != nil {
			return Result{}, message.Error("The rewrite of "+change.Path+" would not parse, so no file was changed.", "Please report this.")
		}
	}
	return result, nil
}

func stateBlocks(options Options, conversions map[facts.FamilyID]*conversion) string {
	if len(options.Moves) == 0 {
		return ""
	}
	parts := []string{"# These blocks are for one state alone. Delete them once it has been applied.\n" + address.Format(address.ForRootModule(options.Moves))}
	for _, s := range options.Slots {
		if c := conversions[s.Family]; c != nil && c.slotsName != "" {
			parts = append(parts, c.importSlots(s))
		}
	}
	return strings.Join(parts, "\n")
}

// A moduleRewrite is the work on one module.
type moduleRewrite struct {
	*facts.Module
	files       fileSet
	conversions []*conversion
	convertedBy map[*config.Block]*conversion
	// locals and resources hand out the names of what is added.
	locals, resources namer
	usesProvider      bool
}

func newModuleRewrite(module *facts.Module, decisions decision.Set, files fileSet) *moduleRewrite {
	m := &moduleRewrite{
		Module: module, files: files, convertedBy: map[*config.Block]*conversion{},
		locals: namer{}, resources: namer{},
	}
	for _, file := range slices.Concat(m.Files, m.Companions) {
		for _, b := range file.Body.Blocks {
			for name := range b.Body.Attributes {
				m.locals[name] = m.locals[name] || b.Type == "locals"
			}
			if b.Type == "resource" && len(b.Labels) == 2 && (b.Labels[0] == "keyed_count" || b.Labels[0] == "keyed_slots") {
				m.resources[b.Labels[1]] = true
			}
		}
	}
	for _, f := range filter(m.Families(), func(f *facts.Family) bool { return decisions.For(f).Converts() }) {
		c := &conversion{Decision: decisions.For(f), module: m, name: m.resources.take(nameChoices(f)...), declared: map[string]string{}}
		m.conversions = append(m.conversions, c)
		for _, member := range f.Members {
			m.convertedBy[member.Block] = c
		}
	}
	return m
}

func (m *moduleRewrite) run(upTo int) {
	m.addMovedBlocks(upTo)
	for _, file := range filter(m.Files, func(file *config.File) bool { return whyUneditable(m.Module.Module, file) == "" }) {
		for _, e := range m.editsIn(file, 0, len(file.Source), "") {
			m.files.edit(file, e)
		}
	}
	// Writing one family's declarations may call for a local of another's.
	for _, c := range m.conversions {
		c.declareResource()
	}
	for _, c := range m.conversions {
		if text := c.declarations(); text != "" {
			at := above(c.Members[0].Block)
			m.files.edit(c.Members[0].File, udiff.Edit{Start: at, End: at, New: text})
		}
	}
	if m.usesProvider {
		m.requireProvider()
	}
}

// addMovedBlocks takes each index to the key that keyed_count starts it with.
func (m *moduleRewrite) addMovedBlocks(upTo int) {
	counted := func(c *conversion) []*facts.Member {
		return filter(c.Members, func(member *facts.Member) bool { return !c.HasNames() && member.HasCount() })
	}
	members := 0
	for _, c := range m.conversions {
		members += len(counted(c))
	}
	if members == 0 {
		return
	}
	if upTo == 0 {
		upTo = min(mostIndexes, max(fewestIndexes, blocksPerModule/members))
	}
	var blocks []address.MovedBlock
	for _, c := range m.conversions {
		for _, member := range counted(c) {
			c.covers = max(upTo, c.Longest)
			kind, name, _ := strings.Cut(member.Address, ".")
			for i := range c.covers {
				from := address.Relative{{Type: kind, Name: name, Key: address.Index(i)}}
				if !slices.ContainsFunc(m.Moves, func(older address.MovedBlock) bool { return slices.Equal(older.From, from) }) {
					blocks = append(blocks, address.MovedBlock{From: from, To: address.Relative{{Type: kind, Name: name, Key: address.Name(fmt.Sprint(i))}}})
				}
			}
		}
	}
	m.files.add(m.Module.Module, "moved.tf",
		"# These blocks take objects that were created under count to their keys.\n# Keep them until every state that uses this module has applied them.\n"+address.Format(blocks))
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}
