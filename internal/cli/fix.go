package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/fix"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

func newFixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix [flags] [-- PLAN_ARGS...]",
		Short: "Rewrite blocks that count over a list, move their state, and prove it",
		Long: `Rewrite every block whose instances stand for a list's items, in this folder and
the local modules that it calls, so that editing one item changes only that item.

fix writes the moved blocks too, and plans before and after to prove that no
object and no output changes. A family that fails the proof is left as it was.
It never applies. Exits with 2 if some blocks were left.`,
		Example: `  ` + program + ` fix --dry-run
  ` + program + ` fix -- -var-file=prod.tfvars
  ` + program + ` fix --no-plan    # in a shared module`,
	}
	keys := &choice{name: "auto", choices: []string{"auto", "names", "numbers"}, kind: "KIND"}
	f, planner, output := fix.Fix{}, addPlanner(cmd), addFormat(cmd)
	keys.addTo(cmd, "keys", "names, numbers, or auto for names where they are safe")
	flags := cmd.Flags()
	flags.Func("key", "the attributes that identify the items of one block's family, as `ADDRESS=PATH[,PATH]`; may be repeated", func(text string) error {
		given, err := fix.ParseKeyPaths(text)
		f.KeyPaths = append(f.KeyPaths, given)
		return err
	})
	flags.StringArrayVar(&f.Pools, "pool", nil, "a `LIST` that the items pick from in turn, such as var.zones; may be repeated")
	flags.Var((*addresses)(&f.Only), "only", "convert just this block's family; may be repeated")
	plain := flags.Bool("plain", false, "use names through a for expression, and add no provider")
	flags.BoolVar(&f.NoPlan, "no-plan", false, "for a module with no state: use numbers, and only validate")
	flags.IntVar(&f.UpTo, "up-to", 0, "cover `N` indexes with moved blocks, for numbers (default 32, or as few as 8 in a large module)")
	flags.BoolVar(&f.DryRun, "dry-run", false, "print a diff, and leave everything as it was")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if f.Stack = planner.Stack; keys.name != "auto" {
			f.Keys = decision.Scheme(keys.name)
		}
		if err := settleFixFlags(&f, *plain, flags.Changed("up-to")); err != nil {
			return err
		}
		result, err := f.Run(cmd.Context())
		if err != nil {
			return err
		}
		if f.DryRun {
			if err := output.printPayload(cmd, result.Diff); err != nil {
				return err
			}
		}
		return output.print(cmd, result, result.Clean, func(p *page) { p.fix(result) })
	}
	return cmd
}

// mostIndexes bounds --up-to. That many moved blocks add minutes to every plan.
const mostIndexes = 5000

func settleFixFlags(f *fix.Fix, plain, hasUpTo bool) error {
	wantsNames := f.Keys == decision.Names || plain
	switch {
	case hasUpTo && (f.UpTo < 1 || f.UpTo > mostIndexes):
		return message.Error(fmt.Sprintf("--up-to is %d.", f.UpTo), "Give a number from 1 to "+message.Number(mostIndexes)+".")
	case wantsNames && f.NoPlan:
		return message.Error("Names come from a plan, and --no-plan makes none.", "Leave out --no-plan, or leave out --keys names and --plain.")
	case wantsNames && f.Keys == decision.Numbers:
		return message.Error("--plain is for names, not for --keys numbers.", "Leave out one or the other.")
	case f.NoPlan && len(f.Stack.Args) > 0:
		return message.Error("The arguments after -- are for plan, which does not run with --no-plan.", "Leave out one or the other.")
	case plain:
		f.Keys = decision.Plain
	}
	return nil
}
