package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

// A migration is one run of migrate.
type migration struct {
	source         *planSource
	out            string
	dryRun, forget bool
	oldKeys        []string
	options        migrate.Options
}

type migrateResult struct {
	// Clean is set when nothing is left for a person to decide.
	Clean bool   `json:"clean"`
	File  string `json:"file"`
	// Blocks is the text that was added to the file, or would be.
	Blocks      string         `json:"blocks"`
	Written     bool           `json:"written"`
	Proven      bool           `json:"proven"`
	Forget      bool           `json:"forget"`
	Collections migrate.Report `json:"collections"`
}

func newMigrateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "migrate [flags] [-- PLAN_ARGS...]",
		Short: "Write the moved blocks for a change of keys",
		Long: `Write the moved blocks for a change from count to for_each, from index keys to
real keys, or from one key format to another. Edit the configuration first.

A move needs evidence: an attribute that carries the new key, a sibling that
repeats over the same collection, or --old-keys. Unless given --plan, migrate
plans again to prove its moves, and restores the file if they fail. Exits with 2
if any instance is left unresolved.`,
		Example: `  ` + program + ` migrate --dry-run
  ` + program + ` migrate -- -var-file=prod.tfvars
  ` + program + ` migrate --old-keys 'random_password.db=["main",null,"logs"]'`,
	}
	m, output := migration{source: addPlanSource(cmd)}, addFormat(cmd)
	flags := cmd.Flags()
	flags.StringVar(&m.out, "out", "moved.tf", "the `FILE` to append the blocks to")
	flags.BoolVar(&m.dryRun, "dry-run", false, "print the blocks, and write nothing")
	flags.BoolVar(&m.forget, "forget", false, "drop gone instances from the state instead of destroying them")
	flags.BoolVar(&m.options.TrustAttributes, "trust-attributes", false, "also write the moves that only equal attributes support")
	flags.StringArrayVar(&m.oldKeys, "old-keys", nil, "the new key of each old index, as `ADDRESS=JSON_LIST`; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result, err := m.run(cmd)
		if err != nil {
			return err
		}
		if out := cmd.OutOrStdout(); output.name == formatJSON {
			err = writeJSON(out, result)
		} else {
			_, err = io.WriteString(out, renderMigrate(result, paletteFor(out)))
		}
		return cmp.Or(err, statusOf(result.Clean))
	}
	return cmd
}

func (m *migration) run(cmd *cobra.Command) (migrateResult, error) {
	result := migrateResult{File: message.Visible(m.out), Forget: m.forget}
	for _, text := range m.oldKeys {
		given, err := migrate.ParseOldKeys(text)
		if err != nil {
			return result, err
		}
		m.options.OldKeys = append(m.options.OldKeys, given)
	}
	file, err := openMovedFile(m.out)
	if err != nil {
		return result, err
	}
	m.options.Existing = file.existing
	plan, err := m.source.load(cmd, "Planning")
	if err != nil {
		return result, err
	}
	report, err := migrate.Analyse(plan, m.options)
	if err != nil {
		return result, err
	}
	moves := report.Unwritten(m.options.Existing, m.forget)
	if err := checkCanForget(moves, plan.CLIVersion); err != nil {
		return result, err
	}
	if result.Written = len(moves) > 0 && !m.dryRun; result.Written {
		if result.Proven = m.source.plansItself() && file.isInRootModule(); result.Proven {
			report, moves, err = m.writeAndProve(cmd, file, report, moves)
		} else {
			err = file.write(moves)
		}
	}
	result.Blocks, result.Collections = address.Blocks(moves), orEmpty(report)
	result.Clean = !slices.ContainsFunc(report, func(o migrate.Outcome) bool { return !o.Settled() })
	return result, err
}

// writeAndProve plans again after writing. Values that depended on the moved
// instances are known in that plan, and may be the evidence for more moves, so
// it goes on until a plan gives none.
func (m *migration) writeAndProve(cmd *cobra.Command, file *movedFile, report migrate.Report, moves []address.Move) (_ migrate.Report, _ []address.Move, err error) {
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("The moves are not proven, so %s is left as it was.\n\n%w", m.out, err), file.restore())
		}
	}()
	for fresh := moves; len(fresh) > 0; moves = append(moves, fresh...) {
		if err := file.write(moves); err != nil {
			return nil, nil, err
		}
		plan, err := m.source.load(cmd, "Proving the moves")
		if err != nil {
			return nil, nil, err
		}
		if err := plan.Prove(fresh); err != nil {
			return nil, nil, err
		}
		m.options.Existing = slices.Concat(m.options.Existing, fresh)
		later, err := migrate.Analyse(plan, m.options)
		if err != nil {
			return nil, nil, err
		}
		report, fresh = report.After(later, m.forget), later.Unwritten(m.options.Existing, m.forget)
	}
	return report, moves, nil
}

func checkCanForget(moves []address.Move, cliVersion string) error {
	v, err := version.NewVersion(cliVersion)
	tooOld := err == nil && v.Core().LessThan(version.Must(version.NewVersion("1.11")))
	if tooOld && slices.ContainsFunc(moves, func(m address.Move) bool { return m.Forget }) {
		return message.Error(fmt.Sprintf("--forget needs Terraform or OpenTofu 1.11, and this plan is from %s.", v),
			"Upgrade, or run migrate without it and drop the gone instances with state rm.")
	}
	return nil
}
