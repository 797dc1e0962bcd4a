// Command releasecheck builds a signed snapshot as a release would, verifies it
// as a registry would, and installs it as a user would.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func main() {
	everyPlatform := flag.Bool("all", false, "build every platform, not only this one")
	flag.Parse()
	if err := run(context.Background(), *everyPlatform); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, everyPlatform bool) (err error) {
	dir, err := os.MkdirTemp("", "keyed-release-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	key, err := newSigningKey(ctx, filepath.Join(dir, "gnupg"))
	defer key.discard(ctx)
	if err != nil {
		return err
	}
	r, err := buildSnapshot(ctx, dir, key, everyPlatform)
	if err != nil {
		return err
	}
	if err := r.verify(ctx, key); err != nil {
		return err
	}
	fmt.Printf("ok  names, checksums, manifest and signature of %s for %v\n", r.version, r.platforms)
	for _, cli := range [][2]string{{"terraform", "1.15.5"}, {"opentofu", "1.11.5"}} {
		path, err := testbed.ObtainTool(ctx, cli[0], cli[1])
		if err != nil {
			return err
		}
		if err := checkInstalls(ctx, path, dir, r, key); err != nil {
			return fmt.Errorf("%s: %w", cli[0], err)
		}
	}
	return nil
}
