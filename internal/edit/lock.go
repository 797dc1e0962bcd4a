package edit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/paths"
)

const lockFile = ".keyed.lock"

// Lock keeps other runs out of a folder, until release is called or the process ends.
func Lock(dir string) (release func(), _ error) {
	lock := flock.New(filepath.Join(dir, lockFile))
	held, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("Cannot lock %s: %w", lock.Path(), errors.Unwrap(err))
	}
	// A run that was just ending may have removed the file that this one opened.
	opened, _ := lock.Stat()
	named, _ := os.Stat(lock.Path())
	if !held || !os.SameFile(opened, named) {
		return nil, errors.Join(lock.Close(),
			message.Error("Another fix or migrate is running in "+message.Visible(paths.Real(dir))+".", "Wait for it to end."))
	}
	return func() {
		// Windows removes only a file that is closed. One that stays behind does no harm.
		removed := os.Remove(lock.Path()) == nil
		if _ = lock.Close(); !removed {
			_ = os.Remove(lock.Path())
		}
	}, nil
}
