package config

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A JSON file is translated to native syntax, so that one analysis serves both.
// Without a schema a nested block cannot be told from an object, so it becomes
// an argument.

var topLevelBlocks = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "check", LabelNames: []string{"name"}},
	{Type: "run", LabelNames: []string{"name"}},
	{Type: "locals"}, {Type: "terraform"}, {Type: "moved"}, {Type: "removed"}, {Type: "import"},
}}

// bareArguments are those whose strings hold an expression, not a template. So do
// bareLists, in any block.
var (
	bareArguments = []string{"moved.from", "moved.to", "removed.from", "import.to", "variable.type"}
	bareLists     = []string{"depends_on", "replace_triggered_by", "expect_failures"}
)

type translation struct {
	source []byte
	bytes.Buffer
	origins []hcl.Pos
}

func nativeFromJSON(source []byte, path string) ([]byte, []hcl.Pos, hcl.Diagnostics) {
	file, diags := hcljson.Parse(source, path)
	if diags.HasErrors() {
		return nil, nil, diags
	}
	content, _, diags := file.Body.PartialContent(topLevelBlocks)
	t := translation{source: source}
	for _, block := range content.Blocks {
		t.line(block.DefRange.Start, block.Type+" "+strings.Join(message.QuoteAll(block.Labels), " ")+" {")
		// A nested block may be repeated, which is an error only for an argument.
		attributes, _ := block.Body.JustAttributes()
		for _, a := range inOrder(attributes) {
			if hclsyntax.ValidIdentifier(a.Name) {
				t.line(a.NameRange.Start, a.Name+" = "+
					t.expression(a.Expr, slices.Contains(bareArguments, block.Type+"."+a.Name) || slices.Contains(bareLists, a.Name)))
			}
		}
		t.line(block.DefRange.Start, "}")
	}
	return t.Bytes(), t.origins, diags
}

func inOrder(attributes hcl.Attributes) []*hcl.Attribute {
	var all []*hcl.Attribute
	for _, a := range attributes {
		all = append(all, a)
	}
	slices.SortFunc(all, func(a, b *hcl.Attribute) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	return all
}

func (t *translation) line(origin hcl.Pos, text string) {
	t.WriteString(text + "\n")
	for range strings.Count(text, "\n") + 1 {
		t.origins = append(t.origins, origin)
	}
}

func (t *translation) expression(e hcl.Expression, bare bool) string {
	var parts []string
	if pairs, diags := hcl.ExprMap(e); !diags.HasErrors() {
		for _, pair := range pairs {
			key := t.expression(pair.Key, false)
			parts = append(parts, key+" = "+t.expression(pair.Value, slices.Contains(bareLists, strings.Trim(key, `"`))))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	if elements, diags := hcl.ExprList(e); !diags.HasErrors() {
		for _, element := range elements {
			parts = append(parts, t.expression(element, bare))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	// With no context, a string is taken literally.
	switch v, _ := e.Value(nil); {
	case v.Type() != cty.String:
		return string(e.Range().SliceBytes(t.source))
	case bare && isExpression(v.AsString()):
		return v.AsString()
	default:
		return quoteTemplate(v.AsString())
	}
}

// quoteTemplate escapes a template's literal text, and leaves its expressions.
func quoteTemplate(template string) string {
	tokens, _ := hclsyntax.LexTemplate([]byte(template), "", hcl.InitialPos)
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var quoted strings.Builder
	depth, done := 0, 0
	for _, token := range tokens {
		text := template[done:token.Range.End.Byte]
		switch done = token.Range.End.Byte; token.Type {
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenTemplateSeqEnd:
			depth--
		default:
			if depth == 0 {
				text = escape.Replace(text)
			}
		}
		quoted.WriteString(text)
	}
	return `"` + quoted.String() + `"`
}

func isExpression(text string) bool {
	_, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	return !diags.HasErrors()
}
