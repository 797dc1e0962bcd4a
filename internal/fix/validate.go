package fix

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/proof"
	"github.com/keyedtf/terraform-provider-keyed/internal/stack"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// writeAndValidate keeps a rewrite for which no plan is made. Where the old code passes
// validate, the new code must too.
func (f Fix) writeAndValidate(ctx context.Context, d draft) (draft, error) {
	scratch, err := os.MkdirTemp("", "keyed-init-")
	if err != nil {
		return d, err
	}
	defer os.RemoveAll(scratch)
	var whyNot string
	validators, isBare := map[*root]stack.Stack{}, map[*root]bool{}
	for i, r := range d.seen.roots {
		why, err := whyNoValidation(ctx, r.Stack)
		if err != nil {
			return d, err
		} else if why != "" {
			whyNot = why
			continue
		}
		// A folder that needed no init is left with no trace of one.
		s := r.Stack
		if _, absent := os.Stat(config.DataDir(r.Dir)); absent != nil && !r.IsTerragrunt() {
			s.CLI, isBare[r] = s.With("TF_DATA_DIR="+filepath.Join(scratch, strconv.Itoa(i))), true
		}
		validators[r] = s
	}
	validate := func(
		ctx context.Context, transaction *edit.Transaction, d draft, r *root,
	) (match.Report, []proof.Violation, error) {
		s, canValidate := validators[r]
		if !canValidate {
			return nil, nil, nil
		}
		err := install(ctx, transaction, s, d.needsProvider(r))
		if errors.Is(err, tfcli.ErrFailed) {
			whyNot, err = "the provider keyedtf/keyed could not be installed", nil
		} else if err == nil {
			s.Progress("Validating the rewrite with " + s.Name())
			err = s.Validate(ctx)
		}
		if isBare[r] {
			err = errors.Join(err, transaction.Restore(s.LockFile()))
		}
		violations, err := d.rejection(r, err)
		return nil, violations, err
	}
	d, err = f.writeAndTest(ctx, d, validate)
	d.whyNotValidated = whyNot
	return d, err
}

func whyNoValidation(ctx context.Context, s stack.Stack) (string, error) {
	folder := "the folder"
	if s.Dir != "." {
		folder = message.Visible(s.Dir)
	}
	switch err := s.Validate(ctx); {
	case err == nil:
		return "", nil
	case errors.Is(err, s.Missing):
		return "there is no terraform or tofu to run", nil
	case errors.Is(err, tfcli.ErrNotInitialised):
		return folder + " is not initialised", nil
	case errors.Is(err, tfcli.ErrFailed):
		return folder + " fails validate as it is, with " + message.Quote(tfcli.Summary(err)), nil
	default:
		return "", err
	}
}
