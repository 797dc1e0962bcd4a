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

// A silence is a "keyed:ignore RULE" comment, and the lines that it is about.
type silence struct {
	rule        string
	first, last int
}

// silences holds each file's comments, by the file's path.
type silences map[string][]silence

// readSilences finds the comments. One that ends a line of code is about that line. One
// on its own is about the next line of code, and the whole of a block that starts there.
func readSilences(m *config.Module) silences {
	all := silences{}
	for _, f := range m.Files {
		if f.IsJSON() || !bytes.Contains(f.Source, []byte("keyed:ignore")) {
			continue
		}
		blockEnds := map[int]int{}
		_ = hclsyntax.VisitAll(f.Body, func(node hclsyntax.Node) hcl.Diagnostics {
			if b, ok := node.(*hclsyntax.Block); ok {
				blockEnds[b.TypeRange.Start.Line] = b.CloseBraceRange.End.Line
			}
			return nil
		})
		tokens, _ := hclsyntax.LexConfig(f.Source, f.Path, hcl.InitialPos)
		var pending []string
		lastCode := 0
		for _, token := range tokens {
			switch line := token.Range.Start.Line; token.Type {
			case hclsyntax.TokenNewline:
			case hclsyntax.TokenComment:
				for _, found := range silenceComment.FindAllSubmatch(token.Bytes, -1) {
					if lastCode == line {
						all[f.Path] = append(all[f.Path], silence{string(found[1]), line, line})
					} else {
						pending = append(pending, string(found[1]))
					}
				}
			default:
				for _, rule := range pending {
					all[f.Path] = append(all[f.Path], silence{rule, line, max(line, blockEnds[line])})
				}
				pending, lastCode = nil, line
			}
		}
	}
	return all
}

func (all silences) covers(rule string, at hcl.Range) bool {
	return slices.ContainsFunc(all[at.Filename], func(s silence) bool {
		return s.rule == rule && s.first <= at.Start.Line && at.Start.Line <= s.last
	})
}
