package cli

import (
	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] [-- PLAN_ARGS...]",
		Short: "Find objects that a plan loses because of how they are addressed",
		Long: `Find objects that are still wanted, but that a plan destroys, replaces or hands
to another identity because of how they are addressed or numbered. Exits with 2
if there are any.`,
		Example: `  ` + program + ` check -- -var-file=prod.tfvars
  terraform plan -out=tfplan && ` + program + ` check --plan tfplan`,
	}
	var allowed []address.Address
	planner, output := addPlanFile(cmd, addPlanner(cmd)), addFormat(cmd)
	addAllow(cmd, &allowed)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		verdict, err := migrate.Check(cmd.Context(), planner, allowed)
		if err != nil {
			return err
		}
		return output.print(cmd, verdict, verdict.Clean, func(p *page) { p.check(verdict) })
	}
	return cmd
}
