package testbed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
)

// CLIVariable names the CLI to use, here as in terraform-plugin-testing.
const CLIVariable = "TF_ACC_TERRAFORM_PATH"

const obtainedVersion = "1.15.5"

// FindCLI returns the CLI named by CLIVariable, or else terraform or tofu from
// PATH.
func FindCLI() (string, error) {
	candidates := []string{"terraform", "tofu"}
	if chosen := os.Getenv(CLIVariable); chosen != "" {
		candidates = []string{chosen}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("found none of %q: put Terraform 1.8+ or OpenTofu 1.7+ on PATH, or set %s to its path",
		candidates, CLIVariable)
}

// ObtainCLI is FindCLI, but where the user has no CLI it installs Terraform in
// the checkout's ignored .tools folder.
func ObtainCLI(ctx context.Context) (string, error) {
	path, missing := FindCLI()
	if missing == nil || os.Getenv(CLIVariable) != "" {
		return path, missing
	}
	path, err := InstallTerraform(ctx)
	if err != nil {
		return "", errors.Join(fmt.Errorf("could not install Terraform: %w", err), missing)
	}
	return path, nil
}

// InstallTerraform returns a Terraform in .tools, and installs it if need be:
// from conda-forge where there is micromamba, otherwise from HashiCorp.
func InstallTerraform(ctx context.Context) (string, error) {
	if hasMicromamba() {
		return installFromConda(ctx, "terraform", obtainedVersion)
	}
	path, installed, err := toolPath(ctx, "terraform", obtainedVersion)
	if installed || err != nil {
		return path, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	release := releases.ExactVersion{
		Product:    product.Terraform,
		Version:    version.Must(version.NewVersion(obtainedVersion)),
		InstallDir: filepath.Dir(path),
	}
	return release.Install(ctx)
}

// ObtainTool returns the program of a conda-forge package, and installs it in
// .tools if need be. Without micromamba, any version on PATH has to do.
func ObtainTool(ctx context.Context, name, release string) (string, error) {
	if hasMicromamba() {
		return installFromConda(ctx, name, release)
	}
	path, err := exec.LookPath(programOf(name))
	if err != nil {
		return "", fmt.Errorf("install %s %s, or micromamba to fetch it: %w", name, release, err)
	}
	return path, nil
}

func hasMicromamba() bool {
	_, err := exec.LookPath("micromamba")
	return err == nil
}

func programOf(condaPackage string) string {
	if condaPackage == "opentofu" {
		return "tofu"
	}
	return condaPackage
}

func installFromConda(ctx context.Context, name, release string) (string, error) {
	prefix, err := ObtainPackage(ctx, name, release)
	return filepath.Join(prefix, "bin", executable(programOf(name))), err
}

// ObtainPackage returns the folder of a conda-forge package in .tools, and installs
// it if need be.
func ObtainPackage(ctx context.Context, name, release string) (string, error) {
	root, err := Root(ctx)
	if err != nil {
		return "", err
	}
	tools := filepath.Join(root, ".tools")
	if err := os.MkdirAll(tools, 0o755); err != nil {
		return "", err
	}
	// Go tests several packages at once, and two installs in one folder break each other.
	lock := flock.New(filepath.Join(tools, "install.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()

	prefix := filepath.Join(tools, name+"-"+release)
	if records, _ := filepath.Glob(filepath.Join(prefix, "conda-meta", name+"-*.json")); len(records) > 0 {
		return prefix, nil
	}
	fmt.Fprintf(os.Stderr, "Installing %s %s in .tools\n", name, release)
	state := filepath.Join(tools, "mamba")
	// micromamba records what it installs in the home folder, so it gets one of
	// its own, but still reads the user's settings.
	env := []string{"HOME=" + state, "MAMBA_ROOT_PREFIX=" + state, "XDG_CACHE_HOME=" + state}
	for variable, name := range map[string]string{"CONDARC": ".condarc", "MAMBARC": ".mambarc"} {
		settings := cmp.Or(os.Getenv(variable), filepath.Join(os.Getenv("HOME"), name))
		if _, err := os.Stat(settings); err == nil {
			env = append(env, variable+"="+settings)
		}
	}
	return prefix, Run(ctx, "", env, "micromamba", "create", "--yes", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", name+"="+release)
}

func toolPath(ctx context.Context, name, release string) (path string, installed bool, err error) {
	root, err := Root(ctx)
	if err != nil {
		return "", false, err
	}
	path = filepath.Join(root, ".tools", name+"-"+release, "bin", executable(programOf(name)))
	if _, err = os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(os.Stderr, "Installing %s %s in .tools\n", name, release)
		return path, false, nil
	}
	return path, true, err
}
