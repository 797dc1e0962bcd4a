package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyedtf/terraform-provider-keyed/internal/lint"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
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
		done := showProgress(cmd.ErrOrStderr(), "Reading files")
		result, err := lintAll(cmd.Context(), roots)
		if done(); err != nil {
			return err
		}
		switch out := cmd.OutOrStdout(); output.name {
		case formatJSON:
			err = writeJSON(out, result)
		case formatSARIF:
			err = writeJSON(out, sarifOf(result.Findings, cmd.Root().Version))
		default:
			_, err = io.WriteString(out, renderLint(result, paletteFor(out)))
		}
		return cmp.Or(err, statusOf(result.Clean))
	}
	return cmd
}

func lintAll(ctx context.Context, roots []string) (lintResult, error) {
	modules := map[string][]lint.File{}
	for _, root := range roots {
		found, err := readModules(ctx, root)
		if err != nil {
			return lintResult{}, err
		}
		maps.Copy(modules, found)
	}
	result := lintResult{Findings: []lint.Finding{}}
	for _, dir := range slices.Sorted(maps.Keys(modules)) {
		result.Files += len(modules[dir])
		result.Findings = append(result.Findings, lint.Module(modules[dir])...)
	}
	result.Clean = len(result.Findings) == 0
	return result, nil
}

// readModules returns the files of each folder under root. It skips hidden
// folders, such as the .terraform that holds other people's modules.
func readModules(ctx context.Context, root string) (map[string][]lint.File, error) {
	if info, err := os.Stat(root); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, message.Error(root+" is not a folder.", "Give the module's folder: its files share variables and locals.")
	}
	modules := map[string][]lint.File{}
	err := fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("Cannot read %s: %w", root, err)
		case ctx.Err() != nil:
			return errInterrupted
		case entry.IsDir() && relative != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || !isConfiguration(entry.Name()):
			return nil
		}
		path := filepath.Join(root, relative)
		source, err := os.ReadFile(path)
		modules[filepath.Dir(path)] = append(modules[filepath.Dir(path)], lint.File{Name: path, Source: source})
		return err
	})
	if err == nil && len(modules) == 0 {
		err = message.Error(fmt.Sprintf("There are no .tf or .tofu files in %s.", root), "Give the folder of a module.")
	}
	return modules, err
}

func renderLint(result lintResult, colours palette) string {
	p := &page{palette: colours}
	for _, f := range result.Findings {
		p.line("%s %s %s", p.bold(fmt.Sprintf("%s:%d:%d:", message.Visible(f.File), f.Line, f.Column)), p.bad(f.Rule+":"), f.Message)
		p.line("  Fix: %s\n", f.Fix)
	}
	p.line("%s in %s.", message.Count(len(result.Findings), "finding"), message.Count(result.Files, "file"))
	return p.String()
}
