package tfcli

import (
	"context"
	"errors"
	"testing"
)

func TestAnInterruptDoesNotWaitForTheAnalysis(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := Interruptible(ctx, func() (int, error) {
		interrupt()
		<-t.Context().Done() // The work lasts as long as the test.
		return 0, nil
	})
	if !errors.Is(err, ErrInterrupted) {
		t.Errorf("got %v", err)
	}
}
