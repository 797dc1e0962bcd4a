// Package cli is the command-line tool inside the provider's binary.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const program = "terraform-provider-keyed"

// The exit statuses.
const (
	exitClean    = 0
	exitFailed   = 1
	exitFindings = 2
)

// errFindings ends a command that ran, and has printed what it found.
var errFindings = errors.New("findings")

// Run runs a command line and returns its exit status. Cancelling the context
// stops it cleanly.
func Run(ctx context.Context, version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:     program,
		Short:   "Find and fix instances that are identified by position",
		Version: version,
		Long: `Find and fix Terraform and OpenTofu instances that are identified by position.

This binary is also the keyed provider, which the CLI starts by itself. To run
the provider under a debugger, start it with -debug.

No command edits state. Exit status: 0 clean, 1 could not run, 2 findings.`,
		Example: `  ` + program + ` lint       # in the source
  ` + program + ` check      # in a plan, before applying it
  ` + program + ` migrate    # after switching from count to for_each`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newCheckCommand(), newMigrateCommand(), newLintCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		help := fmt.Sprintf("See %s --help.", cmd.CommandPath())
		// The library would quote the whole of -var=password=secret.
		if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() != "" {
			name, _, _ := strings.Cut(unknown.GetSpecifiedShortnames(), "=")
			return message.Error("There is no flag -"+name+".", "If it is for plan, put it after --. "+help)
		}
		return message.Error(err.Error(), help)
	})
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		fmt.Fprintf(stderr, "%s %s\n", paletteFor(stderr).bad("Error:"), visibleLines(err.Error()))
		return exitFailed
	}
}

// visibleLines escapes what a terminal would obey, but keeps the lines.
func visibleLines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = message.Visible(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "  "))
	}
	return strings.Join(lines, "\n")
}

// A format is the value of --format.
type format struct {
	name    string
	choices []string
}

const (
	formatText  = "text"
	formatJSON  = "json"
	formatSARIF = "sarif"
)

func addFormat(cmd *cobra.Command, more ...string) *format {
	f := &format{name: formatText, choices: append([]string{formatText, formatJSON}, more...)}
	cmd.Flags().Var(f, "format", "output format: "+message.Alternatives(f.choices))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(f.choices, cobra.ShellCompDirectiveNoFileComp)))
	return f
}

func (f *format) String() string { return f.name }

func (f *format) Type() string { return "FORMAT" }

func (f *format) Set(name string) error {
	if !slices.Contains(f.choices, name) {
		return fmt.Errorf("use %s", message.Alternatives(f.choices))
	}
	f.name = name
	return nil
}

// print writes a result as JSON or as text, and ends the command by whether it is
// clean.
func (f *format) print(cmd *cobra.Command, document any, clean bool, text func(*page)) (err error) {
	if out := cmd.OutOrStdout(); f.name == formatText {
		p := &page{palette: paletteFor(out)}
		text(p)
		_, err = io.WriteString(out, p.String())
	} else {
		err = writeJSON(out, document)
	}
	if err == nil && !clean {
		return errFindings
	}
	return err
}
