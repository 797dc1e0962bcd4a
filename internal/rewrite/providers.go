package rewrite

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

const requirement = "keyed = {\n  source = \"keyedtf/keyed\"\n}\n"

// A providerPlace is the required_providers or terraform block that the provider is
// to be declared in. It is empty if the module has neither.
type providerPlace struct {
	file  *config.File
	block *hclsyntax.Block
}

func findProviderPlace(m *config.Module) (place providerPlace, obstacle string) {
	for _, file := range m.Files {
		if file.IsOverride() || m.ProviderName != "" {
			continue
		}
		uneditable := whyUneditable(m, file)
		for _, terraform := range filter(file.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "terraform" }) {
			required := filter(terraform.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "required_providers" })
			switch {
			case uneditable != "" && (len(required) > 0 || terraform.Body.Attributes["required_providers"] != nil):
				return place, "the provider must be added to required_providers in " + uneditable + `. Add keyed = { source = "keyedtf/keyed" } there first`
			case len(required) > 0 && required[0].Body.Attributes["keyed"] != nil:
				return place, `required_providers has another provider called keyed. Add one with source = "keyedtf/keyed" under another name first`
			case len(required) > 0:
				return providerPlace{file, required[0]}, ""
			case uneditable == "" && place.block == nil:
				place = providerPlace{file, terraform}
			}
		}
	}
	return place, ""
}

func (m *moduleRewrite) providerName() string { return cmp.Or(m.ProviderName, "keyed") }

// requireProvider declares the provider, unless the module does already.
func (m *moduleRewrite) requireProvider() {
	if m.ProviderName != "" {
		return
	}
	place, _ := findProviderPlace(m.Module.Module)
	text := requirement
	if place.block == nil || place.block.Type == "terraform" {
		text = "required_providers {\n" + indented(text) + "}\n"
	}
	if place.block == nil {
		m.files.add(m.Module.Module, "versions.tf", "terraform {\n"+indented(text)+"}\n")
		return
	}
	source, opening, closing := string(place.file.Source), place.block.OpenBraceRange.End, place.block.CloseBraceRange.Start
	line := source[strings.LastIndexByte(source[:place.block.TypeRange.Start.Byte], '\n')+1:]
	margin := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	text = indentedBy(margin+"  ", text)
	if place.block.Type == "terraform" && len(place.block.Body.Attributes)+len(place.block.Body.Blocks) > 0 {
		text = "\n" + text
	}
	if opening.Line < closing.Line {
		at := strings.LastIndexByte(source[:closing.Byte], '\n') + 1
		m.files.edit(place.file, udiff.Edit{Start: at, End: at, New: text})
		return
	}
	// A block on one line can hold only one argument.
	if inside := strings.TrimSpace(source[opening.Byte:closing.Byte]); inside != "" {
		text = margin + "  " + inside + "\n" + text
	}
	m.files.edit(place.file, udiff.Edit{Start: opening.Byte, End: closing.Byte, New: "\n" + text + margin})
}

func indented(text string) string { return indentedBy("  ", text) }

func indentedBy(margin, text string) string {
	var result strings.Builder
	for line := range strings.Lines(text) {
		result.WriteString(margin + line)
	}
	return result.String()
}
