package tfcli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Init installs the providers that are missing. It upgrades nothing, fetches no
// module, and leaves the backend as it was set up.
func (c CLI) Init(ctx context.Context) error {
	_, err := c.output(ctx, "init", "-input=false", "-no-color", "-backend=false", "-get=false")
	return err
}

// output runs a command, with the plan's variables if it needs them, and returns
// what it prints.
func (c CLI) output(ctx context.Context, command ...string) ([]byte, error) {
	var printed bytes.Buffer
	err := c.withVariables(func(variables []string) error {
		printed.Reset()
		return c.run(ctx, &printed, slices.Concat(command, variables)...)
	})
	return printed.Bytes(), err
}

// Workspaces counts the workspaces of the backend.
func (c CLI) Workspaces(ctx context.Context) (int, error) {
	list, err := c.output(ctx, "workspace", "list", "-no-color")
	if errors.Is(err, errNoWorkspaces) {
		return 1, nil // Such a backend has just the one.
	} else if err != nil {
		return 0, err
	}
	count := 0
	for line := range strings.Lines(string(list)) {
		if len(strings.Fields(strings.TrimPrefix(line, "*"))) == 1 {
			count++
		}
	}
	return count, nil
}

// StateVersion returns the serial and lineage that identify the current version of the
// state. The lineage is empty if there is no state.
func (c CLI) StateVersion(ctx context.Context) (serial uint64, lineage string, err error) {
	pulled, err := c.output(ctx, "state", "pull")
	var state struct {
		Serial  uint64
		Lineage string
	}
	if err == nil && len(bytes.TrimSpace(pulled)) > 0 && json.Unmarshal(pulled, &state) != nil {
		err = message.Error(c.Name()+" state pull did not print a state.", "If a wrapper adds its own output, turn that off.")
	}
	return state.Serial, state.Lineage, err
}
