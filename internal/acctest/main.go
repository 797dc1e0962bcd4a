// Package acctest is the harness for tests that run a real terraform or tofu.
// Such tests are named TestAcc..., and run only if TF_ACC is set. They then fail if
// there is no CLI.
package acctest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

var bedDir string

// Main is the TestMain of a package with acceptance tests.
func Main(m *testing.M) {
	var err error
	if bedDir, err = os.MkdirTemp("", "keyed-test-"); err == nil {
		m.Run()
		err = os.RemoveAll(bedDir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

var sharedBed = sync.OnceValues(func() (testbed.Bed, error) {
	cli, err := testbed.FindCLI()
	if err != nil {
		return testbed.Bed{}, err
	}
	// The CLI hashes a provider each time that it runs, so it gets a script that starts ours.
	binary, script := filepath.Join(bedDir, testbed.Program), filepath.Join(bedDir, "start")
	err = errors.Join(testbed.Build(context.Background(), ".", binary),
		os.WriteFile(script, []byte("#!/bin/sh\nexec "+message.ShellQuote(binary)+"\n"), 0o755))
	if err != nil {
		return testbed.Bed{}, err
	}
	bed, err := testbed.Installing(cli, bedDir, script)
	bed.Provider = binary
	// Making TLS keys for each start of a provider, collecting garbage and waking threads would take a
	// third of the tests' time. The demo and the release check run with none of this.
	bed.Env = append(bed.Env, "TF_DISABLE_PLUGIN_TLS=1", "GOGC=off", "GOMEMLIMIT=1GiB", "GOMAXPROCS=1")
	return bed, err
})

// Bed returns the CLI under test, with the provider built and installable.
func Bed(t *testing.T) testbed.Bed {
	t.Helper()
	if os.Getenv("TF_ACC") == "" {
		t.Skip("an acceptance test: set TF_ACC=1, or run make test")
	}
	bed, err := sharedBed()
	if err != nil {
		t.Fatal(err)
	}
	return bed
}

// AnyCLI marks a test of this project's own logic, for which one CLI is as good as
// another. -short skips it, so that it need not be repeated on each.
func AnyCLI(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("does not depend on which CLI runs it")
	}
}

// AnyRelease marks a test whose result may differ between Terraform and OpenTofu, but not
// between releases of one. -short skips it on the older releases.
func AnyRelease(t *testing.T) {
	t.Helper()
	if testing.Short() && !AtLeast(t, "1.11.0") {
		t.Skip("does not depend on the release of the CLI")
	}
}

// IsOpenTofu reports whether the CLI under test is OpenTofu.
func IsOpenTofu(t *testing.T) bool {
	t.Helper()
	return strings.HasPrefix(filepath.Base(Bed(t).CLI), "tofu")
}

// AtLeast reports whether the CLI under test has at least the given version.
func AtLeast(t *testing.T, least string) bool {
	t.Helper()
	Bed(t)
	own, err := cliVersion()
	if err != nil {
		t.Fatal(err)
	}
	return own.GreaterThanOrEqual(version.Must(version.NewVersion(least)))
}

var cliVersion = sync.OnceValues(func() (*version.Version, error) {
	bed, _ := sharedBed() // Bed has reported any error.
	out, err := testbed.Workspace{Bed: bed, Dir: bedDir}.Command(context.Background(), "version", "-json").Output()
	var report struct {
		Version *version.Version `json:"terraform_version"`
	}
	if err == nil {
		err = json.Unmarshal(out, &report)
	}
	return report.Version, err
})
