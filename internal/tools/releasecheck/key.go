package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"

	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// A signingKey is a throwaway RSA key in a keyring of its own.
type signingKey struct {
	home, fingerprint, publicKey string
}

func newSigningKey(ctx context.Context, home string) (signingKey, error) {
	k := signingKey{home: home}
	if _, err := exec.LookPath("gpg"); err != nil {
		return k, errors.New("signing needs gpg: install GnuPG")
	}
	if err := os.Mkdir(home, 0o700); err != nil {
		return k, err
	}
	if _, err := k.gpg(ctx, "--passphrase", "", "--quick-generate-key",
		"Release check", "rsa3072", "sign", "never"); err != nil {
		return k, err
	}
	listing, err := k.gpg(ctx, "--with-colons", "--list-keys")
	found := regexp.MustCompile(`(?m)^fpr:+([0-9A-F]{40}):`).FindStringSubmatch(listing)
	if found == nil {
		return k, errors.Join(errors.New("gpg lists no key"), err)
	}
	k.fingerprint = found[1]
	k.publicKey, err = k.gpg(ctx, "--armor", "--export", k.fingerprint)
	return k, err
}

// id is the part of the fingerprint that the CLIs print.
func (k signingKey) id() string { return k.fingerprint[len(k.fingerprint)-16:] }

func (k signingKey) gpg(ctx context.Context, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, "gpg", append([]string{"--homedir", k.home, "--batch"}, args...)...).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("gpg %v: %w\n%s", args, err, failure.Stderr)
	}
	return string(out), err
}

// discard stops the agent that gpg starts, if it started one.
func (k signingKey) discard(ctx context.Context) {
	_ = testbed.Run(ctx, "", nil, "gpgconf", "--homedir", k.home, "--kill", "all")
}
