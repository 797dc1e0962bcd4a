package cli_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func testdata(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// filesIn returns the text of each file that is the user's.
func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".terraform" {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && path != testbed.PlanFile {
			content, _ := os.ReadFile(filepath.Join(dir, path))
			files[path] = string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// unchangedBy asserts that some work leaves every file as it was.
func unchangedBy(t *testing.T, dir string, work func()) {
	t.Helper()
	before := filesIn(t, dir)
	work()
	if diff := cmp.Diff(before, filesIn(t, dir)); diff != "" {
		t.Errorf("files changed (-before +after):\n%s", diff)
	}
}

// inFolder makes a folder with these files the current one.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	w := testbed.Workspace{Dir: t.TempDir()}
	for name, content := range files {
		if err := w.Write(name, []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(w.Dir)
}

const listed = `resource "t" "u" {
  count = length(var.names)
  name  = var.names[count.index]
}
`

func TestFixLeavesWhatItCannotConvertEverywhere(t *testing.T) {
	for reason, files := range map[string]map[string]string{
		"is referred to in out.tf.json, which is JSON": {"out.tf.json": `{"output":{"o":{"value":"${t.u[0].id}"}}}`},
		"is referred to in override.tf":                {"override.tf": `output "o" { value = t.u }`},
		"an override file changes t.u":                 {"a_override.tf": `resource "t" "u" { size = 1 }`},
		"is referred to in a.tftest.json, which is JSON": {
			"a.tftest.json": `{"run":{"a":{"assert":{"condition":"${t.u[0].id}"}}}}`,
		},
		"is declared in main.tf.json, which is JSON": {
			"main.tf":      "",
			"main.tf.json": `{"resource":{"t":{"u":{"count":"${length(var.n)}","name":"\"${var.n[count.index]}"}}}}`,
		},
		"another provider called keyed": {
			"v.tf": "terraform {\n required_providers {\n keyed = { source = \"a/other\" }\n}\n}",
		},
		"a moved block takes t.u from a key to an index": {"old.tf": "moved {\n from = t.u[\"0\"]\n to = t.u[0]\n}"},
		"replace_triggered_by on a computed index of t.u": {
			"v.tf": "resource \"t\" \"v\" {\n count = 2\n lifecycle { replace_triggered_by = [t.u[count.index]] }\n}",
		},
		"in t.tf.json, which is JSON": {
			"t.tf.json": `{"resource":{"t":{"v":{"lifecycle":{"replace_triggered_by":["t.u[1]"]}}}}}`,
		},
		"has its index in actions": {
			"main.tf": strings.Replace(listed, "}",
				"lifecycle {\n action_trigger { actions = [action.a.b[count.index]] }\n}\n}", 1),
		},
		"has its index in provider": {
			"main.tf": strings.Replace(listed, "}", "provider = t.by_name[var.names[count.index]]\n}", 1),
		},
		"computes its index": {
			"import.tf": "import {\n for_each = var.ids\n to = resource.t.u[each.key]\n}",
		},
		"its source is built from a variable": {"main.tf": `module "m" { source = "./${var.kind}" }`},
		"built from a variable, and is not a local folder": {
			"main.tf": `module "m" { source = var.source }`, ".terraform/modules/m/main.tf": listed,
			".terraform/modules/modules.json": `{"Modules":[{"Key":"m","Source":"a/b/c","Dir":".terraform/modules/m"}]}`,
		},
		"a loop variable called each": {
			"main.tf": strings.Replace(listed, "var.names[count.index]", "[for each in [1] : var.names[count.index]]", 1),
		},
		"may not be just 0, 1, 2": {
			"main.tf": `resource "t" "u" { for_each = { for i, v in ["a", "b"] : "${i}-${v}" => v } }`,
		},
		"comes from a registry or a repository": {
			"main.tf": `module "m" { source = "a/b/c" }`, ".terraform/modules/m/main.tf": listed,
			".terraform/modules/modules.json": `{"Modules":[{"Key":"m","Dir":".terraform/modules/m"}]}`,
		},
	} {
		t.Run(reason, func(t *testing.T) {
			all := map[string]string{"main.tf": listed}
			maps.Copy(all, files)
			inFolder(t, all)
			unchangedBy(t, ".", func() {
				acctest.Says(t, inProcess(t, 2, nil, "fix", "--no-plan"), reason, "No file was changed")
			})
		})
	}
	t.Run("a link", func(t *testing.T) {
		inFolder(t, map[string]string{"shared": listed})
		if err := os.Symlink("shared", "main.tf"); err != nil {
			t.Fatal(err)
		}
		unchangedBy(t, ".", func() { acctest.Says(t, inProcess(t, 2, nil, "fix", "--no-plan"), "which is a link") })
	})
}

func TestFixRefusesBadInput(t *testing.T) {
	inFolder(t, map[string]string{
		"main.tf": listed + `resource "t" "lone" {}`, "outputs.tf": `output "o" { value = t.u }`,
	})
	refuses := func(args, phrase string) {
		t.Helper()
		unchangedBy(t, ".", func() {
			acctest.Says(t, inProcess(t, 1, nil, strings.Fields("fix --no-plan "+args)...), phrase)
		})
	}
	refuses("--only t.uu", `Did you mean "t.u"?`)
	refuses("--only t.lone", "do not stand for a list's items")
	refuses("--keys names", "--no-plan makes none")
	refuses("--key t.u", "write it as ADDRESS=PATH")
	refuses("--pool var.zones", "which no block reads by index")
	refuses("--out a/moved.tf", "with no folder")
	refuses("absent", "absent is not a folder")
	refuses("--up-to 0", "from 1 to")
	if err := os.Chmod("outputs.tf", 0o444); err != nil {
		t.Fatal(err)
	}
	refuses("", "outputs.tf is read-only")
	write(t, "broken.tf", "locals {\n  a = [\n}")
	refuses("", "broken.tf, line 3")
}

func TestFixKeepsAFileAsItWasSaved(t *testing.T) {
	const untidy = "variable    \"names\"   {}   # keep   this\n\n"
	inFolder(t, map[string]string{
		"main.tf": "\ufeff" + strings.ReplaceAll(untidy+listed+"terraform { required_version = \">= 1\" }", "\n", "\r\n"),
	})
	inProcess(t, 0, nil, "fix", "--no-plan")
	files := filesIn(t, ".")
	for name, text := range files {
		if strings.Count(text, "\n") != strings.Count(text, "\r\n") {
			t.Errorf("%s has mixed line ends:\n%q", name, text)
		}
	}
	if !strings.HasPrefix(files["main.tf"], "\ufeff"+strings.ReplaceAll(untidy, "\n", "\r\n")) {
		t.Errorf("the top of the file changed:\n%q", files["main.tf"])
	}
	unchangedBy(t, ".", func() { acctest.Says(t, inProcess(t, 0, nil, "fix", "--no-plan"), "Nothing to fix") })
}

func TestFixCoversFewerIndexesInALargeModule(t *testing.T) {
	for blocks, c := range map[int]struct {
		args   string
		covers int
	}{1: {"", 32}, 20: {"", 20}, 100: {"", 8}, 2: {"--up-to 50", 50}} {
		var source strings.Builder
		for i := range blocks {
			source.WriteString(strings.Replace(listed, `"u"`, `"u`+strings.Repeat("x", i)+`"`, 1))
		}
		inFolder(t, map[string]string{"main.tf": source.String()})
		var result struct {
			Proven    bool
			Converted []struct{ Covers int }
		}
		if err := json.Unmarshal([]byte(inProcess(t, 0, nil, strings.Fields("fix --no-plan --format json "+c.args)...)),
			&result); err != nil {
			t.Fatal(err)
		}
		if moves := strings.Count(filesIn(t, ".")["moved.tf"], "moved {"); result.Proven ||
			result.Converted[0].Covers != c.covers || moves != blocks*c.covers {
			t.Errorf("%d blocks: %d moves, %+v", blocks, moves, result)
		}
	}
}

func TestFixKeepsWhatMaySetAnOrderByPosition(t *testing.T) {
	inFolder(t, map[string]string{"main.tf": `
		resource "t" "rule" {
		  count    = length(var.rules)
		  name     = "rule-${count.index}"
		  priority = 100 + 10 * count.index
		  first    = cidrsubnet(var.base, 8, count.index)
		  dynamic "port" {
		    for_each = var.rules[count.index].ports
		    content { number = port.value[count.index] }
		  }
		}
		resource "t" "next" {
		  count = length(var.others)
		  name  = var.others[count.index]
		  range = cidrsubnet(var.base, 8, count.index + length(var.rules))
		}`})
	acctest.Says(t, inProcess(t, 0, nil, "fix", "--no-plan", "--only", "t.rule"),
		": priority of t.rule is computed from the item's position", "first of t.rule")
	acctest.Says(t, filesIn(t, ".")["main.tf"], `"rule-${each.key}"`, "100 + 10 * each.value",
		"cidrsubnet(var.base, 8, each.value)",
		"port.value[each.value]", "count = length(var.others)")
}

func TestFixFollowsAModuleToWhereItReallyIs(t *testing.T) {
	inFolder(t, map[string]string{
		"root/main.tf": `module "linked" { source = "./link" }` +
			"\n" + `module "computed" { source = "./${var.kind}" }`,
		"root/.terraform/modules/modules.json": `{"Modules":[{"Key":"computed","Source":"./own","Dir":"own"}]}`,
		"root/own/main.tf":                     listed + "import {\n to = t.u[1]\n id = \"b\"\n}", "common/main.tf": listed,
	})
	t.Chdir("root")
	if err := os.Symlink("../common", "link"); err != nil {
		t.Fatal(err)
	}
	acctest.Says(t, inProcess(t, 0, nil, "fix", "--no-plan"), "2 blocks converted", "../common/main.tf")
	acctest.Says(t, filesIn(t, ".")["own/main.tf"], `to = t.u["1"]`)
}

func TestAJournalNamesOnlyTheModulesFiles(t *testing.T) {
	for _, path := range []string{"../outside.tf", "notes.txt", "link.tf"} {
		inFolder(t, map[string]string{
			"outside.tf": "# kept", "root/notes.txt": "kept", "root/main.tf": listed,
			"root/.keyed-undo.json": `{"state":"x","files":[{"path":"` + path + `","foreign":true}]}`,
		})
		if err := os.Symlink("../outside.tf", "root/link.tf"); err != nil {
			t.Fatal(err)
		}
		t.Chdir("root")
		unchangedBy(t, "..", func() {
			acctest.Says(t, inProcess(t, 1, nil, "fix", "--no-plan"), "is no file of these modules")
		})
	}
}
