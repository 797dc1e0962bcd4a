package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/lint"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

type lintResult struct {
	Clean    bool           `json:"clean"`
	Files    int            `json:"files"`
	Findings []lint.Finding `json:"findings"`
}

func newLintCommand() *cobra.Command {
	var rules strings.Builder
	for _, rule := range lint.Rules {
		fmt.Fprintf(&rules, "  %-17s %s\n", rule.ID, rule.Summary)
	}
	cmd := &cobra.Command{
		Use:   "lint [flags] [DIR...]",
		Short: "Find position used as identity in .tf and .tofu files",
		Long: `Read the .tf and .tofu files in each DIR and below, with no init, and report:

` + rules.String() + `
To silence a finding, put "# keyed:ignore RULE" on its line or the line above.
Exits with 2 if there are findings.`,
		Example: `  ` + program + ` lint
  ` + program + ` lint --format sarif envs modules > keyed.sarif`,
	}
	output := addFormat(cmd, formatSARIF)
	cmd.RunE = func(cmd *cobra.Command, roots []string) error {
		if len(roots) == 0 {
			roots = []string{"."}
		}
		result, err := lintAll(cmd.Context(), roots)
		if err != nil {
			return err
		}
		if output.name == formatSARIF {
			return output.print(cmd, sarifOf(result.Findings, cmd.Root().Version), result.Clean, nil)
		}
		return output.print(cmd, result, result.Clean, func(p *page) { p.lint(result) })
	}
	return cmd
}

func lintAll(ctx context.Context, roots []string) (lintResult, error) {
	result := lintResult{Findings: []lint.Finding{}}
	modules, err := tfcli.Interruptible(ctx, func() ([]*config.Module, error) { return config.LoadAll(roots) })
	for _, module := range modules {
		result.Files += len(module.Files)
		result.Findings = append(result.Findings, lint.Module(module)...)
	}
	result.Clean = len(result.Findings) == 0
	return result, err
}

func (p *page) lint(result lintResult) {
	for _, f := range result.Findings {
		p.line("%s %s %s", p.bold(fmt.Sprintf("%s:%d:%d:", message.Visible(f.File), f.Line, f.Column)), p.bad(f.Rule+":"), f.Message)
		p.line("  Fix: %s\n", f.Fix)
	}
	p.line("%s in %s.", message.Count(len(result.Findings), "finding"), message.Count(result.Files, "file"))
}
