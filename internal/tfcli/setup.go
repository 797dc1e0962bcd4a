package tfcli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Init installs the providers that are missing. It upgrades nothing, fetches no
// module, and leaves the backend as it was set up.
func (c CLI) Init(ctx context.Context) error {
	command := []string{"init", "-input=false", "-no-color"}
	if !c.IsTerragrunt() { // That sets the backend up itself, in a fresh copy of the code.
		command = append(command, "-backend=false", "-get=false")
	}
	_, err := c.output(ctx, command...)
	return err
}

// Get installs the modules that are missing, and upgrades none.
func (c CLI) Get(ctx context.Context) error {
	if c.IsTerragrunt() {
		return c.Init(ctx)
	}
	_, err := c.output(ctx, "get", "-no-color")
	return err
}

// Schemas reads those of the configuration's providers.
func (c CLI) Schemas(ctx context.Context, schemas *tfjson.ProviderSchemas) error {
	printed, err := c.output(ctx, c.inFull("providers", "schema", "-json")...)
	if err != nil {
		return err
	}
	return json.Unmarshal(printed, schemas)
}

// inFull returns a command for which Terragrunt has no short form.
func (c CLI) inFull(command ...string) []string {
	if c.IsTerragrunt() {
		return append([]string{"run", "--"}, command...)
	}
	return command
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

// Validate checks the configuration, with no state or variables.
func (c CLI) Validate(ctx context.Context) error {
	_, err := c.output(ctx, "validate", "-no-color", "-json=false")
	return err
}

// Workspaces lists the workspaces of the backend.
func (c CLI) Workspaces(ctx context.Context) (names []string, _ error) {
	list, err := c.output(ctx, c.inFull("workspace", "list", "-no-color")...)
	if errors.Is(err, errNoWorkspaces) {
		return []string{c.Workspace}, nil // Such a backend has just the one.
	}
	// Each name follows a margin, unlike the note that TF_WORKSPACE adds.
	for line := range strings.Lines(string(list)) {
		if words := strings.Fields(strings.TrimPrefix(line, "*")); len(words) == 1 && strings.IndexAny(line, "* ") == 0 {
			names = append(names, words[0])
		}
	}
	return names, err
}

// IsTerragrunt reports whether the CLI runs through Terragrunt.
func (c CLI) IsTerragrunt() bool { return strings.HasPrefix(c.Name(), "terragrunt") }

// RenderedSource asks Terragrunt for terraform.source. It is empty if there is none.
func (c CLI) RenderedSource(ctx context.Context) (string, error) {
	var printed bytes.Buffer
	var rendered struct{ Terraform struct{ Source string } }
	err := c.run(ctx, &printed, "render", "--json")
	if err == nil && json.Unmarshal(printed.Bytes(), &rendered) != nil {
		err = message.Error("terragrunt render did not print the configuration.",
			"Upgrade Terragrunt, or write terraform.source as a plain path.")
	}
	return rendered.Terraform.Source, err
}

// PullState returns the state, which is empty if there is none.
func (c CLI) PullState(ctx context.Context) ([]byte, error) { return c.output(ctx, "state", "pull") }

// StateVersion returns the serial and lineage that identify the current version of the
// state. The lineage is empty if there is no state.
func (c CLI) StateVersion(ctx context.Context) (serial uint64, lineage string, err error) {
	pulled, err := c.PullState(ctx)
	var state struct {
		Serial  uint64
		Lineage string
	}
	if err == nil && len(bytes.TrimSpace(pulled)) > 0 && json.Unmarshal(pulled, &state) != nil {
		err = message.Error(c.Name()+" state pull did not print a state.", "If a wrapper adds its own output, turn that off.")
	}
	return state.Serial, state.Lineage, err
}
