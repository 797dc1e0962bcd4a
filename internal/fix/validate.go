package fix

import (
	"context"
	"errors"
	"os"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/proof"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// writeAndValidate keeps a rewrite for which no plan is made. If the old code passes
// validate, the new code must too.
func (f Fix) writeAndValidate(ctx context.Context, d draft) (draft, error) {
	whyNot, err := f.whyNoValidation(ctx)
	if err != nil {
		return d, err
	}
	// A folder that needed no init is left with no trace of one.
	_, absent := os.Stat(config.DataDir(f.Stack.Dir))
	if whyNot == "" && absent != nil {
		data, err := os.MkdirTemp("", "keyed-init-")
		if err != nil {
			return d, err
		}
		defer os.RemoveAll(data)
		f.Stack.CLI = f.Stack.With("TF_DATA_DIR=" + data)
	}
	d, err = f.writeAndTest(ctx, d, func(ctx context.Context, transaction *edit.Transaction, d draft) (match.Report, []proof.Violation, error) {
		if whyNot != "" {
			return nil, nil, nil
		}
		err := f.install(ctx, transaction, d)
		if errors.Is(err, tfcli.ErrFailed) {
			whyNot, err = "the provider keyedtf/keyed could not be installed", nil
		} else if err == nil {
			f.Stack.Progress("Validating the rewrite with " + f.Stack.Name())
			err = f.Stack.Validate(ctx)
		}
		if absent != nil {
			err = errors.Join(err, transaction.RestoreWatched())
		}
		violations, err := d.rejection(err)
		return nil, violations, err
	})
	d.whyNotValidated = whyNot
	return d, err
}

func (f Fix) whyNoValidation(ctx context.Context) (string, error) {
	if f.Stack.Missing != nil {
		return "there is no terraform or tofu to run", nil
	}
	switch err := f.Stack.Validate(ctx); {
	case errors.Is(err, tfcli.ErrNotInitialised):
		return "the folder is not initialised", nil
	case errors.Is(err, tfcli.ErrFailed):
		return "validate fails on the old code too, with " + message.Quote(tfcli.Summary(err)), nil
	default:
		return "", err
	}
}
