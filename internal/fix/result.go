package fix

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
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
	// Notes say what the user has yet to do, or might want to.
	Notes []string `json:"notes"`
	// Roots are the folders that were given.
	Roots []string `json:"roots"`
	// Files were changed, or would be. StateFiles have blocks for one state alone, and
	// StateFile is the first of those.
	Files      []string `json:"files"`
	StateFiles []string `json:"state_files,omitempty"`
	StateFile  string   `json:"state_file,omitempty"`
	Written    bool     `json:"written"`
	Proven     bool     `json:"proven"`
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
	// Module is the folder that declares them.
	Module string `json:"module"`
	// Keys is names or numbers, and From is what gives them, in the blocks' module.
	Keys decision.Scheme `json:"keys"`
	From string          `json:"from"`
	// WhyNumbers says why names were not safe, if they were considered.
	WhyNumbers string `json:"why_numbers,omitempty"`
	// Covers is how many indexes have moved blocks in the module.
	Covers int `json:"covers,omitempty"`
	// CoversAll is set if those are known to be enough for every state.
	CoversAll bool `json:"covers_all,omitempty"`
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

func (f Fix) result(d draft) (result Result, err error) {
	result = Result{
		Converted: []ConvertedFamily{}, Left: d.unfollowed(len(f.Only) == 0),
		FollowsPosition: append([]Remark{}, d.remarks()...),
		Notes:           append([]string{}, d.Notes...), Files: []string{}, Written: len(d.Changes) > 0 && !f.DryRun,
		UsesProvider: slices.ContainsFunc(d.seen.roots, d.needsProvider), Collections: append(match.Report{}, d.findings...),
	}
	for _, c := range d.choices {
		if c.Converts() {
			result.Converted = append(result.Converted, d.converted(c))
		} else {
			result.Left = append(result.Left, left(blocksOf(c.Family), c.Members[0].Block, c.Refusal))
		}
	}
	for _, r := range d.seen.roots {
		result.Roots = append(result.Roots, message.Visible(r.Dir))
	}
	for _, change := range d.Changes {
		result.Files = append(result.Files, message.Visible(change.Path))
	}
	for _, path := range d.StateFiles {
		result.StateFiles = append(result.StateFiles, message.Visible(path))
		result.StateFile = result.StateFiles[0]
	}
	result.Proven, result.Clean = result.Written && !f.NoPlan, len(result.Left)+len(d.findings) == 0
	result.WhyNotValidated, result.Validated = d.whyNotValidated, result.Written && f.NoPlan && d.whyNotValidated == ""
	if f.DryRun {
		result.Diff, result.DiffFolder, err = edit.Diff(".", d.Changes)
	}
	return result, err
}

func left(blocks []string, first *config.Block, reason string) LeftFamily {
	return LeftFamily{blocks, message.Visible(first.File.Path),
		first.File.Place(first.TypeRange.Start).Line, message.Visible(reason)}
}

// unfollowed lists the module calls that could not be read, if all blocks were asked for.
func (d draft) unfollowed(wanted bool) []LeftFamily {
	all := []LeftFamily{}
	if !wanted {
		return all
	}
	for _, r := range d.seen.roots {
		for _, call := range r.tree.Unfollowed {
			all = append(all, left([]string{message.Visible(call.Path.String())}, call.Block,
				"its source is built from a variable, so the blocks inside it were not read. "+
					"Run init first, or run fix --no-plan in that module's folder"))
		}
	}
	return all
}

func (d draft) converted(c choice) ConvertedFamily {
	done := d.Converted[c.ID()]
	converted := ConvertedFamily{
		Blocks: blocksOf(c.Family), Module: message.Visible(c.Module.Dir), Keys: decision.Numbers, From: done.Keys,
		WhyNumbers: message.Visible(c.WhyNumbers), Covers: done.Covers, CoversAll: done.Covers > 0 && c.Existing != nil,
	}
	if c.HasNames() {
		converted.Keys = decision.Names
	}
	for _, r := range d.seen.roots {
		if !c.edited[r] {
			continue
		}
		for _, outcome := range d.evidence[r][c.ID()] {
			for _, gone := range outcome.Gone {
				converted.Gone = append(converted.Gone, gone.Address.String())
			}
		}
	}
	return converted
}
