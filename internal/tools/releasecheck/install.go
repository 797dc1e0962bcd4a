package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// An installer tries a release with one CLI, each time in a new folder.
type installer struct {
	cli, dir string
	key      signingKey
}

func checkInstalls(ctx context.Context, cli, dir string, r release, key signingKey) error {
	i := installer{cli, dir, key}
	tampered := r.withTamperedZip()
	forged := r.withTamperedZip()
	forged.files[r.name(sumsSuffix)] = forged.sums()
	for _, check := range []struct {
		claim string
		run   func() error
	}{
		{"installs from a packed mirror, and deletes safely", func() error { return i.fromMirror(ctx, r) }},
		{"verifies the signature from a registry, and deletes safely", func() error { return i.fromRegistry(ctx, r) }},
		{"refuses a tampered zip", func() error { return refused(i.fromRegistry(ctx, tampered), "checksum") }},
		{"refuses a tampered zip with checksums to match", func() error {
			return refused(i.fromRegistry(ctx, forged), "signature")
		}},
	} {
		if err := check.run(); err != nil {
			return fmt.Errorf("not true that it %s: %w", check.claim, err)
		}
		fmt.Printf("ok  %s %s\n", filepath.Base(cli), check.claim)
	}
	return nil
}

// withTamperedZip adds a byte that leaves the archive readable.
func (r release) withTamperedZip() release {
	name := r.name(testbed.Platform + ".zip")
	r.files = maps.Clone(r.files)
	r.files[name] = append(slices.Clone(r.files[name]), 0)
	return r
}

func refused(err error, reason string) error {
	if err == nil {
		return errors.New("it was installed")
	}
	if !strings.HasPrefix(err.Error(), "init") || !strings.Contains(err.Error(), reason) {
		return fmt.Errorf("the failure is not that of init over the %s: %w", reason, err)
	}
	return nil
}

func (i installer) fromMirror(ctx context.Context, r release) error {
	mirror, name := testbed.Workspace{Dir: filepath.Join(i.dir, "mirror")}, r.name(testbed.Platform+".zip")
	for _, host := range testbed.Registries {
		if err := mirror.Write(filepath.Join(host, "keyedtf", "keyed", name), r.files[name]); err != nil {
			return err
		}
	}
	return i.install(ctx, testbed.MirrorSettings(mirror.Dir), nil, "keyedtf/keyed v"+r.version)
}

func (i installer) fromRegistry(ctx context.Context, r release) error {
	server := newRegistry(r, i.key)
	defer server.Close()
	certificate := filepath.Join(i.dir, "certificate.pem")
	if err := os.WriteFile(certificate, server.certificate(), 0o600); err != nil {
		return err
	}
	return i.install(ctx, server.settings(), []string{"SSL_CERT_FILE=" + certificate}, "signed, key ID "+i.key.id())
}

// install runs init, which must print the phrase, and then the example.
func (i installer) install(ctx context.Context, settings string, env []string, phrase string) error {
	dir, err := os.MkdirTemp(i.dir, "install-")
	if err != nil {
		return err
	}
	bed, err := testbed.WithSettings(i.cli, dir, settings)
	if err != nil {
		return err
	}
	bed.Env = append(bed.Env, env...)
	w, err := bed.Example(ctx, "safe-deletion", dir)
	if err != nil {
		return err
	}
	out, err := w.Run(ctx, "init")
	if err != nil {
		return err
	}
	if !strings.Contains(out, phrase) {
		return fmt.Errorf("%q is missing from:\n%s", phrase, out)
	}
	plan, err := w.PlanDeletion(ctx)
	if err != nil {
		return err
	}
	got := testbed.ActionsOf(plan)
	maps.DeleteFunc(got, func(address string, _ testbed.Action) bool {
		return !strings.HasPrefix(address, "terraform_data.keyed")
	})
	if !maps.Equal(got, testbed.Actions{
		`terraform_data.keyed["alice"]`: testbed.Keep, `terraform_data.keyed["bob"]`: testbed.Destroy,
		`terraform_data.keyed["carol"]`: testbed.Keep,
	}) {
		return fmt.Errorf("deleting bob plans %v", got)
	}
	return nil
}
