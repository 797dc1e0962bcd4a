package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
)

var onePlan = plantest.Plan{
	Old: plantest.Instances{`t.u[0]`: {"name": "a"}}, New: plantest.Instances{`t.u["a"]`: {"name": "a"}},
}.JSON()

const oneBlock = "moved {\n  from = t.u[0]\n  to   = t.u[\"a\"]\n}\n"

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o640); err != nil {
		t.Fatal(err)
	}
}

func TestAppendingTwice(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		status        int
	}{
		"empty":            {"", oneBlock, 0},
		"no final newline": {"# keep", "# keep\n\n" + oneBlock, 0},
		"saved by Notepad": {"\ufeff# keep\r\n",
			"\ufeff# keep\r\n\r\nmoved {\r\n  from = t.u[0]\r\n  to   = t.u[\"a\"]\r\n}\r\n", 0},
		"a rival block": {"moved {\n from = t.u[0]\n to = t.u[\"b\"]\n}",
			"moved {\n from = t.u[0]\n to = t.u[\"b\"]\n}", 2},
		"not HCL": {"moved {", "moved {", 1},
		"UTF-16":  {"\xff\xfe#\x00", "\xff\xfe#\x00", 1},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			target, link := filepath.Join(dir, "blocks"), filepath.Join(dir, "moved.tf")
			write(t, target, c.before)
			if err := os.Symlink(target, link); err != nil {
				t.Fatal(err)
			}
			for range 2 {
				inProcess(t, c.status, onePlan, "migrate", "--plan", "-", "--out", link)
				if got, err := os.ReadFile(target); err != nil || string(got) != c.after {
					t.Fatalf("got %q, %v", got, err)
				}
			}
			if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o640 {
				t.Errorf("the mode changed: %v, %v", info, err)
			}
		})
	}
}

func TestBlocksInOtherFilesCount(t *testing.T) {
	for name, content := range map[string]string{
		"main.tf":       oneBlock,
		"moves.tf.json": `{"moved":[{"from":"t.u[0]","to":"t.u[\"a\"]"}]}`,
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, name), content)
		acctest.Says(t, inProcess(t, 0, onePlan, "migrate", "--plan", "-", "--out", filepath.Join(dir, "moved.tf")),
			"Nothing to add")
	}
}

func TestOldKeysThatThePlanContradictsWriteNothing(t *testing.T) {
	out := filepath.Join(t.TempDir(), "moved.tf")
	plan := plantest.Plan{
		Old: plantest.Instances{`t.u[0]`: {"size": 1}, `t.u[1]`: {"size": 2}},
		New: plantest.Instances{`t.u["a"]`: {"size": 1}, `t.u["b"]`: {"size": 2}},
	}
	acctest.Says(t, inProcess(t, 1, plan.JSON(), "migrate", "--plan", "-", "--out", out, "--old-keys", `t.u=["b","a"]`),
		"disagrees with the plan")
	if _, err := os.Stat(out); err == nil {
		t.Error("the file was written")
	}
}
