package testbed

import (
	"context"
	"os"
	"path/filepath"

	tfjson "github.com/hashicorp/terraform-json"
)

// PlanDeletion applies an example that has three users, and returns the
// plan that deletes its middle user.
func (w Workspace) PlanDeletion(ctx context.Context) (*tfjson.Plan, error) {
	if _, err := w.Run(ctx, "apply", "-auto-approve"); err != nil {
		return nil, err
	}
	plan, _, err := w.Plan(ctx, `-var=users=[{name="alice"},{name="carol"}]`)
	return plan, err
}

// Example copies the main.tf of a folder in examples to a new workspace in dir.
func (b Bed) Example(ctx context.Context, name, dir string) (Workspace, error) {
	root, err := Root(ctx)
	if err != nil {
		return Workspace{}, err
	}
	source, err := os.ReadFile(filepath.Join(root, "examples", name, "main.tf"))
	if err != nil {
		return Workspace{}, err
	}
	w := Workspace{Bed: b, Dir: dir}
	return w, w.Write("main.tf", source)
}
