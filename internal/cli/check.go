package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] [-- PLAN_ARGS...]",
		Short: "Find objects that a plan loses because of how they are addressed",
		Long: `Find objects that are still wanted, but that a plan destroys, replaces or gives
to another item because of how they are addressed or numbered. Exits with 2
if there are any.`,
		Example: `  ` + program + ` check -- -var-file=prod.tfvars
  terraform plan -out=tfplan && ` + program + ` check --plan tfplan`,
	}
	var allowed []address.Address
	planner, output := addPlanFile(cmd, addPlanner(cmd)), addFormat(cmd, formatMarkdown)
	gates := migrate.Gates{MaxDestroys: -1}
	cmd.Flags().Func("max-destroys",
		"fail if the plan destroys or replaces more than `N` objects", func(text string) (err error) {
			if gates.MaxDestroys, err = strconv.Atoi(text); err != nil || gates.MaxDestroys < 0 {
				return errors.New("give a whole number, 0 or more")
			}
			return nil
		})
	cmd.Flags().StringArrayVar(&gates.Protect, "protect", nil,
		"fail if the plan destroys or replaces what matches `PATTERN`, an address with * for any text; may be repeated")
	addAllow(cmd, &allowed)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result, err := migrate.Check(cmd.Context(), planner, allowed, gates)
		if err != nil {
			return err
		}
		return output.print(cmd, result, result.Clean, func(p *page) {
			if output.name == formatMarkdown {
				p.WriteString(markdown(result))
			} else {
				p.check(result)
			}
		})
	}
	return cmd
}
