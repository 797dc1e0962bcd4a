package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A choice is the value of a flag that takes one of a few words.
type choice struct {
	name    string
	choices []string
	// kind stands for the value in the help.
	kind string
}

func (c *choice) addTo(cmd *cobra.Command, flag, usage string) {
	cmd.Flags().Var(c, flag, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag,
		cobra.FixedCompletions(c.choices, cobra.ShellCompDirectiveNoFileComp)))
}

// A format is the value of --format.
type format struct{ choice }

const (
	formatText     = "text"
	formatJSON     = "json"
	formatSARIF    = "sarif"
	formatMarkdown = "markdown"
	formatGitHub   = "github"
)

func addFormat(cmd *cobra.Command, more ...string) *format {
	f := &format{choice{name: formatText, choices: append([]string{formatText, formatJSON}, more...), kind: "FORMAT"}}
	f.addTo(cmd, "format", "output format: "+message.Alternatives(f.choices))
	return f
}

func (c *choice) String() string { return c.name }

func (c *choice) Type() string { return c.kind }

func (c *choice) Set(name string) error {
	if !slices.Contains(c.choices, name) {
		return fmt.Errorf("use %s", message.Alternatives(c.choices))
	}
	c.name = name
	return nil
}

// print writes a result as JSON or as text. It returns errFindings unless the result is
// clean.
func (f *format) print(cmd *cobra.Command, document any, clean bool, text func(*page)) (err error) {
	if out := cmd.OutOrStdout(); f.name != formatJSON && f.name != formatSARIF {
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

// printPayload writes a diff or a script to standard output, so that another program can
// read it, and sends the summary that follows to standard error. With JSON it does
// nothing, since the document holds both.
func (f *format) printPayload(cmd *cobra.Command, text string) error {
	if f.name == formatJSON {
		return nil
	}
	out := cmd.OutOrStdout()
	if isTerminal(out) && text != "" {
		text = visibleLines(text) + "\n"
	}
	cmd.SetOut(cmd.ErrOrStderr())
	_, err := io.WriteString(out, text)
	return err
}
