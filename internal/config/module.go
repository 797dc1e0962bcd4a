// Package config loads modules as the CLIs read them. What they mean is for facts to say.
package config

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// A Module is the declarations of one folder, with override files applied.
type Module struct {
	Dir   string
	Files []*File
	// Companions may refer to its blocks, but are not always part of it: the files that only
	// the other CLI reads, and those that Terragrunt copies beside it.
	Companions []*File
	// Tests are the parts of test files that run this module, wherever in the tree they are.
	Tests []Test
	// Problems has an entry for each file that could not be read.
	Problems []Problem
	// Blocks holds the resources, data sources and module calls, in order.
	Blocks             []*Block
	Locals             map[string]Expression
	Variables, Outputs map[string]*Block
	Moves              []address.MovedBlock
	// ProviderName is what required_providers calls this provider, if anything.
	ProviderName string

	files    map[string]*File
	declared map[string]*Block
}

// A Block is a resource, data source, module call, variable or output.
type Block struct {
	*hclsyntax.Block
	// Address is how its own module refers to it.
	Address string
	File    *File
	// Overridden is set when Body includes an override file's changes.
	Overridden bool
}

// HasState reports whether the block's instances are real objects.
func (b *Block) HasState() bool { return b.Type == "resource" || b.Type == "module" }

// Argument returns the expression of an argument, or nil.
func (b *Block) Argument(name string) Expression {
	if attribute, ok := b.Body.Attributes[name]; ok {
		return attribute.Expr
	}
	return nil
}

// FileNames lists the files in a folder.
func FileNames(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// LoadModule reads the files in a folder that the dialect's CLI would.
func LoadModule(dir string, dialect Dialect) (*Module, error) {
	names, err := FileNames(dir)
	var files []*File
	for _, name := range names {
		if dialect.Reads(name, names) {
			files = append(files, ReadFile(filepath.Join(dir, name)))
		}
	}
	return NewModule(dir, files), err
}

// NewModule parses files. One that does not parse does not hide the others.
func NewModule(dir string, files []*File) *Module {
	m := &Module{
		Dir: dir, Files: files, Locals: map[string]Expression{}, Variables: map[string]*Block{},
		Outputs: map[string]*Block{}, files: map[string]*File{}, declared: map[string]*Block{},
	}
	for _, overrides := range []bool{false, true} {
		for _, f := range files {
			if f.IsOverride() != overrides {
				continue
			}
			m.files[f.Path] = f
			if problem := f.parse(); problem != nil {
				m.Problems = append(m.Problems, *problem)
			}
			for _, b := range f.Body.Blocks {
				m.declare(f, b)
			}
		}
	}
	return m
}

func (m *Module) declare(f *File, b *hclsyntax.Block) {
	block := &Block{Block: b, Address: AddressOf(b), File: f}
	switch b.Type {
	case "locals":
		for name, attribute := range b.Body.Attributes {
			m.Locals[name] = attribute.Expr
		}
	case "terraform":
		m.readProviderName(block)
	case "moved":
		// The CLI reports a malformed block better than this package could.
		if from, to := block.Argument("from"), block.Argument("to"); from != nil && to != nil {
			if moved := (address.MovedBlock{From: address.RelativeIn(from), To: address.RelativeIn(to)}); moved.From != nil &&
				moved.To != nil {
				m.Moves = append(m.Moves, moved)
			}
		}
	case "variable", "output":
		all := m.Variables
		if b.Type == "output" {
			all = m.Outputs
		}
		if !all[block.Address].takeOverride(block) {
			all[block.Address] = block
		}
	case "resource", "module", "data", "ephemeral":
		if !m.declared[block.Address].takeOverride(block) {
			m.Blocks, m.declared[block.Address] = append(m.Blocks, block), block
		}
	}
}

// AddressOf returns the Address that a top-level block declares.
func AddressOf(b *hclsyntax.Block) string {
	if b.Type == "resource" || b.Type == "variable" || b.Type == "output" {
		return strings.Join(b.Labels, ".")
	}
	return b.Type + "." + strings.Join(b.Labels, ".")
}

// takeOverride merges another block into b, if b exists and the other is in an
// override file. Its arguments replace b's, and so do its kinds of nested block.
func (b *Block) takeOverride(other *Block) bool {
	if b == nil || !other.File.IsOverride() {
		return false
	}
	merged, body := *b.Block, *b.Body
	body.Attributes = maps.Clone(body.Attributes)
	maps.Copy(body.Attributes, other.Body.Attributes)
	body.Blocks = append(slices.DeleteFunc(slices.Clone(body.Blocks), func(own *hclsyntax.Block) bool {
		return own.Type != "lifecycle" &&
			slices.ContainsFunc(other.Body.Blocks, func(theirs *hclsyntax.Block) bool { return theirs.Type == own.Type })
	}), other.Body.Blocks...)
	merged.Body = &body
	b.Block, b.Overridden = &merged, true
	return true
}

func (m *Module) readProviderName(terraform *Block) {
	requirements := Attributes(terraform.Argument("required_providers")) // As JSON gives them.
	for _, b := range terraform.Body.Blocks {
		for name, requirement := range b.Body.Attributes {
			if b.Type == "required_providers" {
				requirements[name] = requirement.Expr
			}
		}
	}
	for name, requirement := range requirements {
		if strings.HasSuffix(LiteralString(Attributes(requirement)["source"]), "/keyed") {
			m.ProviderName = name
		}
	}
}

// Block returns the resource, data source or module call at an address, or nil.
func (m *Module) Block(address string) *Block { return m.declared[address] }

// VariableType is a variable's declared type, or failing that its default's.
func (m *Module) VariableType(name string) cty.Type {
	variable, ok := m.Variables[name]
	if !ok {
		return cty.DynamicPseudoType
	}
	if declared := variable.Argument("type"); declared != nil {
		if hcl.ExprAsKeyword(declared) == "list" {
			return cty.List(cty.DynamicPseudoType)
		}
		t, _, _ := typeexpr.TypeConstraintWithDefaults(declared)
		return t
	}
	if fallback := variable.Argument("default"); fallback != nil {
		v, _ := fallback.Value(nil)
		return v.Type()
	}
	return cty.DynamicPseudoType
}

// FileOf returns the file that a range is in.
func (m *Module) FileOf(r hcl.Range) *File { return m.files[r.Filename] }

// Text returns an expression as it is written.
func (m *Module) Text(e Expression) string { return m.TextAt(e.Range()) }

// TextAt returns what is written in a range.
func (m *Module) TextAt(r hcl.Range) string { return string(r.SliceBytes(m.FileOf(r).native)) }
