package lint

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

var silenceComment = regexp.MustCompile(`keyed:ignore[ \t]+([a-z-]+)`)

type line struct {
	file   string
	number int
}

// readSilences notes each "keyed:ignore RULE" comment. One that ends a line of
// code is about that line; one on its own is about the next line of code.
func (m *module) readSilences(f *config.File) {
	if f.Body == nil || f.IsJSON() || !bytes.Contains(f.Source, []byte("keyed:ignore")) {
		return
	}
	tokens, _ := hclsyntax.LexConfig(f.Source, f.Path, hcl.InitialPos)
	var pending []string
	lastCode := 0
	for _, token := range tokens {
		here := line{f.Path, token.Range.Start.Line}
		switch token.Type {
		case hclsyntax.TokenNewline:
		case hclsyntax.TokenComment:
			for _, found := range silenceComment.FindAllSubmatch(token.Bytes, -1) {
				if lastCode == here.number {
					m.silences[here] = append(m.silences[here], string(found[1]))
				} else {
					pending = append(pending, string(found[1]))
				}
			}
		default:
			m.silences[here], pending, lastCode = append(m.silences[here], pending...), nil, here.number
		}
	}
}

func (m *module) isSilenced(rule Rule, at hcl.Range) bool {
	return slices.Contains(m.silences[line{at.Filename, at.Start.Line}], rule.ID)
}
