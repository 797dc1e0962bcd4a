package testbed

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Program is the name of the provider's binary.
const Program = "terraform-provider-keyed"

// Platform is this machine as the CLIs name it.
const Platform = runtime.GOOS + "_" + runtime.GOARCH

// Registries are the hosts that the two CLIs read "keyedtf/keyed" as.
var Registries = []string{"registry.terraform.io", "registry.opentofu.org"}

// A Bed is a CLI with its own configuration file and environment, so that it ignores the
// user's.
type Bed struct {
	CLI string
	// Provider is the binary that the CLI installs, if the bed has a mirror.
	Provider string
	// Env is the whole environment to run the CLI in.
	Env []string
}

// New builds the provider into a filesystem mirror under dir, and returns a
// bed in which the CLI installs from nowhere else.
func New(ctx context.Context, cli, dir string) (Bed, error) {
	binary := filepath.Join(dir, executable(Program))
	if err := Build(ctx, ".", binary); err != nil {
		return Bed{}, err
	}
	return Installing(cli, dir, binary)
}

// Build compiles one of this repository's programs with a release's flags.
func Build(ctx context.Context, program, binary string) error {
	root, err := Root(ctx)
	if err != nil {
		return err
	}
	return Run(ctx, root, []string{"CGO_ENABLED=0"}, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, program)
}

// Installing is New for a provider that is already built.
func Installing(cli, dir, binary string) (Bed, error) {
	mirror := filepath.Join(dir, "mirror")
	for _, host := range Registries {
		folder := filepath.Join(mirror, host, "keyedtf", "keyed", "0.1.0", Platform)
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return Bed{}, err
		}
		if err := os.Link(binary, filepath.Join(folder, executable(Program))); err != nil {
			return Bed{}, err
		}
	}
	bed, err := WithSettings(cli, dir, MirrorSettings(mirror))
	bed.Provider = binary
	return bed, err
}

// MirrorSettings is a CLI configuration that installs only from a folder.
func MirrorSettings(mirror string) string {
	return fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %s\n  }\n}\n", message.Quote(mirror))
}

// WithSettings returns a bed whose CLI configuration is the given text, which
// it stores in dir.
func WithSettings(cli, dir, settings string) (Bed, error) {
	file := filepath.Join(dir, "settings.tfrc")
	env := []string{"TF_CLI_CONFIG_FILE=" + file, "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0"}
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "TF_") && !strings.HasPrefix(variable, "TOFU_") {
			env = append(env, variable)
		}
	}
	return Bed{CLI: cli, Env: env}, os.WriteFile(file, []byte(settings), 0o600)
}

// AddProvider lets a bed with a mirror install one of HashiCorp's providers, from
// its conda-forge package.
func (b Bed) AddProvider(ctx context.Context, name, release string) error {
	program := "terraform-provider-" + name
	prefix, err := ObtainPackage(ctx, program, release)
	if err != nil {
		return err
	}
	for _, host := range Registries {
		folder := filepath.Join(filepath.Dir(b.Provider), "mirror", host, "hashicorp", name, release)
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
		packaged := filepath.Join(prefix, "plugins", Registries[0], "hashicorp", name, release, Platform)
		if err := os.Symlink(packaged, filepath.Join(folder, Platform)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}
