package examples

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/lint"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// sources returns the text of the .tf files in each folder that has any.
func sources(t *testing.T) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".tf" {
			all[filepath.Dir(path)] += read(t, path)
		}
		return err
	})
	if err != nil || len(all) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	return all
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// A comment beside an output's value is what it must be, as JSON.
var promisedOutput = regexp.MustCompile(`output "(\w+)" \{\n  value = .*? # (.*)`)

func TestAccExamples(t *testing.T) {
	t.Parallel()
	for dir, source := range sources(t) {
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			w := acctest.Bare(t)
			if err := os.CopyFS(w.Dir, os.DirFS(dir)); err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(source, "required_providers") {
				w.File("versions.tf", testbed.Requirements)
			}
			w.Must("fmt", "-check", "-diff")
			if filepath.Dir(dir) == "modules" {
				acctest.Says(t, w.Must("test"), "pass", ", 0 failed")
				return
			}
			first := w.Plan()
			acctest.NeverSays(t, first.Text, "example-1") // The examples' password.
			first.Apply()
			plan, promises := w.Plan().DoesNothing(), promisedOutput.FindAllStringSubmatch(source, -1)
			if len(promises) != len(plan.JSON.OutputChanges) {
				t.Errorf("%d of %d outputs say what they are", len(promises), len(plan.JSON.OutputChanges))
			}
			for _, promise := range promises {
				var want any
				if err := json.Unmarshal([]byte(promise[2]), &want); err != nil {
					t.Fatal(err)
				}
				plan.Gives(promise[1], want)
			}
		})
	}
}

// The guide for module authors says what happens to a test that ignores its advice.
func TestAccAdviceOnTestingAModule(t *testing.T) {
	t.Parallel()
	module, test := read(t, "modules/databases/main.tf"), read(t, "modules/databases/main.tftest.hcl")
	t.Run("with the provider mocked", func(t *testing.T) {
		symptom := "Invalid for_each argument"
		if acctest.IsOpenTofu(t) {
			symptom = "output.ids is object with no attributes"
		}
		acctest.Bare(t).Config(module).File("main.tftest.hcl", `mock_provider "keyed" {}`+"\n"+test).Refuses("test", symptom)
	})
	t.Run("with no run that tears down", func(t *testing.T) {
		shortened, _, _ := strings.Cut(test, `run "tear_down"`)
		w := acctest.Bare(t).Config(module).File("main.tftest.hcl", shortened)
		w.Init()
		out, err := w.Command(t.Context(), "test", "-no-color").CombinedOutput()
		acctest.Says(t, string(out), "destroys a guard that protects", `terraform_data.database["orders"]`)
		if passed := err == nil; passed != acctest.IsOpenTofu(t) {
			t.Errorf("the test ended with %v", err)
		}
	})
}

func TestAccMigrationGuide(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(read(t, "migrate/before/main.tf"))
	w.Apply()
	w.Config(read(t, "migrate/after/main.tf"))
	cmd := exec.CommandContext(t.Context(), w.Provider, "migrate", "--cli", w.CLI)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	out, err := cmd.CombinedOutput()
	if diff := cmp.Diff(read(t, "migrate/output.txt"), string(out)); err != nil || diff != "" {
		t.Errorf("-want +got: %v\n%s", err, diff)
	}
	w.Plan().DoesNothing()
}

// The manual's examples of fixed code are what fix writes.
func TestAccFixGuide(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	for after, args := range map[string][]string{"names": nil, "numbers": {"--no-plan"}} {
		w := acctest.Bare(t).Config(read(t, "fix/before/main.tf"))
		if after == "names" { // The other is a module, with no state.
			w.Apply()
		}
		cmd := exec.CommandContext(t.Context(), w.Provider, append([]string{"fix", "--cli", w.CLI}, args...)...)
		cmd.Dir, cmd.Env = w.Dir, w.Env
		out, err := cmd.CombinedOutput()
		if diff := cmp.Diff(read(t, "fix/"+after+"/output.txt")+read(t, "fix/"+after+"/main.tf"),
			string(out)+w.Read("main.tf")); err != nil || diff != "" {
			t.Errorf("-want +got: %v\n%s", err, diff)
		}
	}
}

func TestLintFindsOnlyTheCounterExamples(t *testing.T) {
	got := map[string]string{}
	for dir, source := range sources(t) {
		for _, finding := range lint.Module(config.NewModule(dir, []*config.File{{Path: dir, Source: []byte(source)}})) {
			got[dir] += fmt.Sprint(finding.Rule, " ")
		}
	}
	if diff := cmp.Diff(map[string]string{"safe-deletion": "count-index index-key ",
		"migrate/before": "count-index count-index ", "fix/before": "count-index count-index "}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// What is written out in a page is tested by being part of an example.
func TestPagesShowOnlyTestedConfiguration(t *testing.T) {
	var tested strings.Builder
	for _, source := range sources(t) {
		tested.WriteString(source)
	}
	pages, err := filepath.Glob("../templates/*/*.tmpl")
	if err != nil {
		t.Fatal(err)
	}
	block := regexp.MustCompile("(?s)```(?:terraform|hcl)\n(.*?)```")
	for _, page := range append(pages, "../README.md", "../templates/index.md.tmpl") {
		for _, found := range block.FindAllStringSubmatch(read(t, page), -1) {
			if !strings.Contains(tested.String(), found[1]) {
				t.Errorf("%s shows this, which is in no example:\n%s", page, found[1])
			}
		}
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	const online = "https://github.com/keyedtf/terraform-provider-keyed/blob/main/"
	pages, err := filepath.Glob("../docs/*/*.md")
	if err != nil {
		t.Fatal(err)
	}
	link := regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	for _, page := range append(pages, "../README.md", "../CONTRIBUTING.md", "../docs/index.md") {
		for _, found := range link.FindAllStringSubmatch(read(t, page), -1) {
			path, isOnline := strings.CutPrefix(found[1], online)
			target, anchor := filepath.Join(filepath.Dir(page), path), found[2]
			switch {
			case isOnline:
				target = filepath.Join("..", path)
			case path == "" && !strings.HasPrefix(anchor, "nested"):
				target = page
			case strings.HasPrefix(path, "https:") || strings.HasPrefix(anchor, "nested"): // tfplugindocs writes the latter.
				continue
			case page == "../docs/index.md":
				t.Errorf("the index has a relative link, which breaks on the Registry: %s", found[0])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" &&
				!strings.Contains(strings.ReplaceAll(strings.ToLower(read(t, target)), " ", "-"), "#-"+anchor+"\n") {
				t.Errorf("%s: no heading for %s", page, found[0])
			}
		}
	}
}
