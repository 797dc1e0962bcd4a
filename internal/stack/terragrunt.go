package stack

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// FollowSource returns the stack with its root module found: its own folder, or under
// Terragrunt, the local folder that terraform.source names.
func (s Stack) FollowSource(ctx context.Context) (Stack, error) {
	unit := filepath.Join(s.Dir, config.TerragruntFile)
	if _, absent := os.Stat(unit); absent != nil {
		return s, nil //nolint:nilerr // It is no unit.
	}
	source, text := config.TerragruntSource(unit)
	if !s.IsTerragrunt() {
		if text == "" {
			return s, nil
		}
		return s, message.Error(message.Visible(s.Dir)+" is a Terragrunt unit.",
			"Pass --cli terragrunt, or run fix --no-plan in its module's folder.")
	}
	if source == "" {
		// It is computed, or comes from an included file.
		var err error
		if source, err = s.RenderedSource(ctx); err != nil || source == "" {
			return s, err
		}
	}
	folder, isLocal := config.LocalFolder(s.Dir, source)
	if !isLocal {
		return s, message.Error(fmt.Sprintf("terraform.source in %s is not a local folder, so a change would not last.",
			message.Visible(unit)),
			"Run fix --no-plan in that module's own source.")
	}
	s.module = folder
	return s, nil
}

// Root says where the stack's code is.
func (s Stack) Root() config.Root { return config.Root{Dir: s.Dir, Source: s.module} }
