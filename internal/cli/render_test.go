package cli_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", "golden", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
		t.Errorf("%s (-want +got): %v\n%s", name, err, diff)
	}
}

var everyOutcome = plantest.Plan{
	Old: plantest.Instances{
		`t.user[0]`: {"name": "alice"}, `t.user[1]`: {"name": "bob"},
		`t.password[0]`: {}, `t.password[1]`: {},
		`t.disk[0]`:  {"size": 10},
		`t.token[0]`: {}, `t.token[1]`: {},
		`t.u[0]`: {"name": "bob"}, `t.u[1]`: {"name": "carol"},
	},
	New: plantest.Instances{
		`t.user["alice"]`: {"name": "alice"}, `t.user["erin"]`: {"name": "erin"},
		`t.password["alice"]`: {}, `t.password["erin"]`: {},
		`t.disk["logs"]`: {"size": 10},
		`t.token["ci"]`:  {},
		`t.u[0]`:         {"name": "carol"},
	},
	Over: map[string]string{"t.user": "var.users", "t.password": "var.users"},
}

func TestOutput(t *testing.T) {
	for extension, format := range map[string]string{".txt": "text", ".json": "json"} {
		golden(t, "check"+extension, inProcess(t, 2, everyOutcome.JSON(), "check", "--plan", "-", "--format", format))
		golden(t, "migrate"+extension,
			inProcess(t, 2, everyOutcome.JSON(), "migrate", "--plan", "-", "--dry-run", "--format", format))
		golden(t, "lint"+extension, inProcess(t, 2, nil, "lint", "--format", format, "testdata/tree"))
	}
	golden(t, "lint.sarif", inProcess(t, 2, nil, "lint", "--format", "sarif", "testdata/tree"))
}

func TestOutputHoldsNoSecretAndNoControlCharacter(t *testing.T) {
	plan := plantest.Plan{
		Old: plantest.Instances{
			// The copies have no mark, as with a provider's computed attributes.
			`t.u[0]`: {"token": "hunter1", "name": "x-hunter1"}, `t.u[1]`: {"token": "hunter2", "name": "x-hunter2"},
			`t.v[0]`: {"name": "a\x1b[2J"}, `t.v[1]`: {"name": "b\u009b\u202e"},
			`t.w[0]`: {"tags": plantest.Values{"\x1b]0;": "c\x1b\u009b"}}, `t.w[1]`: {},
		},
		New: plantest.Instances{
			`t.u[0]`:               {"token": "hunter2", "name": "x-hunter2"},
			`t.v[0]`:               {"name": "b\u009b\u202e"},
			`t.w["c\u001b\u009b"]`: {"tags": plantest.Values{"\x1b]0;": "c\x1b\u009b"}},
			`t.w["c"]`:             {"tags": plantest.Values{"\x1b]0;": "c"}},
		},
		Sensitive: []string{"token"},
	}
	for _, args := range []string{"check", "check --format json", "migrate --dry-run", "migrate --dry-run --format json"} {
		out := inProcess(t, 2, plan.JSON(), append(strings.Fields(args), "--plan", "-")...)
		acctest.Says(t, out, "(sensitive value)", `\u001b`)
		acctest.NeverSays(t, out, "hunter")
		if strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) ||
			strings.Contains(args, "json") && !json.Valid([]byte(out)) {
			t.Errorf("%s printed %q", args, out)
		}
	}
}

func TestCommandLine(t *testing.T) {
	for _, c := range []struct {
		args   string
		status int
		phrase string
	}{
		{"", 0, "Available Commands"},
		{"--version", 0, "1.2.3"},
		{"completion bash", 0, "complete -o"},
		{"migrate --help", 0, "Examples:"},
		{"chek", 1, "Did you mean this? check"},
		{"check --format sarif", 1, "use text, json or markdown"},
		{"check plan.json", 1, "Give a plan with --plan"},
		{"check --allow u[", 1, "is not the address"},
		{"check --plan=", 1, "--plan is empty"},
		{"check --plan - -- -refresh=false", 1, "does not run with --plan"},
		{"check --plan absent.json", 1, "Cannot use absent.json"},
		{"check --plan testdata", 1, "Cannot use testdata"},
		{"check --plan -", 1, "Cannot use standard input. It is empty."},
		{"check --cli absent", 1, "Cannot find absent"},
		{"migrate --out moved.tf.json", 1, "the blocks are HCL"},
		{"migrate --out absent/moved.tf", 1, "absent"},
		{"lint absent", 1, "absent"},
		{"lint ../script", 1, "no .tf or .tofu files"},
		{"lint testdata/tree/clean", 0, "0 findings in 1 file."},
	} {
		acctest.Says(t, inProcess(t, c.status, nil, strings.Fields(c.args)...), c.phrase)
	}
}

func TestAMisplacedVariableIsNotRepeated(t *testing.T) {
	for _, args := range []string{"check -var=password=hunter2",
		"migrate -var password=hunter2", "check --var=password=hunter2", "check password=hunter2"} {
		acctest.NeverSays(t, inProcess(t, 1, nil, strings.Fields(args)...), "hunter2")
	}
}

func TestAllowAcceptsOnlyWhatItNames(t *testing.T) {
	check := func(status int, allowed ...string) string {
		args := []string{"check", "--plan", "-"}
		for _, at := range allowed {
			args = append(args, "--allow", at)
		}
		return inProcess(t, status, everyOutcome.JSON(), args...)
	}
	out := check(2, "t.u[1]", "t.token[0]", "t.user", "module.absent")
	acctest.Says(t, out, "token[1]:", "password[0] is destroyed", "3 findings accepted")
	acctest.NeverSays(t, out, "token[0]:", "shift", "user[0]")
	check(0, "t.u", "t.token", "t.user", "t.password", "t.disk")
}

func TestPreviewsSayWhatTheyCannotKnow(t *testing.T) {
	acctest.Says(t, inProcess(t, 2, everyOutcome.JSON(), "migrate", "--plan", "-", "--dry-run"),
		"1 probable, 3 unresolved", "A real run may find more")
}
