package rewrite

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// The version is that of the first release with everything that a rewrite uses.
const requirement = `keyed = { source = "keyedtf/keyed", version = ">= 0.1.0" }` + "\n"

// overrideFile declares the provider where a module's own required_providers cannot. A
// module may have only one such block, but an override file adds to it.
const overrideFile = "keyed_override.tf"

// A providerPlace is a terraform block, and its required_providers if it has one.
type providerPlace struct {
	file                *config.File
	terraform, required *hclsyntax.Block
}

func providerPlaces(files []*config.File) (places []providerPlace) {
	for _, file := range files {
		for _, terraform := range filter(file.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "terraform" }) {
			place := providerPlace{file: file, terraform: terraform}
			isRequiredProviders := func(b *hclsyntax.Block) bool { return b.Type == "required_providers" }
			if required := filter(terraform.Body.Blocks, isRequiredProviders); len(required) > 0 {
				place.required = required[0]
			}
			places = append(places, place)
		}
	}
	return places
}

// hasRequirements also sees required_providers in JSON, where it looks like an argument.
func (p providerPlace) hasRequirements() bool {
	return p.required != nil || p.terraform.Body.Attributes["required_providers"] != nil
}

func providerObstacle(m *config.Module) string {
	if m.ProviderName == "" && slices.ContainsFunc(providerPlaces(m.Files), func(p providerPlace) bool {
		return p.required != nil && p.required.Body.Attributes["keyed"] != nil
	}) {
		return "required_providers has another provider called keyed. " +
			`Add one with source = "keyedtf/keyed" under another name first`
	}
	return ""
}

func (m *moduleRewrite) providerName() string { return cmp.Or(m.ProviderName, "keyed") }

// requireProvider declares the provider, unless the module does already. It returns the
// override file, if it has to use one.
func (m *moduleRewrite) requireProvider(isGenerated bool) (override string) {
	if m.ProviderName != "" {
		return ""
	}
	whole := "terraform {\n" + indented("required_providers {\n"+indented(requirement)+"}\n") + "}\n"
	// A file will do if it may be edited, and both CLIs read it.
	willDo := func(p providerPlace) bool {
		hidden := strings.TrimSuffix(p.file.Path, ".tf") + ".tofu"
		return whyUneditable(m.Module.Module, p.file) == "" && strings.HasSuffix(p.file.Path, ".tf") &&
			!slices.ContainsFunc(m.Companions, func(other *config.File) bool { return other.Path == hidden })
	}
	places := filter(providerPlaces(slices.Concat(m.Files, m.Companions)), func(p providerPlace) bool {
		return !p.file.IsOverride()
	})
	required, usable := filter(places, providerPlace.hasRequirements), filter(places, willDo)
	switch {
	case isGenerated || slices.ContainsFunc(required, func(p providerPlace) bool { return !willDo(p) }):
		return m.files.add(m.Module.Module, overrideFile, whole)
	case len(required) > 0:
		m.insertInto(required[0].file, required[0].required, requirement)
	case len(usable) > 0:
		m.insertInto(usable[0].file, usable[0].terraform, "required_providers {\n"+indented(requirement)+"}\n")
	default:
		m.files.add(m.Module.Module, "versions.tf", whole)
	}
	return ""
}

// insertInto adds text at the end of a block.
func (m *moduleRewrite) insertInto(file *config.File, b *hclsyntax.Block, text string) {
	source, opening, closing := string(file.Source), b.OpenBraceRange.End, b.CloseBraceRange.Start
	line := source[strings.LastIndexByte(source[:b.TypeRange.Start.Byte], '\n')+1:]
	margin := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	text = indentedBy(margin+"  ", text)
	// A blank line also keeps fmt from lining the old arguments up with the new.
	if b.Type != "required_providers" && len(b.Body.Attributes)+len(b.Body.Blocks) > 0 {
		text = "\n" + text
	}
	if opening.Line < closing.Line {
		at := strings.LastIndexByte(source[:closing.Byte], '\n') + 1
		m.files.edit(file, udiff.Edit{Start: at, End: at, New: text})
		return
	}
	// A block on one line can hold only one argument.
	if inside := strings.TrimSpace(source[opening.Byte:closing.Byte]); inside != "" {
		text = margin + "  " + inside + "\n" + text
	}
	m.files.edit(file, udiff.Edit{Start: opening.Byte, End: closing.Byte, New: "\n" + text + margin})
}

// dropProvider removes the declaration once the rewrite has removed the provider's last
// use, with any block or file that held nothing else.
func (m *moduleRewrite) dropProvider() {
	isUsed := len(m.removed) == 0
	for _, file := range slices.Concat(m.Files, m.Companions) {
		isUsed = isUsed || slices.ContainsFunc(file.Body.Blocks, func(b *hclsyntax.Block) bool {
			return len(b.Labels) > 0 && !m.removed[b] && (strings.HasPrefix(b.Labels[0], "keyed_") && len(b.Labels) == 2 ||
				b.Type == "provider" && b.Labels[0] == m.ProviderName)
		})
		facts.Visit(file.Body, func(e config.Expression) {
			call, isCall := e.(*hclsyntax.FunctionCallExpr)
			isUsed = isUsed || isCall && m.KeyedFunction(call) != "" && !m.removed[call]
		})
	}
	for _, p := range providerPlaces(m.Files) {
		isEditable := whyUneditable(m.Module.Module, p.file) == "" ||
			strings.HasSuffix(p.file.Path, overrideFile) && !p.file.IsLink
		if isUsed || !isEditable || p.required == nil || p.required.Body.Attributes[m.ProviderName] == nil {
			continue
		}
		gone := p.required.Body.Attributes[m.ProviderName].SrcRange
		if len(p.required.Body.Attributes) == 1 {
			if gone = p.required.Range(); len(p.terraform.Body.Attributes)+len(p.terraform.Body.Blocks) == 1 {
				gone = p.terraform.Range()
			}
		}
		if gone == p.terraform.Range() && len(p.file.Body.Blocks) == 1 &&
			(p.file.IsOverride() || !bytes.ContainsRune(p.file.Source, '#')) {
			m.files.delete(p.file)
		} else {
			m.files.edit(p.file, removal(p.file, gone.Start.Byte, gone.End.Byte))
		}
	}
}

func indented(text string) string { return indentedBy("  ", text) }

func indentedBy(margin, text string) string {
	var result strings.Builder
	for line := range strings.Lines(text) {
		result.WriteString(margin + line)
	}
	return result.String()
}
