package cli

import (
	"cmp"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/fix"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

func (p *page) fix(result fix.Result) {
	blocks := p.converted(result.Converted, len(result.Roots) > 1)
	if len(result.FollowsPosition) > 0 {
		p.line("%s", p.bold("Still follows position"))
		for _, remark := range result.FollowsPosition {
			p.line("  %s:%d: %s.", remark.File, remark.Line, message.Visible(remark.Text))
		}
		p.line("")
	}
	left := p.left(result.Left)
	p.findings(result.Collections)
	if blocks+left == 0 {
		p.line("%s", p.good("Nothing to fix: no block's instances are identified by their position in a list."))
		return
	}
	p.line("%s converted, %s left.", message.Count(blocks, "block"), message.Number(left))
	p.whatNext(result)
}

func (p *page) converted(families []fix.ConvertedFamily, withFolders bool) (blocks int) {
	if len(families) == 0 {
		return 0
	}
	p.line("%s", p.bold("Converted"))
	for _, alike := range groupBy(families, func(f fix.ConvertedFamily) string {
		return string(f.Keys) + generalReason(f)
	}) {
		blocks += p.similarFamilies(alike, withFolders)
	}
	p.line("")
	return blocks
}

// generalReason is why a family has numbers, in words that fit any other.
func generalReason(f fix.ConvertedFamily) string {
	return strings.Replace(f.WhyNumbers, "--key "+f.Blocks[0]+"=", "--key ADDRESS=", 1)
}

// similarFamilies writes families that have the same kind of key for the same reason.
func (p *page) similarFamilies(families []fix.ConvertedFamily, withFolders bool) (blocks int) {
	const mostShown = 4
	margin := "  "
	if why := families[0].WhyNumbers; why != "" {
		if len(families) > 1 {
			why = generalReason(families[0])
		}
		p.line("  Names are not safe for %s, because %s.",
			message.Plural(len(families), "this family", "these families"), why)
		margin = "    "
	}
	var unshown int
	for i, f := range families {
		if blocks += len(f.Blocks); i >= mostShown && len(f.Gone) == 0 {
			unshown += len(f.Blocks)
			continue
		}
		what := message.ListUpTo(f.Blocks, 3)
		if withFolders {
			what += ", in " + f.Module
		}
		p.line("%s%s: %s from %s.", margin, what, f.Keys, message.Visible(f.From))
		if len(f.Gone) > 0 {
			p.line("%s  %s", margin, p.unsure("The plan destroys what you deleted from the list: "+message.List(f.Gone)+"."))
		}
	}
	if unshown > 0 {
		p.line("%sAnd %s. --format json lists them.", margin, message.Count(unshown, "other block"))
	}
	return blocks
}

// left writes each reason once.
func (p *page) left(families []fix.LeftFamily) (blocks int) {
	for i, alike := range groupBy(families, func(f fix.LeftFamily) string { return f.Reason }) {
		if i == 0 {
			p.line("%s", p.bad("Left as it was"))
		}
		var names []string
		for _, f := range alike {
			names = append(names, f.Blocks...)
		}
		blocks += len(names)
		p.line("  %s:%d: %s\n    Because %s.", alike[0].File, alike[0].Line, message.ListUpTo(names, 3), alike[0].Reason)
	}
	if blocks > 0 {
		p.line("")
	}
	return blocks
}

func (p *page) whatNext(result fix.Result) {
	files, covers, edited := message.ListUpTo(result.Files, 6), 0, false
	for _, f := range result.Converted {
		if edited = edited || len(f.Gone) > 0; f.Covers > 0 && !f.CoversAll {
			covers = min(cmp.Or(covers, f.Covers), f.Covers)
		}
	}
	plans := "another plan"
	if len(result.Roots) > 1 {
		plans += " of each of the " + message.Count(len(result.Roots), "root")
	}
	switch {
	case len(result.Files) == 0:
		p.line("No file was changed.")
		return
	case !result.Written:
		where := ""
		if result.DiffFolder != "." {
			where = " The diff applies in " + result.DiffFolder + "."
		}
		p.line("This was a dry run: nothing was changed, and nothing was proved.%s", where)
	case result.Proven && edited:
		p.line("Changed %s, and proved with %s that the other items keep their objects.", files, plans)
	case result.Proven:
		p.line("Changed %s, and proved with %s that the rewrite changes no object and no output.", files, plans)
	case result.Validated:
		p.line("Changed %s, and the new code passes validate. Nothing was proved, since no plan was made.", files)
	default:
		p.line("Changed %s. Nothing was proved, since no plan was made.", files)
		p.line("The new code was not validated, because %s.", result.WhyNotValidated)
	}
	if len(result.Roots) > 1 && result.StateFile != "" {
		p.line("The moves to names in %s are each for one state alone. Delete them once it has been applied.",
			message.ListUpTo(result.StateFiles, 6))
	} else if result.StateFile != "" {
		p.line("The moves to names in %s are for this state alone. Delete them once it has been applied.",
			message.List(result.StateFiles))
	}
	for _, note := range result.Notes {
		p.line("%s", p.unsure(note))
	}
	if covers > 0 {
		p.line("The moves to numbers fit every state with up to %s in a list. "+
			"A longer list gets a warning, and needs migrate.", message.Count(covers, "item"))
	}
	switch {
	case len(result.Collections) > 0:
		p.line("%s", p.bad("Do not apply yet: the plan has the findings above."))
	case result.Proven:
		p.line("Next: read the diff and apply it, before you make any other change to a list.")
	case result.Written && !result.Proven:
		p.line("Next: in a configuration that uses the module, run init and check. Apply before you edit any list.")
	}
}
