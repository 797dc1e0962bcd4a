package fix

import (
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Result is what a fix found and did.
type Result struct {
	// Clean is set when nothing was left, and the last plan, if any, is safe to apply.
	Clean     bool              `json:"clean"`
	Converted []ConvertedFamily `json:"converted"`
	Left      []LeftFamily      `json:"left"`
	// FollowsPosition lists what still changes when an item changes position.
	FollowsPosition []Remark `json:"follows_position"`
	// Files were changed, or would be. StateFile is the one with blocks for this state alone.
	Files     []string `json:"files"`
	StateFile string   `json:"state_file,omitempty"`
	Written   bool     `json:"written"`
	Proven    bool     `json:"proven"`
	// Validated is set if validate passed in place of a proof. WhyNotValidated says why it did not run.
	Validated       bool   `json:"validated"`
	WhyNotValidated string `json:"why_not_validated,omitempty"`
	// UsesProvider is set if the new code needs the provider.
	UsesProvider bool `json:"uses_provider"`
	// Diff is set for a dry run, and applies in DiffFolder.
	Diff       string `json:"diff,omitempty"`
	DiffFolder string `json:"diff_folder,omitempty"`
	// Collections has what check finds in the plan of the rewritten code.
	Collections match.Report `json:"collections"`
}

// A ConvertedFamily is blocks that now share keys.
type ConvertedFamily struct {
	Blocks []string `json:"blocks"`
	// Keys is names or numbers, and From is what gives them, in the blocks' module.
	Keys decision.Scheme `json:"keys"`
	From string          `json:"from"`
	// WhyNumbers says why names were not safe, if they were considered.
	WhyNumbers string `json:"why_numbers,omitempty"`
	// Covers is how many indexes have moved blocks in the module.
	Covers int `json:"covers,omitempty"`
	// Gone lists the instances of items that were already deleted from the list.
	Gone []string `json:"gone,omitempty"`
}

// A LeftFamily is blocks that are still identified by position.
type LeftFamily struct {
	Blocks []string `json:"blocks"`
	File   string   `json:"file"`
	Line   int      `json:"line"`
	Reason string   `json:"reason"`
}

// blocksOf returns the members' addresses, in the first call of their module.
func blocksOf(f *facts.Family) []string {
	var blocks []string
	for _, member := range f.Members {
		blocks = append(blocks, message.Visible(f.Address(member)))
	}
	return blocks
}

func (f Fix) result(rewritten draft) (result Result, err error) {
	result = Result{
		Converted: []ConvertedFamily{}, Left: []LeftFamily{}, FollowsPosition: []Remark{}, Files: []string{},
		StateFile: message.Visible(rewritten.StateFile), Written: len(rewritten.Changes) > 0 && !f.DryRun,
		UsesProvider: rewritten.UsesProvider, Collections: append(match.Report{}, rewritten.findings...),
	}
	for _, d := range rewritten.decisions.All {
		if first := d.Members[0]; !d.Converts() {
			result.Left = append(result.Left, LeftFamily{blocksOf(d.Family), message.Visible(first.File.Path), first.File.Place(first.TypeRange.Start).Line, message.Visible(d.Refusal)})
			continue
		}
		done := rewritten.Converted[d.ID()]
		converted := ConvertedFamily{Blocks: blocksOf(d.Family), Keys: decision.Numbers, From: done.Keys, WhyNumbers: message.Visible(d.WhyNumbers), Covers: done.Covers}
		if d.HasNames() {
			converted.Keys = decision.Names
		}
		for _, o := range rewritten.evidence.on(d) {
			for _, gone := range o.Gone {
				converted.Gone = append(converted.Gone, gone.Address.String())
			}
		}
		result.Converted = append(result.Converted, converted)
	}
	for _, call := range rewritten.decisions.Tree.Unfollowed {
		if b := call.Block; len(f.Only) == 0 {
			result.Left = append(result.Left, LeftFamily{
				[]string{message.Visible(call.Path.String())}, message.Visible(b.File.Path), b.File.Place(b.TypeRange.Start).Line,
				"its source is built from a variable, so the blocks inside it were not read. Run init first, or run fix --no-plan in that module's folder",
			})
		}
	}
	result.FollowsPosition = append(result.FollowsPosition, rewritten.remarks()...)
	for _, change := range rewritten.Changes {
		result.Files = append(result.Files, message.Visible(change.Path))
	}
	result.Proven, result.Clean = result.Written && !f.NoPlan, len(result.Left)+len(rewritten.findings) == 0
	result.WhyNotValidated, result.Validated = rewritten.whyNotValidated, result.Written && f.NoPlan && rewritten.whyNotValidated == ""
	if f.DryRun {
		result.Diff, result.DiffFolder, err = edit.Diff(f.Stack.Dir, rewritten.Changes)
	}
	return result, err
}
