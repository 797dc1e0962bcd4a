package tfcli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Init installs the providers that are missing. It upgrades nothing, fetches no
// module, and leaves the backend as it was set up.
func (c CLI) Init(ctx context.Context, planArgs []string) error {
	return withVariables(planArgs, func(variables []string) error {
		return c.run(ctx, io.Discard, append([]string{"init", "-input=false", "-no-color", "-backend=false", "-get=false"}, variables...)...)
	})
}

// Workspaces counts the workspaces of the backend.
func (c CLI) Workspaces(ctx context.Context, planArgs []string) (int, error) {
	var list bytes.Buffer
	err := withVariables(planArgs, func(variables []string) error {
		list.Reset()
		return c.run(ctx, &list, append([]string{"workspace", "list", "-no-color"}, variables...)...)
	})
	if err != nil && strings.Contains(err.Error(), "not supported") {
		return 1, nil // Such a backend has just the one.
	}
	count := 0
	for line := range strings.Lines(list.String()) {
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

// StateVersion returns what tells the state as it is now from any other. The lineage is
// empty if there is no state.
func (c CLI) StateVersion(ctx context.Context, planArgs []string) (serial uint64, lineage string, err error) {
	var pulled bytes.Buffer
	err = withVariables(planArgs, func(variables []string) error {
		pulled.Reset()
		return c.run(ctx, &pulled, append([]string{"state", "pull"}, variables...)...)
	})
	var state struct {
		Serial  uint64
		Lineage string
	}
	if err == nil && len(bytes.TrimSpace(pulled.Bytes())) > 0 && json.Unmarshal(pulled.Bytes(), &state) != nil {
		err = message.Error(c.Name()+" state pull did not print a state.", "If a wrapper adds its own output, turn that off.")
	}
	return state.Serial, state.Lineage, err
}
