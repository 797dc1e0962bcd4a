package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

// TestAccReadme runs the README's commands in order, as a user with an empty home folder.
func TestAccReadme(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	cli, home := acctest.Bed(t).CLI, t.TempDir()
	blocks := func(language string) (texts []string) {
		pattern := regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
		for _, found := range pattern.FindAllStringSubmatch(read(t, "../README.md"), -1) {
			texts = append(texts, found[1])
		}
		return texts
	}
	if err := os.WriteFile(filepath.Join(home, "main.tf"), []byte(blocks("terraform")[0]), 0o600); err != nil {
		t.Fatal(err)
	}
	script := `export GOENV="$(go env GOENV)" GOCACHE="$(go env GOCACHE)" GOMODCACHE="$(go env GOMODCACHE)"
		export HOME="$1" GOPATH="$1/go" TMPDIR="$1" PATH="$(dirname "$TF_ACC_TERRAFORM_PATH"):$PATH"
		unset GOBIN MAKEFLAGS TF_CLI_CONFIG_FILE
		terraform() { "$TF_ACC_TERRAFORM_PATH" "$@" -no-color; }
		` + strings.Join(blocks("sh"), "") + `cd && terraform init && terraform apply -auto-approve`
	// This test is a part of make test, which must not start again.
	script = strings.Replace(script, "make test", "make --dry-run test", 1)
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", script, "readme", home)
	cmd.Dir, cmd.Env = "..", append(os.Environ(), "TF_ACC_TERRAFORM_PATH="+cli, "CHECKPOINT_DISABLE=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	acctest.Says(t, string(out), "users destroyed 2 2 1", "TF_ACC=1", "2 blocks converted, 0 left",
		`terraform_data.user["bob"] will be destroyed`, `terraform_data.password["bob"] will be destroyed`,
		"0 to add, 0 to change, 2 to destroy", "Resources: 3 added")
}
