// Package lint finds, in the source of a module, the patterns that tie an
// instance to its position or to something unknown at plan time.
//
// A false alarm is worse than a miss: what cannot be told from the source alone
// is not reported.
package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A Rule is a kind of finding.
type Rule struct{ ID, Summary string }

// The rules. Their IDs appear in users' comments and scripts.
var (
	countIndex      = Rule{"count-index", "count runs over a list, so an item's position is its identity"}
	indexKey        = Rule{"index-key", "for_each is keyed by a list's index"}
	positionDerived = Rule{"position-derived", "A CIDR, priority or zone is derived from an item's position"}
	unknownKey      = Rule{"unknown-key", "A for_each key is unknown at plan time, or changes on every plan"}
	inlineCall      = Rule{"inline-call", "A keyed function is called inline in for_each"}
	syntax          = Rule{"syntax", "A file does not parse, so it was not checked"}

	Rules = []Rule{countIndex, indexKey, positionDerived, unknownKey, inlineCall, syntax}
)

// A Finding is one place at fault.
type Finding struct {
	Rule    string `json:"rule"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// A module is a module's source, and what has been found in it.
type module struct {
	*config.Module
	silences map[line][]string
	findings []Finding
}

// Module checks one module, and returns the findings in order.
func Module(source *config.Module) []Finding {
	m := &module{Module: source, silences: map[line][]string{}}
	for _, p := range m.Problems {
		m.findings = append(m.findings, Finding{syntax.ID, p.At.Filename, p.At.Start.Line, p.At.Start.Column, message.Visible(p.Fact), p.Remedy + " Nothing else in this file was checked."})
	}
	for _, f := range m.Files {
		m.readSilences(f)
	}
	for _, b := range m.Blocks {
		m.checkIdentity(b)
		m.checkUnknownKeys(b)
		m.checkInlineCalls(b)
		m.checkDerived(b)
	}
	for _, local := range m.Locals {
		m.checkDerivedIn(local, nil)
	}
	slices.SortFunc(m.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Rule, b.Rule))
	})
	return slices.Compact(m.findings)
}

func (m *module) report(rule Rule, at hcl.Range, fact, fix string) {
	if !m.isSilenced(rule, at) {
		place := m.FileOf(at).Place(at.Start)
		m.findings = append(m.findings, Finding{rule.ID, at.Filename, place.Line, place.Column, message.Visible(fact), fix})
	}
}

// name returns an expression if it is a plain reference, which unlike a literal
// can hold no secret.
func name(e config.Expression) string {
	if names, ok := config.Reference(e); ok {
		return strings.Join(names, ".")
	}
	return "a list"
}
