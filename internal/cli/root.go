// Package cli is the command-line tool inside the provider's binary.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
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
  ` + program + ` fix        # rewrite the code, and move the state
  ` + program + ` migrate    # after switching to for_each by hand`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newCheckCommand(), newFixCommand(), newMigrateCommand(), newLintCommand())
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

// visibleLines escapes control characters, except the line breaks.
func visibleLines(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, line := range lines {
		lines[i] = message.Visible(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "  "))
	}
	return strings.Join(lines, "\n")
}
