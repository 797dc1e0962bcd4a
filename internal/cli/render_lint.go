package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/lint"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// lint writes the findings that have the same fix together.
func (p *page) lint(result lintResult) {
	for _, alike := range groupBy(result.Findings, func(f lint.Finding) string { return f.Rule + f.Fix }) {
		for _, group := range groupBy(alike, sharedMessage) {
			first := group[0]
			p.line("%s %s %s", p.bold(placeOf(first)+":"), p.bad(first.Rule+":"), first.Message)
			var others []string
			for _, f := range group[1:] {
				others = append(others, fmt.Sprintf("%s (%s:%d)", f.Block, message.Visible(filepath.Base(f.File)), f.Line))
			}
			if len(others) > 0 {
				p.line("  The same goes for %s.", message.ListUpTo(others, len(others)))
			}
		}
		p.line("  Fix: %s\n", alike[0].Fix)
	}
	p.lintTotals(result)
}

// sharedMessage is equal for findings that one message can stand for: they are about
// the same list of one module, and say the same but for the block's name.
func sharedMessage(f lint.Finding) string {
	if f.List == "" || f.List == lint.UnnamedList {
		return placeOf(f)
	}
	return strings.Join([]string{filepath.Dir(f.File), f.List, strings.TrimPrefix(f.Message, f.Block)}, "\x00")
}

func (p *page) lintTotals(result lintResult) {
	var accepted string
	if result.Accepted > 0 {
		accepted = fmt.Sprintf(" The baseline accepts %s more.", message.Number(result.Accepted))
	}
	p.line("%s in %s.%s", message.Count(len(result.Findings), "finding"), message.Count(result.Files, "file"), accepted)
}

func placeOf(f lint.Finding) string {
	return fmt.Sprintf("%s:%d:%d", message.Visible(f.File), f.Line, f.Column)
}

// groupBy keeps the order in which each group first appears.
func groupBy[T any](all []T, keyOf func(T) string) (groups [][]T) {
	places := map[string]int{}
	for _, one := range all {
		key := keyOf(one)
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], one)
	}
	return groups
}

// annotations writes GitHub's workflow commands. Characters that would end a command or
// a property are percent-encoded.
func (p *page) annotations(result lintResult) {
	inMessage := []string{"%", "%25", "\r", "%0D", "\n", "%0A"}
	text := strings.NewReplacer(inMessage...)
	property := strings.NewReplacer(slices.Concat(inMessage, []string{":", "%3A", ",", "%2C"})...)
	for _, f := range result.Findings {
		p.line("::warning file=%s,line=%d,col=%d,title=%s::%s",
			property.Replace(message.Visible(filepath.ToSlash(f.File))),
			f.Line, f.Column, f.Rule, text.Replace(f.Message+" "+f.Fix))
	}
	p.lintTotals(result)
}
