package cli

import (
	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
	"github.com/keyedtf/terraform-provider-keyed/internal/script"
)

func newMigrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate [flags] [-- PLAN_ARGS...]",
		Short: "Write the moved blocks for a change of keys",
		Long: `Write the moved blocks for a change from count to for_each, from index keys to
real keys, or from one key format to another. Edit the configuration first.

A move needs evidence, such as an attribute that carries the new key, an ID, a
sibling that shares its keys, or --old-keys. Unless given --plan, migrate plans
again to prove its moves, and restores the file if they fail. Exits with 2 if
the plan is not yet safe to apply.`,
		Example: `  ` + program + ` migrate --dry-run
  ` + program + ` migrate --rename bob=robert
  ` + program + ` migrate --rename-call module.vpc=network
  ` + program + ` migrate --commands > reindex.sh
  ` + program + ` migrate -- -var-file=prod.tfvars
  ` + program + ` migrate --old-keys 'random_password.db=["main",null,"logs"]'`,
	}
	var oldKeys []string
	m, output := migrate.Migration{Planner: addPlanFile(cmd, addPlanner(cmd))}, addFormat(cmd)
	addAllow(cmd, &m.Allowed)
	flags := cmd.Flags()
	flags.StringVar(&m.Out, "out", "moved.tf", "the `FILE` to append the blocks to")
	flags.BoolVar(&m.DryRun, "dry-run", false, "print the blocks, and write nothing")
	flags.BoolVar(&m.Forget, "forget", false, "drop gone instances from the state instead of destroying them")
	flags.BoolVar(&m.Evidence.TrustAttributes, "trust-attributes", false,
		"also write the moves that only equal attributes support")
	flags.StringArrayVar(&oldKeys, "old-keys", nil,
		"the new key of each old index, as `ADDRESS=JSON_LIST`; may be repeated")
	flags.StringArrayVar(&m.Evidence.Renames, "rename", nil,
		"move each instance that loses a key in a block that gains another, as `OLD=NEW`; may be repeated")
	flags.Func("rename-call",
		"for a module that you cannot edit: rename its call, and move each object, as `module.OLD=NEW`",
		func(text string) (err error) {
			m.RenameCall, err = migrate.ParseCallRename(text)
			return err
		})
	var commands bool
	flags.BoolVar(&commands, "commands", false,
		"for a module that you cannot edit: print a script of state mv commands, and run nothing")
	shell := &choice{
		name: string(script.Sh), choices: []string{string(script.Sh), string(script.PowerShell)}, kind: "SHELL",
	}
	shell.addTo(cmd, "shell", "the shell for --commands: sh or powershell")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		for _, text := range oldKeys {
			given, err := match.ParseOldKeys(text)
			if err != nil {
				return err
			}
			m.Evidence.OldKeys = append(m.Evidence.OldKeys, given)
		}
		switch {
		case commands && (m.Forget || flags.Changed("out")):
			return message.Error("--out and --forget are for moved blocks, and --commands writes none.",
				"Leave them out, and redirect the script to a file.")
		case m.RenameCall != nil && (commands || m.Forget):
			return message.Error("--rename-call does not go with --commands or --forget.", "Leave those out.")
		case commands:
			return printCommands(cmd, m, script.Shell(shell.name), output)
		case flags.Changed("shell"):
			return message.Error("--shell is for --commands.", "Add --commands, or leave --shell out.")
		}
		result, err := m.Run(cmd.Context())
		if err != nil {
			return err
		}
		return output.print(cmd, result, result.Clean, func(p *page) { p.migration(result) })
	}
	return cmd
}

func printCommands(cmd *cobra.Command, m migrate.Migration, shell script.Shell, output *format) error {
	result, err := m.Commands(cmd.Context(), shell)
	if err == nil {
		err = output.printPayload(cmd, result.Script)
	}
	if err != nil {
		return err
	}
	return output.print(cmd, result, result.Clean, func(p *page) { p.commands(result) })
}
