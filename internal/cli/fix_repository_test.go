package cli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

const requiringOthers = "terraform {\n  required_providers {\n    t = { source = \"a/t\" }\n  }\n}\n"

func TestTheProviderGoesWhereItCannotClash(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"a link":       {"shared.tf": requiringOthers},
		"JSON":         {"m/v.tf.json": `{"terraform":{"required_providers":{"t":{"source":"a/t"}}}}`},
		"a .tofu file": {"m/versions.tf": requiringOthers, "m/versions.tofu": requiringOthers},
		"Terragrunt":   {"root.hcl": `generate "v" { path = "versions.tf" }`},
	} {
		t.Run(name, func(t *testing.T) {
			files["m/main.tf"] = listed
			if inFolder(t, files); name == "a link" {
				link(t, "../shared.tf", "m/versions.tf")
			}
			acctest.Says(t, inProcess(t, 0, nil, "fix", "--no-plan", "m"), "Commit m/keyed_override.tf")
			for path, text := range filesIn(t, ".") {
				if strings.Contains(text, `version = ">= 0.1.0"`) != (path == "m/keyed_override.tf") {
					t.Errorf("%s has:\n%s", path, text)
				}
			}
		})
	}
}

func TestFixLeavesAFileThatAnotherRootLinksTo(t *testing.T) {
	inFolder(t, map[string]string{".git/HEAD": "", "a/main.tf": listed, "b/own.tf": ""})
	link(t, "../a/main.tf", "b/main.tf")
	t.Chdir("a")
	unchangedBy(t, "..", func() {
		acctest.Says(t, inProcess(t, 2, nil, "fix", "--no-plan"), "which ../b/main.tf is a link to")
	})
}

func TestALiteralListGetsExactlyItsMoves(t *testing.T) {
	for list, want := range map[string]string{
		`["www", "$${api}"]`:            `t.u["www"] t.u["$${api}"]`,
		`concat([80], [443])`:           `t.u["80"] t.u["443"]`,
		`["a", "a"]`:                    `t.u["0"] t.u["1"]`,
		`["a", "${var.env}-b", t.v.id]`: `t.u["0"] t.u["1"] t.u["2"]`,
	} {
		inFolder(t, map[string]string{
			"main.tf": strings.ReplaceAll(listed, "var.names", "local.names") + "locals { names = " + list + " }\n",
		})
		inProcess(t, 0, nil, "fix", "--no-plan", "--out", "moved.tf.json")
		files := filesIn(t, ".")
		var moves struct{ Moved []struct{ To string } }
		if err := json.Unmarshal([]byte(files["moved.tf.json"]), &moves); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, move := range moves.Moved {
			got = append(got, move.To)
		}
		if strings.Join(got, " ") != want || strings.Contains(files["main.tf"], "keyed") != strings.Contains(want, `"0"`) {
			t.Errorf("%s: moves to %s in:\n%s", list, got, files["main.tf"])
		}
	}
}

func TestMovesInJSONTakeALineForEachBlock(t *testing.T) {
	inFolder(t, map[string]string{
		"main.tf": listed + strings.NewReplacer(`"u"`, `"v"`, "names", "others").Replace(listed),
	})
	acctest.Says(t, inProcess(t, 0, nil, "fix", "--no-plan", "--dry-run"), "With --out moved.tf.json")
	for _, block := range []string{"t.u", "t.v"} {
		inProcess(t, 0, nil, "fix", "--no-plan", "--out", "moved.tf.json", "--only", block)
	}
	if moves := filesIn(t, ".")["moved.tf.json"]; !json.Valid([]byte(moves)) ||
		strings.Count(moves, "\n") != 4 || strings.Count(moves, `"from"`) != 64 {
		t.Errorf("got:\n%s", moves)
	}
}

func TestFixSaysWhatToRaiseTheRequiredVersionTo(t *testing.T) {
	for constraint, isTooLow := range map[string]bool{
		"~> 0.12.0": true, "1.0.11": true, "< 2": true, "~> 1.0": true, ">= 1.1": false, "~> 1.5.0": false,
	} {
		inFolder(t, map[string]string{"main.tf": listed + `terraform { required_version = "` + constraint + `" }`})
		if out := inProcess(t, 0, nil, "fix", "--no-plan"); strings.Contains(out,
			`Write required_version = ">= 1.1"`) != isTooLow {
			t.Errorf("%s:\n%s", constraint, out)
		}
	}
}

func TestAFleetIsLeftIfItsInstancesAreReadAsAList(t *testing.T) {
	const fleet = "resource \"t\" \"node\" { count = var.n }\n"
	for other, reason := range map[string]string{
		"locals { ids = t.node[*].id }\nresource \"t\" \"disk\" {\n count = var.n\n" +
			" node = local.ids[count.index]\n}": "would shift when one is retired",
		"data \"t\" \"address\" {\n count = var.n\n" +
			" node = t.node[count.index].id\n}": "would still ask for a retired one",
	} {
		inFolder(t, map[string]string{"main.tf": fleet + other})
		acctest.Says(t, inProcess(t, 2, nil, "fix", "--no-plan", "--only", "t.node"), reason)
	}
}
