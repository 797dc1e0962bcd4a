// Package lint finds, in the source of a module, the patterns that tie an
// instance to its position or to something unknown at plan time.
//
// A false alarm is worse than a miss: what cannot be told from the source alone
// is not reported. Each rule is in a file of its own.
package lint

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Rule is a kind of finding.
type Rule struct {
	// ID appears in users' comments and scripts.
	ID, Summary string
	// Help says why it matters, and what to do.
	Help  string
	check func(*module) []fault
}

// Link is where the manual explains the rule.
func (r Rule) Link() string {
	return "https://github.com/keyedtf/terraform-provider-keyed/blob/main/docs/guides/lint.md#" + r.ID
}

// Rules lists every rule.
var Rules = []Rule{countIndex, indexKey, positionDerived, unknownKey, inlineCall, unmaskedItems, guardBypass, syntax}

// A fault is what a rule finds. It becomes a Finding unless a comment ignores it.
type fault struct {
	at           hcl.Range
	message, fix string
	// block names the block at fault, and list what it repeats over. Either may be
	// empty.
	block, list string
	// code goes into the fingerprint, to tell apart faults of one rule in the same
	// block.
	code string
}

// A Finding is one place at fault.
type Finding struct {
	Rule    string `json:"rule"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	Block   string `json:"block,omitempty"`
	List    string `json:"list,omitempty"`
	// Fingerprint stays the same when the code moves within its module.
	Fingerprint string `json:"fingerprint"`
}

// UnnamedList is a Finding's List where that is not a plain reference.
const UnnamedList = "a list"

// A module is the facts of a module, with the methods that the rules add.
type module struct{ *facts.Module }

// Module checks one module, and returns the findings in order.
func Module(source *config.Module) []Finding { return check(facts.Of(source), Rules) }

// FollowingPosition is Module for just the values that follow an item's position.
func FollowingPosition(source *config.Module) []Finding {
	return check(facts.Of(source), []Rule{positionDerived})
}

// UnknownKeys returns the findings of that rule in a root module, and in those that it calls.
func UnknownKeys(source *config.Tree) (findings []Finding) {
	for _, m := range facts.OfTree(source).Modules {
		findings = append(findings, check(m, []Rule{unknownKey})...)
	}
	return findings
}

func check(of *facts.Module, rules []Rule) []Finding {
	m := &module{of}
	silences := readSilences(m.Module.Module)
	var findings []Finding
	for _, rule := range rules {
		for _, f := range rule.check(m) {
			if silences.covers(rule.ID, f.at) {
				continue
			}
			place := m.FileOf(f.at).Place(f.at.Start)
			sum := sha256.Sum256([]byte(strings.Join([]string{rule.ID, filepath.ToSlash(m.Dir), f.block, f.code}, "\x00")))
			findings = append(findings, Finding{
				Rule: rule.ID, File: f.at.Filename, Line: place.Line,
				Column: place.Column, Message: message.Visible(f.message), Fix: f.fix,
				Block: message.Visible(f.block), List: message.Visible(f.list), Fingerprint: fmt.Sprintf("%x", sum[:12]),
			})
		}
	}
	return inOrder(findings)
}

func inOrder(findings []Finding) []Finding {
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(findings, func(a, b Finding) bool {
		return a.File == b.File && a.Line == b.Line && a.Column == b.Column && a.Rule == b.Rule
	})
}

// listOf names what a block's family counts over, or is empty.
func (m *module) listOf(b *config.Block) string {
	member := m.MemberFor(b)
	if member == nil || member.Family.Size == nil {
		return ""
	}
	f := member.Family
	if list := cmp.Or(f.List, f.StandsFor); list != nil {
		return name(list)
	}
	if local := f.Members[0].SizeName; local != "" {
		return "local." + local
	}
	if lists := m.ListsCounted(f.Size); len(lists) > 0 {
		return name(lists[0])
	}
	return name(f.Size)
}

// name returns the text of a plain reference, or else UnnamedList. Any other expression
// could hold a secret.
func name(e config.Expression) string {
	if names := facts.Spelling(e); names != nil {
		return strings.Join(names, ".")
	}
	return UnnamedList
}

// forEachBlock calls a check for each block that has for_each.
func (m *module) forEachBlock(check func(b *config.Block, forEach config.Expression)) {
	for _, b := range m.Blocks {
		if forEach := b.Argument("for_each"); forEach != nil {
			check(b, forEach)
		}
	}
}
