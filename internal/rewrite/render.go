package rewrite

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// A replacement is new text for a range. The text is made only if it is used, since
// making it declares the locals that it needs.
type replacement struct {
	hcl.Range
	text func() string
}

// editsIn returns the edits in a range, counting from its start: those to its references, and
// the others that are given. Where one replacement
// contains another, only the outer one is made. It rewrites the inner text itself.
//
// index is empty for text that stays in its block. For text that is copied out of its
// block, index is what to write in place of count.index.
func (m *moduleRewrite) editsIn(within hcl.Range, index string, others []replacement) []udiff.Edit {
	start, end, found := within.Start.Byte, within.End.Byte, slices.Clone(others)
	add := func(choices ...replacement) {
		isWithin := func(r replacement) bool { return start <= r.Start.Byte && r.End.Byte <= end }
		if i := slices.IndexFunc(choices, isWithin); i >= 0 {
			found = append(found, choices[i])
		}
	}
	for _, site := range m.SitesIn(within) {
		add(m.replacementsFor(site, index)...)
	}
	slices.SortStableFunc(found, func(a, b replacement) int {
		if a.Start.Byte == b.Start.Byte {
			return b.End.Byte - a.End.Byte
		}
		return a.Start.Byte - b.Start.Byte
	})
	var edits []udiff.Edit
	done := start
	for _, r := range found {
		if r.Start.Byte >= done {
			edits = append(edits, udiff.Edit{Start: r.Start.Byte - start, End: r.End.Byte - start, New: r.text()})
			done = r.End.Byte
		}
	}
	return edits
}

// replacementsFor returns the ways to rewrite a reference, the widest first.
func (m *moduleRewrite) replacementsFor(site facts.Site, index string) []replacement {
	around, target := m.BlockAround(site), m.Target(site.Ref)
	own, member := m.convertedBy[around], m.MemberFor(around)
	if own != nil && member.IsIndex(site.Ref) {
		if index != "" {
			return []replacement{{site.SrcRange, func() string { return index }}}
		}
		return own.indexReplacements(member, site)
	}
	c := m.convertedBy[target]
	if c == nil || isUnaffected(site) {
		return nil
	}
	r := reference{conversion: c, target: m.MemberFor(target), site: site, index: index}
	if own == c && index == "" {
		r.sibling = member
	}
	return r.replacements()
}

func (m *moduleRewrite) renderRange(r hcl.Range, index string) string {
	return splice(m.TextAt(r), m.editsIn(r, index, nil))
}

func (m *moduleRewrite) renderWithIndex(e config.Expression, index string) string {
	text := m.renderRange(e.Range(), index)
	switch e.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr:
		// A line break was valid inside the original brackets, and needs brackets here
		// too.
		if strings.Contains(text, "\n") {
			return "(" + text + ")"
		}
	}
	return text
}

// render writes an expression with its references rewritten.
func (m *moduleRewrite) render(e config.Expression) string { return m.renderWithIndex(e, "") }

// operand is like render, but adds parentheses if an adjacent operator could split the
// expression.
func (m *moduleRewrite) operand(e config.Expression) string {
	if isCompound(e) {
		return "(" + m.renderRange(e.Range(), "") + ")"
	}
	return m.render(e)
}

func isCompound(e config.Expression) bool {
	switch e.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.SplatExpr:
		return true
	}
	return false
}
