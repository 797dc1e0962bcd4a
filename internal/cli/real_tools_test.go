//go:build realproviders

package cli_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func tool(t *testing.T, condaPackage, release, program string) string {
	t.Helper()
	prefix, err := testbed.ObtainPackage(t.Context(), condaPackage, release)
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(prefix, "bin", program)
}

func checkout(t *testing.T) string {
	t.Helper()
	root, err := testbed.Root(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestRealPowerShell(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w, pwsh := acctest.Bare(t), tool(t, "powershell", "7.6.6", "pwsh")
	w.Env = append(w.Env, "POWERSHELL_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
		"DOTNET_ROOT="+filepath.Join(filepath.Dir(pwsh), "..", "lib", "dotnet"), "HOME="+t.TempDir())
	wantScriptToKeepItsPlace(t, w, "powershell", "reindex.ps1", pwsh)
	acctest.Says(t, execute(t, w, 0, pwsh, "-Command",
		`$env:TF_WORKSPACE = 'mine'; try { ./reindex.ps1 } catch {}; "now $env:TF_WORKSPACE"`), "now mine")
}

func TestRealTerragrunt(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).File("source/net/main.tf", zonesModule).File("source/main.tf",
		strings.Replace(zonesCall, "{}", "{ type = list(string) }", 1))
	terragrunt := tool(t, "terragrunt", "1.0.6", "terragrunt")
	w.Env = append(w.Env, "TG_TF_PATH="+w.CLI, "TG_NON_INTERACTIVE=true")
	withZones := func(zones string) {
		w.File("terragrunt.hcl", "terraform { source = \"./source\" }\ninputs = { zones = "+zones+" }\n")
	}
	withZones(`["east", "north", "west"]`)
	execute(t, w, 0, terragrunt, "apply", "-auto-approve")
	execute(t, w, 0, w.Provider, "check", "--cli", terragrunt)

	withZones(`["east", "west"]`)
	acctest.Says(t, execute(t, w, 2, w.Provider, "check", "--cli", terragrunt), `"west" moves from subnet[2] to subnet[1]`)
	execute(t, w, 0, "sh", "-c", `"$0" migrate --commands --cli "$1" >reindex.sh && sh reindex.sh`, w.Provider, terragrunt)
	execute(t, w, 0, w.Provider, "check", "--cli", terragrunt, "--max-destroys", "3")
	execute(t, w, 2, w.Provider, "check", "--cli", terragrunt, "--max-destroys", "2")
}

func TestRealTerragruntUnitsThatShareAModule(t *testing.T) {
	t.Parallel()
	const generated = "generate \"versions\" {\n path = \"versions.tf\"\n if_exists = \"overwrite\"\n" +
		" contents = \"terraform {\\n required_providers {}\\n}\"\n}\n"
	w := acctest.Bare(t).File("modules/team/main.tf", testdata(t, "names/strings.tf")).File("root.hcl", generated)
	terragrunt := tool(t, "terragrunt", "1.0.6", "terragrunt")
	w.Env = append(w.Env, "TG_TF_PATH="+w.CLI, "TG_NON_INTERACTIVE=true")
	sources := map[string]string{"dev": "../../modules//team", "prod": "${get_terragrunt_dir()}/../../modules/team"}
	unit := func(name, names string) *acctest.Workspace {
		return w.In("live/"+name).File("terragrunt.hcl", fmt.Sprintf(
			"include \"root\" { path = \"../../root.hcl\" }\nterraform { source = %q }\ninputs = { names = %s }\n",
			sources[name], names))
	}
	execute(t, unit("dev", `["ann", "ben"]`), 0, terragrunt, "apply", "-auto-approve")
	execute(t, unit("prod", `["ben", "cat", "ann"]`), 0, terragrunt, "apply", "-auto-approve")
	acctest.Says(t, execute(t, w, 1, w.Provider, "fix", "--cli", w.CLI, "live/dev"), "is a Terragrunt unit")
	acctest.Says(t, execute(t, w, 0, w.Provider, "fix", "--cli", terragrunt, "live/dev", "live/prod"),
		"names from", "proved", "live/dev/unit_moved.tf", "modules/team/keyed_override.tf")
	for name, fewer := range map[string]string{"dev": `["ann"]`, "prod": `["cat", "ann"]`} {
		acctest.Says(t, execute(t, w.In("live/"+name), 0, terragrunt, "apply", "-auto-approve", "-no-color"),
			"0 added, 0 changed, 0 destroyed")
		acctest.Says(t, execute(t, unit(name, fewer), 0, terragrunt, "plan", "-no-color"),
			`user["ben"] will be destroyed`, "0 to add, 0 to change, 1 to destroy")
	}
}

func TestRealS3BackendWithTwoWorkspaces(t *testing.T) {
	t.Parallel()
	w, moto := acctest.WithMoto(t)
	create, _ := http.NewRequestWithContext(t.Context(), http.MethodPut, moto+"/states", nil)
	response, err := http.DefaultClient.Do(create)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	w.File("backend.tf", fmt.Sprintf(`terraform {
		  backend "s3" {
		    bucket                      = "states"
		    key                         = "team"
		    region                      = "us-east-1"
		    access_key                  = "test"
		    secret_key                  = "test"
		    endpoints                   = { s3 = %q }
		    use_path_style              = true
		    skip_credentials_validation = true
		    skip_metadata_api_check     = true
		    skip_requesting_account_id  = true
		  }
		}`, moto))
	wantWorkspacesToGetTheirMoves(t, w)
}

func TestRealPreCommit(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w, root := deployedZones(t, zonesCall), checkout(t)
	preCommit := tool(t, "pre-commit", "4.7.0", "pre-commit")
	// pre-commit builds in a GOPATH of its own, where every module would be fetched again.
	w.Env = append(w.Env, "PRE_COMMIT_HOME="+t.TempDir(),
		"GOMODCACHE="+strings.TrimSpace(execute(t, w, 0, "go", "env", "GOMODCACHE")),
		"GOFLAGS=-trimpath -ldflags=-s", "CGO_ENABLED=0")
	w.File(".pre-commit-config.yaml",
		fmt.Sprintf("repos:\n- repo: %q\n  rev: %q\n  hooks:\n  - id: keyed-lint\n  - {id: keyed-check, args: [--cli, %q]}\n",
			root, strings.TrimSpace(execute(t, w, 0, "git", "-C", root, "rev-parse", "HEAD")), w.CLI))
	execute(t, w, 0, "git", "init")
	execute(t, w, 0, "git", "add", "main.tf", ".pre-commit-config.yaml")
	acctest.Says(t, execute(t, w, 0, preCommit, "run"), "keyed lint", "Passed")
	execute(t, w, 0, "git", "add", "net")
	acctest.Says(t, execute(t, w, 1, preCommit, "run"), "net/main.tf:4:3: count-index")

	execute(t, w, 0, preCommit, "run", "keyed-check", "--hook-stage", "pre-push")
	acctest.Says(t, execute(t, w.Vars(`zones = ["east", "west"]`), 1, preCommit,
		"run", "keyed-check", "--hook-stage", "pre-push"), `"west" moves from`)
}

func TestRealActionScript(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w, root := deployedZones(t, zonesCall), checkout(t)
	w.Env = append(w.Env, "GITHUB_ACTION_PATH="+root, "RUNNER_TEMP="+t.TempDir(),
		"GITHUB_STEP_SUMMARY=summary.md", "GITHUB_OUTPUT=outputs")
	action := func(status int, command, directory string, arguments ...string) string {
		return execute(t, w, status, "env", "KEYED_COMMAND="+command, "KEYED_DIRECTORY="+directory,
			"KEYED_ARGUMENTS="+strings.Join(arguments, "\n"), filepath.Join(root, "action.sh"))
	}
	acctest.Says(t, action(1, "fix", "."), "must be lint or check")
	acctest.Says(t, action(2, "lint", "net"), "::warning file=net/main.tf,line=4")
	acctest.Says(t, w.Read("summary.md"), "### keyed lint", "net/main.tf:4")
	action(0, "lint", "net", "--disable", "count-index")

	w.Vars(`zones = ["east", "west"]`).Plan()
	log := action(2, "check", ".", "--cli", w.CLI, "--plan", testbed.PlanFile, "--protect", "$(exit 9) *")
	if !regexp.MustCompile(`(?s)^::stop-commands::\w{32}\n.*"west" moves from.*\n::\w{32}::\n$`).MatchString(log) {
		t.Errorf("the report is not shielded from the runner:\n%s", log)
	}
	acctest.Says(t, w.Read("summary.md"), "do not apply", "$(exit 9) *")
	acctest.Says(t, w.Read("outputs"), "report=", "report.md")
}
