package provider_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

// withState opens a state file that a release wrote.
func withState(t *testing.T, folder, name string) *acctest.Workspace {
	t.Helper()
	w := acctest.New(t)
	for from, to := range map[string]string{"main.tf": "main.tf", name: "terraform.tfstate"} {
		content, err := os.ReadFile(filepath.Join("testdata", "state", folder, from))
		if err != nil {
			t.Fatal(err)
		}
		w.File(to, string(content))
	}
	return w
}

func rewrite(t *testing.T, w *acctest.Workspace, file, old, replacement string) *acctest.Workspace {
	t.Helper()
	content := w.Read(file)
	if !strings.Contains(content, old) {
		t.Fatalf("%s has no %s", file, old)
	}
	return w.File(file, strings.ReplaceAll(content, old, replacement))
}

func TestAccReleasedStateOpensWhole(t *testing.T) {
	t.Parallel()
	w := withState(t, ".", "v1.tfstate")
	w.Plan().DoesNothing().
		Gives("assignments", object{"ant": "z2", "cow": "z2", "doe": "z3"}).
		Gives("map", object{"0": "id-a", "2": "id-c"})
	w.Refuses("plan -destroy", `protects "cow"`)
	// The state remembers that 20 was freed, so the unused numbers come first.
	rewrite(t, w, "main.tf", `"doe"]`, `"doe", "elk"]`).Plan().Gives("slots",
		object{"ant": 10.0, "cow": 30.0, "doe": 35.0, "elk": 40.0})
}

func TestAccNonsenseInStateIsAnError(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ old, replacement, phrase string }{
		{`"cow": 30`, `"cow": 10`, `"ant" and "cow" both hold 10.`},
		{`"cow": 30`, `"cow": null`, `slots["cow"] is null.`},
		{`"ant": "z2",`, ``, `"ant" is in keys, but not in assignments.`},
		{`"0": "id-a",`, ``, `values and map differ in length.`},
		{`"2": "id-c"`, `"2": "id-a"`, `The handles "0" and "2" hold the same value.`},
	} {
		rewrite(t, withState(t, ".", "v1.tfstate"), "terraform.tfstate", c.old, c.replacement).Refuses("plan",
			"Damaged state", c.phrase)
	}
}
