// Package lint finds, in the source of a module, the patterns that tie an
// instance to its position or to something unknown at plan time.
//
// A false alarm is worse than a miss: what cannot be told from the source alone
// is not reported.
package lint

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A File is the source of one .tf or .tofu file.
type File struct {
	Name   string
	Source []byte
}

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

// Module checks the files of one module, and returns the findings in order.
func Module(files []File) []Finding {
	m := parseModule(files)
	for _, b := range m.blocks {
		m.checkIdentity(b)
		m.checkUnknownKeys(b)
		m.checkInlineCalls(b)
		m.checkDerived(b)
	}
	for _, local := range m.locals {
		m.checkDerivedIn(local, nil)
	}
	slices.SortFunc(m.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Rule, b.Rule))
	})
	return slices.Compact(m.findings)
}

func (m *module) report(rule Rule, at hcl.Range, fact, fix string) {
	if !m.isSilenced(rule, at) {
		m.findings = append(m.findings, Finding{rule.ID, at.Filename, at.Start.Line, at.Start.Column, message.Visible(fact), fix})
	}
}
