// Package stack is one state, and the way to plan it. The commands reach files and the
// CLI through a Stack, and never through the current folder.
package stack

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// A Stack is a root module's folder and one of its workspaces, with the CLI and the
// arguments that plan it.
type Stack struct {
	tfcli.CLI
	// Progress is told of each slow step as it starts, and Notice of anything else that
	// is not part of the result.
	Progress, Notice func(string)

	// module is the root module's folder, if that is not Dir.
	module string
}

// At returns the stack that a CLI run in a folder would use. program is the CLI that the
// user chose, if any. A CLI that is not found is an error only once it is needed.
func At(dir, program string, args []string) Stack {
	s := Stack{CLI: tfcli.CLI{Dir: dir}, Progress: func(string) {}, Notice: func(string) {}}
	candidates := []string{"terraform", "tofu"}
	if program != "" {
		candidates = []string{program}
	} else if s.FolderDialect() == config.OpenTofu {
		slices.Reverse(candidates)
	}
	selected, _ := os.ReadFile(filepath.Join(config.DataDir(dir), "environment"))
	s.CLI = tfcli.Find(candidates)
	s.Dir, s.Args = dir, args
	s.Workspace = cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default")
	return s
}

const lockFile = ".terraform.lock.hcl"

// LockFile is where init records the providers that it chose.
func (s Stack) LockFile() string { return filepath.Join(s.Dir, lockFile) }

// Locks reports whether the lock file has some text in it.
func (s Stack) Locks(text string) bool {
	lock, _ := os.ReadFile(s.LockFile())
	return bytes.Contains(lock, []byte(text))
}

// FolderDialect guesses the CLI from the folder's files.
func (s Stack) FolderDialect() config.Dialect {
	names, _ := config.FileNames(cmp.Or(s.module, s.Dir))
	hasOwnFiles := slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, ".tofu") })
	if s.Locks("registry.opentofu.org") || hasOwnFiles && !s.Locks("registry.terraform.io") {
		return config.OpenTofu
	}
	return config.Terraform
}

// Dialect asks the CLI which one it is, and failing that looks at the folder.
func (s Stack) Dialect(ctx context.Context) config.Dialect {
	if dialect, known := s.Identify(ctx); known {
		return dialect
	}
	return s.FolderDialect()
}

// Source loads the configuration. It is nil if that fails, since a plan is enough without it.
func (s Stack) Source(dialect config.Dialect) *config.Tree {
	sources, err := config.LoadAll([]config.Root{s.Root()}, dialect)
	if err != nil {
		return nil
	}
	return sources[0]
}

// Plan makes a plan. task says what for.
func (s Stack) Plan(ctx context.Context, task string, moreArgs ...string) (*plan.Plan, error) {
	if s.Missing == nil {
		s.Progress(task + " with " + s.Name())
	}
	return s.CLI.Plan(ctx, moreArgs)
}
