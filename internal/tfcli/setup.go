package tfcli

import (
	"bytes"
	"context"
	"io"
	"strings"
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
