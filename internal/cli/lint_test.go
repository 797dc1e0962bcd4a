package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/lint"
)

func positional(name string) string {
	return fmt.Sprintf("resource \"t\" %q {\n  count = length(var.users)\n  name  = var.users[count.index]\n}\n", name)
}

// wantFindings takes each as "file rule".
func wantFindings(t *testing.T, args string, want ...string) {
	t.Helper()
	var result struct{ Findings []lint.Finding }
	out := inProcess(t, min(2, 2*len(want)), nil, append([]string{"lint", "--format", "json"}, strings.Fields(args)...)...)
	if err := json.Unmarshal([]byte(out), &result); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range result.Findings {
		got = append(got, filepath.ToSlash(f.File)+" "+f.Rule)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("lint %s (-want +got):\n%s", args, diff)
	}
}

func TestLintReadsFilesAsTheCLIsDo(t *testing.T) {
	inFolder(t, map[string]string{
		"cured/main.tf":         positional("u"),
		"cured/override.tf":     `resource "t" "u" { count = 3 }`,
		"caused/main.tf":        strings.Replace(positional("u"), "length(var.users)", "3", 1),
		"caused/my_override.tf": `resource "t" "u" { count = length(var.users) }`,
		"both/x.tf":             positional("terraform_only"),
		"both/x.tofu":           positional("tofu_only"),
		"json/main.tf.json":     `{"resource": {"t": {"u": {"count": "${length(var.users)}", "name": "${var.users[count.index]}"}}}}`,
	})
	wantFindings(t, "cured")
	wantFindings(t, "caused", "caused/my_override.tf count-index")
	wantFindings(t, "both", "both/x.tf count-index", "both/x.tofu count-index")
	wantFindings(t, "json", "json/main.tf.json count-index")
}

func TestLintGoesOnPastAFileThatItCannotRead(t *testing.T) {
	inFolder(t, map[string]string{
		"deep.tf": "locals {\n  a = " + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + "\n}\n",
		"main.tf": positional("u"),
	})
	if err := os.Symlink("absent", "link.tf"); err != nil {
		t.Fatal(err)
	}
	wantFindings(t, "", "deep.tf syntax", "link.tf syntax", "main.tf count-index")
}

func TestLintReportsOnlyWhatIsAskedFor(t *testing.T) {
	inFolder(t, map[string]string{
		"a.tf":            "resource \"t\" \"a\" {\n  count = local.n\n}\n",
		"b.tf":            "locals { n = length(var.users) }\n" + positional("b"),
		"ignored.tf":      "# keyed:ignore count-index It only grows.\n" + positional("c"),
		"old/vendor/c.tf": positional("c"),
	})
	wantFindings(t, "a.tf", "a.tf count-index")
	wantFindings(t, "--exclude vendor", "a.tf count-index", "b.tf count-index")
	wantFindings(t, "--exclude old/** --exclude a.tf", "b.tf count-index")
	wantFindings(t, "--disable count-index")
	acctest.Says(t, inProcess(t, 1, nil, "lint", "--disable", "count-indx"), "not a rule", `"count-index"`)
	out := inProcess(t, 2, nil, "lint", "a.tf", "b.tf")
	acctest.Says(t, out, "The same goes for t.b (b.tf:3)")
	acctest.NeverSays(t, out, `"name"`)
}

func TestLintPrintsEachKindOfFindingInABlock(t *testing.T) {
	inFolder(t, map[string]string{"main.tf": `resource "t" "u" {
  count    = length(var.disks)
  priority = 100 + count.index
  tags     = { rule_number = count.index }
  name     = var.disks[count.index]
}`})
	acctest.Says(t, inProcess(t, 2, nil, "lint"), "priority comes from", "rule_number comes from")
}

func TestABaselineAcceptsTodaysFindingsAndNoMore(t *testing.T) {
	var blocks strings.Builder
	for i := range 200 {
		blocks.WriteString(positional(fmt.Sprint("u", i)))
	}
	inFolder(t, map[string]string{"main.tf": blocks.String()})
	inProcess(t, 0, nil, "lint", "--write-baseline", "baseline.json")
	write(t, "main.tf", "# Every line has moved.\n\n"+blocks.String())
	acctest.Says(t, inProcess(t, 0, nil, "lint", "--baseline", "baseline.json"), "0 findings", "accepts 200 more")
	write(t, "more.tf", positional("one_more"))
	wantFindings(t, "--baseline baseline.json", "more.tf count-index")

	acctest.Says(t, inProcess(t, 1, nil, "lint", "--baseline", "main.tf"), "Cannot use the baseline")
	acctest.Says(t, inProcess(t, 1, nil, "lint", "--write-baseline", "main.tf"), "was not overwritten")
}

func TestAFileNameStaysTextInAnAnnotation(t *testing.T) {
	inFolder(t, map[string]string{"a,line=9::100%\n::error::b.tf": positional("u")})
	out := inProcess(t, 2, nil, "lint", "--format", "github")
	acctest.Says(t, out, "::warning file=a%2Cline=9%3A%3A100%25", "b.tf,line=2,col=3,title=count-index::t.u has")
	if commands := strings.Count(out, "::"); commands != 2 {
		t.Errorf("want one workflow command, got:\n%s", out)
	}
}

func TestTheJobSummaryHasEveryFinding(t *testing.T) {
	files := map[string]string{}
	for i := range 30 {
		files[fmt.Sprintf("m%d/```.tf", i)] = positional("u")
	}
	inFolder(t, files)
	out := inProcess(t, 2, nil, "lint", "--format", "markdown")
	acctest.Says(t, out, "### keyed lint", "````text", "30 findings in 30 files.\n````")
	for name := range files {
		acctest.Says(t, out, name+":2:3")
	}
}

func TestLintFollowsUnknownValuesIntoModules(t *testing.T) {
	inFolder(t, map[string]string{
		"main.tf": `resource "t" "r" {}
			module "source" { source = "./source" }
			module "m" {
			  source = "a/b/c"
			  arns   = [t.r.id]
			  id     = module.source.id
			  named  = { first = t.r.id }
			  listed = [t.r.id]
			  label  = module.source.name
			}`,
		"source/main.tf": "resource \"t\" \"s\" {}\noutput \"id\" { value = t.s.id }\n" +
			"output \"name\" { value = t.s.name }",
		".terraform/modules/modules.json": `{"Modules":[{"Key":"m","Dir":".terraform/modules/m"}]}`,
		".terraform/modules/m/main.tf": `
			variable "arns" {}
			variable "id" {}
			variable "named" {}
			variable "listed" {}
			variable "label" {}
			resource "t" "a" { for_each = toset(var.arns) }
			resource "t" "b" { count = var.id != null ? 1 : 0 }
			resource "t" "c" { for_each = var.named }
			resource "t" "d" { count = length(var.listed) }
			resource "t" "e" { count = var.label != "" ? 1 : 0 }`,
	})
	acctest.Says(t, inProcess(t, 2, nil, "lint"), "main.tf:5",
		"arns of module.m", "the for_each of t.a", "main.tf:6", "the count of t.b")
	acctest.NeverSays(t, inProcess(t, 2, nil, "lint"), "named of", "listed of", "label of")
}
