package cli

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/lint"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

type lintResult struct {
	Clean bool `json:"clean"`
	Files int  `json:"files"`
	// Accepted counts the findings that are in the baseline.
	Accepted int            `json:"accepted"`
	Findings []lint.Finding `json:"findings"`
}

func newLintCommand() *cobra.Command {
	var rules strings.Builder
	for _, rule := range lint.Rules {
		fmt.Fprintf(&rules, "  %-17s %s\n", rule.ID, rule.Summary)
	}
	cmd := &cobra.Command{
		Use:   "lint [flags] [PATH...]",
		Short: "Find the blocks in the source that depend on an item's position",
		Long: `Read the given files, and the modules in the given folders and below, with no
init, and report:

` + rules.String() + `
To silence a finding, put "# keyed:ignore RULE" on its line, the line above, or
above its block. Exits with 2 if there are findings.`,
		Example: `  ` + program + ` lint
  ` + program + ` lint --write-baseline .keyed-baseline.json
  ` + program + ` lint --baseline .keyed-baseline.json --format github`,
	}
	var options lint.Options
	var baseline, newBaseline string
	output, flags := addFormat(cmd, formatSARIF, formatGitHub, formatMarkdown), cmd.Flags()
	flags.StringArrayVar(&options.Disabled, "disable", nil, "do not report this `RULE`; may be repeated")
	flags.StringArrayVar(&options.Excluded, "exclude", nil,
		"do not report on the files and folders that match this `GLOB`; may be repeated")
	flags.StringVar(&baseline, "baseline", "", "report only the findings that are not in this `FILE`")
	flags.StringVar(&newBaseline, "write-baseline", "", "accept today's findings, by writing them to this `FILE`")
	cmd.MarkFlagsMutuallyExclusive("baseline", "write-baseline")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 {
			paths = []string{"."}
		}
		result, err := tfcli.Interruptible(cmd.Context(), func() (result lintResult, err error) {
			result.Findings, result.Files, err = lint.Paths(paths, options)
			return result, err
		})
		if err != nil {
			return err
		}
		accepted, err := baselineFor(result.Findings, baseline, newBaseline)
		if err != nil {
			return err
		}
		beyond := append([]lint.Finding{}, accepted.Beyond(result.Findings)...)
		result.Clean, result.Accepted, result.Findings = len(beyond) == 0, len(result.Findings)-len(beyond), beyond
		switch output.name {
		case formatSARIF:
			return output.print(cmd, sarifOf(result.Findings, cmd.Root().Version), result.Clean, nil)
		case formatGitHub:
			return output.print(cmd, nil, result.Clean, func(p *page) { p.annotations(result) })
		case formatMarkdown:
			return output.print(cmd, nil, result.Clean, func(p *page) { p.WriteString(lintMarkdown(result)) })
		default:
			return output.print(cmd, result, result.Clean, func(p *page) { p.lint(result) })
		}
	}
	return cmd
}

// baselineFor reads one file or writes the other, if either is named.
func baselineFor(findings []lint.Finding, read, write string) (b lint.Baseline, _ error) {
	switch {
	case read != "":
		source, err := os.ReadFile(read)
		if err == nil {
			b, err = lint.ParseBaseline(source)
		}
		if err != nil {
			return b, message.Error(fmt.Sprintf("Cannot use the baseline %s: %s.", read, err), "Write it with --write-baseline.")
		}
	case write != "":
		existing, err := edit.Read(write)
		if _, foreign := lint.ParseBaseline(existing); err == nil && len(existing) > 0 && foreign != nil {
			err = message.Error(write+" exists, and is not a baseline, so it was not overwritten.",
				"Delete it, or give another name.")
		}
		var text bytes.Buffer
		if b = lint.BaselineOf(findings); err == nil {
			err = writeJSON(&text, b)
		}
		if err == nil {
			err = edit.Change{Path: write, Before: existing, After: text.Bytes()}.Write()
		}
		return b, err
	}
	return b, nil
}
