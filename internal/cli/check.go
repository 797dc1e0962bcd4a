package cli

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] [-- PLAN_ARGS...]",
		Short: "Find identities that a plan shifts, and destroys that should be moves",
		Long: `Find identities that a plan shifts from one instance to another, whether by
replacement or by a quiet rename in place, and destroy/create pairs that should
be moves. Exits with 2 if there are any.`,
		Example: `  ` + program + ` check -- -var-file=prod.tfvars
  terraform plan -out=tfplan && ` + program + ` check --plan tfplan`,
	}
	source, output := addPlanSource(cmd), addFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		plan, err := source.load(cmd, "Planning")
		if err != nil {
			return err
		}
		report, err := migrate.Analyse(plan, migrate.Options{})
		if err != nil {
			return err
		}
		findings, out := report.Findings(), cmd.OutOrStdout()
		if output.name == formatJSON {
			err = writeJSON(out, checkResult{Clean: len(findings) == 0, Collections: orEmpty(findings)})
		} else {
			_, err = io.WriteString(out, renderCheck(findings, paletteFor(out)))
		}
		return cmp.Or(err, statusOf(len(findings) == 0))
	}
	return cmd
}

type checkResult struct {
	Clean       bool           `json:"clean"`
	Collections migrate.Report `json:"collections"`
}
