package tfcli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Init installs the providers that are missing. It upgrades nothing, fetches no
// module, and leaves the backend as it was set up.
func (c CLI) Init(ctx context.Context, planArgs []string) error {
	_, err := c.output(ctx, planArgs, "init", "-input=false", "-no-color", "-backend=false", "-get=false")
	return err
}

// output runs a command, with the plan's variables if it needs them, and returns
// what it prints.
func (c CLI) output(ctx context.Context, planArgs []string, command ...string) ([]byte, error) {
	var printed bytes.Buffer
	err := withVariables(planArgs, func(variables []string) error {
		printed.Reset()
		return c.run(ctx, &printed, slices.Concat(command, variables)...)
	})
	return printed.Bytes(), err
}

// Workspaces counts the workspaces of the backend.
func (c CLI) Workspaces(ctx context.Context, planArgs []string) (int, error) {
	list, err := c.output(ctx, planArgs, "workspace", "list", "-no-color")
	if err != nil && strings.Contains(err.Error(), "not supported") {
		return 1, nil // Such a backend has just the one.
	}
	count := 0
	for line := range strings.Lines(string(list)) {
		if len(strings.Fields(strings.TrimPrefix(line, "*"))) == 1 {
			count++
		}
	}
	return count, err
}

// Workspace returns the name of the workspace that a command run here would use.
func Workspace() string {
	selected, _ := os.ReadFile(filepath.Join(config.DataDir("."), "environment"))
	return cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default")
}

// StateVersion returns the serial and lineage that identify the current version of the
// state. The lineage is empty if there is no state.
func (c CLI) StateVersion(ctx context.Context, planArgs []string) (serial uint64, lineage string, err error) {
	pulled, err := c.output(ctx, planArgs, "state", "pull")
	var state struct {
		Serial  uint64
		Lineage string
	}
	if err == nil && len(bytes.TrimSpace(pulled)) > 0 && json.Unmarshal(pulled, &state) != nil {
		err = message.Error(c.Name()+" state pull did not print a state.", "If a wrapper adds its own output, turn that off.")
	}
	return state.Serial, state.Lineage, err
}
