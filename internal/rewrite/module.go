package rewrite

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// A moduleRewrite is the work on one module.
type moduleRewrite struct {
	*facts.Module
	files       fileSet
	conversions []*conversion
	// convertedBy has the blocks that leave count, or a for_each keyed by index.
	convertedBy map[*config.Block]*conversion
	// replaced has changes that are not to a reference, and removed the blocks and calls
	// of this provider that go.
	replaced []replacement
	removed  map[hclsyntax.Node]bool
	// locals and resources hand out the names of what is added.
	locals, resources namer
	usesProvider      bool
	newest            feature
}

// rewriteModule makes two passes. The first shows which helpers are used only once, and the
// second writes those where they are used.
func rewriteModule(module *facts.Module, decisions decision.Set, files fileSet, options Options) *moduleRewrite {
	m := newModuleRewrite(module, decisions, files)
	if len(m.conversions) == 0 {
		return m
	}
	first := newModuleRewrite(module, decisions, fileSet{})
	first.run()
	for i, c := range m.conversions {
		c.expectedUses = first.conversions[i].uses
	}
	m.addMovedBlocks(options)
	m.run()
	return m
}

func newModuleRewrite(module *facts.Module, decisions decision.Set, files fileSet) *moduleRewrite {
	m := &moduleRewrite{
		Module: module, files: files, convertedBy: map[*config.Block]*conversion{}, removed: map[hclsyntax.Node]bool{},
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
		c := &conversion{Decision: decisions.For(f), module: m, declared: map[string]string{}, uses: map[string]int{}}
		if m.conversions = append(m.conversions, c); f.IsConverted() {
			c.name = nameChoices(f)[0]
			continue
		}
		c.name = m.resources.take(nameChoices(f)...)
		for _, member := range f.Members {
			m.convertedBy[member.Block] = c
		}
	}
	return m
}

func (m *moduleRewrite) run() {
	for _, c := range m.conversions {
		if c.IsConverted() {
			c.rekey()
			continue
		}
		for _, member := range c.Members {
			m.replaced = append(m.replaced, c.repeatReplacement(member))
		}
	}
	for _, file := range filter(m.Files, func(file *config.File) bool {
		return whyUneditable(m.Module.Module, file) == ""
	}) {
		whole := hcl.Range{Filename: file.Path, End: hcl.Pos{Byte: len(file.Source)}}
		m.applyIn(file, whole, filter(m.replaced, func(r replacement) bool { return r.Filename == file.Path }))
	}
	for _, test := range filter(m.Tests, func(t config.Test) bool {
		return whyUneditable(m.Module.Module, t.File) == ""
	}) {
		for _, b := range test.Blocks {
			m.applyIn(test.File, b.Range(), nil)
		}
	}
	// Writing one family's resource may call for a local of another's.
	for _, c := range m.conversions {
		c.declareResource()
	}
	m.addDeclarations()
}

func (m *moduleRewrite) applyIn(file *config.File, r hcl.Range, others []replacement) {
	for _, e := range m.editsIn(r, "", others) {
		e.Start, e.End = e.Start+r.Start.Byte, e.End+r.Start.Byte
		m.files.edit(file, e)
	}
}

// addDeclarations puts each family's resources above its first member, and says once what
// each kind is for. A file's new locals stay together, in a block that it has if it can.
func (m *moduleRewrite) addDeclarations() {
	byFile, explained := map[*config.File][]*conversion{}, map[string]bool{}
	for _, c := range m.conversions {
		byFile[c.Members[0].File] = append(byFile[c.Members[0].File], c)
	}
	for _, file := range m.Files {
		var lines []string
		for _, c := range byFile[file] {
			lines = append(lines, c.localLines()...)
		}
		locals := strings.Join(append(lines, ""), "\n")
		if locals != "" {
			if existing := localsAbove(byFile[file][0].Members[0].Block); existing != nil {
				m.insertInto(file, existing, string(format([]byte(locals))))
				locals = ""
			}
		}
		for _, c := range byFile[file] {
			var text strings.Builder
			for _, r := range c.resources {
				if !explained[r.comment] {
					text.WriteString("# " + r.comment + "\n")
				}
				explained[r.comment] = true
				text.WriteString(r.text)
			}
			if locals != "" && len(c.locals) > 0 {
				text.WriteString("locals {\n" + locals + "}\n\n")
				locals = ""
			}
			if at := above(c.Members[0].Block); text.Len() > 0 {
				m.files.edit(file, udiff.Edit{Start: at, End: at, New: string(format([]byte(text.String())))})
			}
		}
	}
}

// localsAbove returns the last block of locals, on several lines, above a block, or nil.
func localsAbove(member *config.Block) (last *hclsyntax.Block) {
	for _, b := range member.File.Body.Blocks {
		if lines := b.Range(); b.Type == "locals" && lines.Start.Line < lines.End.Line &&
			lines.End.Byte <= member.Range().Start.Byte {
			last = b
		}
	}
	return last
}
