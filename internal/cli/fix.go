package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

func newFixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix [flags] [-- PLAN_ARGS...]",
		Short: "Rewrite blocks that count over a list, move their state, and prove it",
		Long: `Rewrite every block whose instances stand for a list's items, in this folder and
the local modules that it calls, so that editing one item changes only that item.

fix writes the moved blocks too, and plans before and after to prove that no
object and no output changes. If the proof fails, every file is left as it was.
It never applies. Exits with 2 if some blocks were left.`,
		Example: `  ` + program + ` fix --dry-run
  ` + program + ` fix -- -var-file=prod.tfvars
  ` + program + ` fix --no-plan    # in a shared module`,
	}
	keys := &choice{name: migrate.KeysAuto, choices: []string{migrate.KeysAuto, migrate.KeysNames, migrate.KeysNumbers}, kind: "KIND"}
	f, output := migrate.Fix{Planner: addPlanner(cmd)}, addFormat(cmd)
	keys.addTo(cmd, "keys", "names, numbers, or auto for names where they are safe")
	flags := cmd.Flags()
	flags.Func("key", "the attributes to name one block's family by, as `ADDRESS=PATH[,PATH]`; may be repeated", func(text string) error {
		given, err := migrate.ParseKeyPaths(text)
		f.KeyPaths = append(f.KeyPaths, given)
		return err
	})
	flags.Var((*addresses)(&f.Only), "only", "convert just this block's family; may be repeated")
	flags.BoolVar(&f.Plain, "plain", false, "use names through a for expression, and add no provider")
	flags.BoolVar(&f.NoPlan, "no-plan", false, "for a module with no state: use numbers, run no CLI, and prove nothing")
	flags.IntVar(&f.UpTo, "up-to", 0, "cover `N` indexes with moved blocks, for numbers (default 32, or as few as 8 in a large module)")
	flags.BoolVar(&f.DryRun, "dry-run", false, "print a diff, and leave everything as it was")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		f.Keys = keys.name
		if err := settleFixFlags(&f, flags.Changed("up-to")); err != nil {
			return err
		}
		result, err := f.Run(cmd.Context())
		if err != nil {
			return err
		}
		if f.DryRun && output.name == formatText {
			// The diff alone goes to standard output, so that git apply can read it.
			if _, err := io.WriteString(cmd.OutOrStdout(), diffFor(cmd.OutOrStdout(), result.Diff)); err != nil {
				return err
			}
			cmd.SetOut(cmd.ErrOrStderr())
		}
		return output.print(cmd, result, result.Clean, func(p *page) { p.fix(result) })
	}
	return cmd
}

// mostIndexes is where moved blocks would add minutes to every plan.
const mostIndexes = 5000

func settleFixFlags(f *migrate.Fix, hasUpTo bool) error {
	wantsNames := f.Keys == migrate.KeysNames || f.Plain || len(f.KeyPaths) > 0
	switch {
	case hasUpTo && (f.UpTo < 1 || f.UpTo > mostIndexes):
		return message.Error(fmt.Sprintf("--up-to is %d.", f.UpTo), "Give a number from 1 to "+message.Number(mostIndexes)+".")
	case wantsNames && f.NoPlan:
		return message.Error("Names come from a plan, and --no-plan makes none.", "Leave out --no-plan, or leave out --keys names, --key and --plain.")
	case wantsNames && f.Keys == migrate.KeysNumbers:
		return message.Error("--key and --plain are for names, not for --keys numbers.", "Leave out one or the other.")
	case f.NoPlan && len(f.Planner.Args) > 0:
		return message.Error("The arguments after -- are for plan, which does not run with --no-plan.", "Leave out one or the other.")
	case f.Plain:
		f.Keys = migrate.KeysNames
	}
	return nil
}

// diffFor keeps a file's text from being obeyed by a terminal.
func diffFor(out io.Writer, diff string) string {
	if !isTerminal(out) || diff == "" {
		return diff
	}
	return visibleLines(diff) + "\n"
}

func (p *page) fix(result migrate.FixResult) {
	blocks := p.converted(result.Converted)
	if len(result.FollowsPosition) > 0 {
		p.line("%s", p.bold("Still follows position"))
		for _, remark := range result.FollowsPosition {
			p.line("  %s:%d: %s.", remark.File, remark.Line, message.Visible(remark.Text))
		}
		p.line("")
	}
	left := p.left(result.Left)
	if len(result.Collections) > 0 {
		p.check(migrate.Verdict{Collections: result.Collections})
		p.line("")
	}
	if blocks+left == 0 {
		p.line("%s", p.good("Nothing to fix: no block's instances are identified by their position in a list."))
		return
	}
	p.line("%s converted, %s left.", message.Count(blocks, "block"), message.Number(left))
	p.whatNext(result)
}

func (p *page) converted(families []migrate.ConvertedFamily) (blocks int) {
	if len(families) == 0 {
		return 0
	}
	p.line("%s", p.bold("Converted"))
	for rest := families; len(rest) > 0; {
		first := rest[0]
		isAlike := func(f migrate.ConvertedFamily) bool { return f.Keys == first.Keys && f.WhyNumbers == first.WhyNumbers }
		alike := slices.DeleteFunc(slices.Clone(rest), func(f migrate.ConvertedFamily) bool { return !isAlike(f) })
		blocks, rest = blocks+p.alike(alike), slices.DeleteFunc(slices.Clone(rest), isAlike)
	}
	p.line("")
	return blocks
}

// alike writes families that have the same kind of key for the same reason.
func (p *page) alike(families []migrate.ConvertedFamily) (blocks int) {
	const mostShown = 4
	margin := "  "
	if why := families[0].WhyNumbers; why != "" {
		p.line("  Names are not safe for %s, because %s.", message.Plural(len(families), "this family", "these families"), why)
		margin = "    "
	}
	var unshown int
	for i, f := range families {
		if blocks += len(f.Blocks); i >= mostShown && len(f.Gone) == 0 {
			unshown += len(f.Blocks)
			continue
		}
		p.line("%s%s: %s from %s.", margin, message.ListUpTo(f.Blocks, 3), f.Keys, message.Visible(f.From))
		if len(f.Gone) > 0 {
			p.line("%s  %s", margin, p.unsure("The plan destroys what you deleted from the list: "+message.List(f.Gone)+"."))
		}
	}
	if unshown > 0 {
		p.line("%sAnd %s, likewise. --format json lists them.", margin, message.Count(unshown, "other block"))
	}
	return blocks
}

// left writes each reason once.
func (p *page) left(families []migrate.LeftFamily) (blocks int) {
	var reasons []string
	byReason := map[string]*migrate.LeftFamily{}
	for _, f := range families {
		if blocks += len(f.Blocks); byReason[f.Reason] == nil {
			reasons, byReason[f.Reason] = append(reasons, f.Reason), &migrate.LeftFamily{File: f.File, Line: f.Line}
		}
		byReason[f.Reason].Blocks = append(byReason[f.Reason].Blocks, f.Blocks...)
	}
	for i, reason := range reasons {
		if i == 0 {
			p.line("%s", p.bad("Left as it was"))
		}
		f := byReason[reason]
		p.line("  %s:%d: %s\n    Because %s.", f.File, f.Line, message.ListUpTo(f.Blocks, 3), reason)
	}
	if blocks > 0 {
		p.line("")
	}
	return blocks
}

func (p *page) whatNext(result migrate.FixResult) {
	files, covers, edited := message.ListUpTo(result.Files, 6), 0, false
	for _, f := range result.Converted {
		if edited = edited || len(f.Gone) > 0; f.Covers > 0 {
			covers = min(cmp.Or(covers, f.Covers), f.Covers)
		}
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
		p.line("Changed %s, and proved with another plan that the other items keep their objects.", files)
	case result.Proven:
		p.line("Changed %s, and proved with another plan that the rewrite changes no object and no output.", files)
	default:
		p.line("Changed %s. Nothing was proved, since no plan was made.", files)
	}
	if result.StateFile != "" {
		p.line("The moves to names in %s are for this state alone. Delete them once it has been applied.", result.StateFile)
	}
	if covers > 0 {
		p.line("The moves to numbers fit every state with up to %s in a list. One with more is warned, and needs migrate.", message.Count(covers, "item"))
	}
	switch {
	case result.Proven && len(result.Collections) == 0:
		p.line("Next: read the diff and apply it, before you make any other change to a list.")
	case result.Written && !result.Proven:
		p.line("Next: in a configuration that uses the module, run init and check. Apply before you edit any list.")
	}
}
