package lint

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

type expression = hclsyntax.Expression

// A module is the declarations of one folder.
type module struct {
	sources   map[string][]byte
	variables map[string]cty.Type
	locals    map[string]expression
	// blocks holds the resources, data sources and module calls, and declared
	// finds them by address.
	blocks   []*block
	declared map[string]*block
	// providerNames holds what the module calls this provider.
	providerNames []string
	silences      map[line][]string
	findings      []Finding
}

type block struct {
	*hclsyntax.Block
	address string
}

// hasState reports whether the block's instances are real objects.
func (b *block) hasState() bool { return b.Type != "data" }

func (b *block) argument(name string) expression {
	if attribute, ok := b.Body.Attributes[name]; ok {
		return attribute.Expr
	}
	return nil
}

func parseModule(files []File) *module {
	m := &module{
		sources: map[string][]byte{}, variables: map[string]cty.Type{}, locals: map[string]expression{},
		declared: map[string]*block{}, providerNames: []string{"keyed"}, silences: map[line][]string{},
	}
	for _, f := range files {
		start := hcl.Range{Filename: f.Name, Start: hcl.InitialPos}
		if bytes.IndexByte(f.Source[:min(len(f.Source), 4)], 0) >= 0 {
			m.report(syntax, start, "The file is saved as UTF-16, which the CLI cannot read.", "Save it as UTF-8.")
			continue
		}
		file, diags := hclsyntax.ParseConfig(f.Source, f.Name, hcl.InitialPos)
		if diags.HasErrors() {
			m.report(syntax, *cmp.Or(diags[0].Subject, &start), diags[0].Summary+". "+diags[0].Detail, "Correct it. Nothing else in this file was checked.")
			continue
		}
		m.sources[f.Name] = f.Source
		m.readSilences(f)
		for _, b := range file.Body.(*hclsyntax.Body).Blocks {
			m.declare(b)
		}
	}
	return m
}

func (m *module) declare(b *hclsyntax.Block) {
	declared := &block{Block: b, address: strings.Join(b.Labels, ".")}
	switch b.Type {
	case "variable":
		m.variables[declared.address] = variableType(declared)
	case "locals":
		for name, attribute := range b.Body.Attributes {
			m.locals[name] = attribute.Expr
		}
	case "terraform":
		m.readProviderNames(b)
	case "module", "data":
		declared.address = b.Type + "." + declared.address
		fallthrough
	case "resource":
		m.blocks, m.declared[declared.address] = append(m.blocks, declared), declared
	}
}

// variableType is the declared type, or failing that the default's.
func variableType(variable *block) cty.Type {
	if declared := variable.argument("type"); declared != nil {
		if hcl.ExprAsKeyword(declared) == "list" {
			return cty.List(cty.DynamicPseudoType)
		}
		t, _, _ := typeexpr.TypeConstraintWithDefaults(declared)
		return t
	}
	if fallback := variable.argument("default"); fallback != nil {
		v, _ := fallback.Value(nil)
		return v.Type()
	}
	return cty.DynamicPseudoType
}

func (m *module) readProviderNames(terraform *hclsyntax.Block) {
	for _, b := range terraform.Body.Blocks {
		for name, requirement := range b.Body.Attributes {
			if b.Type == "required_providers" && strings.Contains(m.text(requirement.Expr), `/keyed"`) {
				m.providerNames = append(m.providerNames, name)
			}
		}
	}
}

// text returns an expression as it is written.
func (m *module) text(e expression) string {
	return string(e.Range().SliceBytes(m.sources[e.Range().Filename]))
}

// name returns an expression if it is a plain reference, which unlike a literal
// can hold no secret.
func (m *module) name(e expression) string {
	if names, ok := reference(e); ok {
		return strings.Join(names, ".")
	}
	return "a list"
}
