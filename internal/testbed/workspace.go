package testbed

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// PlanFile is where Plan saves a plan, inside the workspace.
const PlanFile = "saved.tfplan"

// Requirements is what each module that uses the provider declares.
const Requirements = `terraform {
  required_providers {
    keyed = { source = "keyedtf/keyed" }
  }
}
`

// A Workspace is a root module in a bed.
type Workspace struct {
	Bed
	Dir string
}

// Command prepares the CLI to run in the workspace.
func (w Workspace) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, w.CLI, args...)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	return cmd
}

// Run returns what a subcommand prints. If it fails, the error holds all that
// it printed.
func (w Workspace) Run(ctx context.Context, subcommand string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := w.Command(ctx, slices.Concat(strings.Fields(subcommand), []string{"-no-color"}, args)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s: %w\n%s%s", subcommand, err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

// Plan saves a plan in PlanFile, and returns it and its text.
func (w Workspace) Plan(ctx context.Context, args ...string) (*tfjson.Plan, string, error) {
	text, err := w.Run(ctx, "plan", append([]string{"-out=" + PlanFile}, args...)...)
	if err != nil {
		return nil, text, err
	}
	shown, err := w.Run(ctx, "show", "-json", PlanFile)
	if err != nil {
		return nil, text, err
	}
	var plan tfjson.Plan
	return &plan, text, json.Unmarshal([]byte(shown), &plan)
}

// Write puts a file in the workspace.
func (w Workspace) Write(name string, content []byte) error {
	path := filepath.Join(w.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
