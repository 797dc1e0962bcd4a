package provider_test

import (
	"fmt"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

const theCount = "keyed_count.this"

// counted has an instance for each item of local.items. Its name forces replacement.
const counted = `
variable "on_doubt" { default = null }
resource "keyed_count" "this" {
  items    = local.items
  on_doubt = var.on_doubt
}
locals { positions = keyed_count.this.positions }
resource "terraform_data" "u" {
  for_each         = local.positions
  triggers_replace = local.names[each.value]
  input            = local.items[each.value]
}
`

func u(key int) string { return fmt.Sprintf(`terraform_data.u["%d"]`, key) }

func withItems(w *acctest.Workspace, items string) *acctest.Workspace {
	return w.Config(counted + "locals {\n items = " + items +
		"\n names = [for item in local.items : try(item.n, item)]\n}")
}

func TestAccCountEdits(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	type edit struct {
		items   string
		want    actions
		refusal string
	}
	for start, edits := range map[string][]edit{
		`["a", "b", "c"]`: {
			{items: `["a", "c"]`, want: actions{u(1): destroy}},
			{items: `["z", "a", "b", "c"]`, want: actions{u(3): create}},
			{items: `["c", "b", "a"]`, want: actions{}},
			{items: `["a", "x", "c"]`, want: actions{u(1): replace}},
			{items: `["a", "c", "x"]`, want: actions{u(1): destroy, u(3): create}},
			{items: `["a", "x"]`, refusal: "Nothing shows which is an edit of which"},
		},
		`[50, 50, 200]`: {{items: `[50, 200]`, want: actions{u(1): destroy}}},
		`[{ n = "b", gb = 1 }, { n = "c", gb = 2 }]`: {
			{items: `[{ n = "c", gb = 9 }]`, want: actions{u(0): destroy, u(1): update}},
			{items: `[{ n = "c", gb = 1 }]`, refusal: "edit those lists together"},
		},
		`[{ n = "a", team = "web" }, { n = "b", team = "ops" }, { n = "c", team = "web" }]`: {
			{
				items:   `[{ n = "a", team = "web" }, { n = "c", team = "web" }, { n = "d", team = "ops" }]`,
				refusal: "has the team that only the old items[1] had",
			},
		},
	} {
		t.Run(start, func(t *testing.T) {
			t.Parallel()
			w := withItems(acctest.New(t), start)
			w.Apply()
			for _, e := range edits {
				if withItems(w, e.items); e.refusal != "" {
					w.Refuses("plan", e.refusal)
					continue
				}
				e.want[theCount] = update
				w.Plan().Does(e.want)
			}
		})
	}
}

func TestAccCountPairsByPositionOnRequest(t *testing.T) {
	t.Parallel()
	w := withItems(acctest.New(t), `["a", "b", "c"]`)
	w.Apply()
	plan := withItems(w, `["a", "x"]`).Plan("-var=on_doubt=position").Does(
		actions{theCount: update, u(1): replace, u(2): destroy})
	acctest.Says(t, plan.Text, "Items were paired by position")
	w.Refuses("plan -var=on_doubt=guess", `on_doubt is neither "error" nor "position"`)
}

func TestAccCountTakesTheProvidersWordOnADoubt(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(`
		variable "names" { default = ["a", "b", "c"] }
		resource "keyed_count" "this" {
		  items    = var.names
		  parallel = { sizes = ["hunter1", "hunter2", "hunter3"] }
		}`)
	w.Apply()
	w.Vars(`names = ["a", "c"]`)
	acctest.NeverSays(t, w.Refuses("plan", "sizes was not edited with the other lists",
		"position 2 is now at 1", "-refresh=false"), "hunter")
	w.Plan("-destroy", "-refresh=false").Does(actions{theCount: destroy})
	text := w.File("provider.tf", `provider "keyed" { on_doubt = "position" }`).Plan().Does(actions{theCount: update}).Text
	acctest.Says(t, text, "Items were paired by position")
	acctest.NeverSays(t, text, "hunter")

	w.File("provider.tf", "")
	w.Env = append(w.Env, "KEYED_ON_DOUBT=guess")
	w.Refuses("plan", `KEYED_ON_DOUBT is neither`)
	w.Env = append(w.Env, "KEYED_ON_DOUBT=position")
	w.Plan().Apply()
	w.Env = append(w.Env, "KEYED_ON_DOUBT=")
	w.Plan().DoesNothing()
}

func TestAccCountOverUnknownIDs(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(counted + disks + "locals {\n items = local.ids\n names = local.ids\n}")
	w.Vars(`disks = ["a", "b", "c"]`).Plan().Does(actions{
		theCount: create, disk("a"): create, disk("b"): create, disk("c"): create, u(0): create, u(1): create, u(2): create,
	}).Apply()
	w.Plan("-replace=" + disk("b")).Does(actions{theCount: update, disk("b"): replace, u(1): replace}).Apply()
	w.Vars(`disks = ["z", "a", "b", "c"]`).Plan().Does(actions{theCount: update, disk("z"): create, u(3): create}).Apply()
	w.Vars(`disks = ["z", "a", "c", "d"]`).Refuses("plan", "may be the old items[2]", "two steps")
}

func TestAccCountWithAnUnknownTag(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(counted + `
		variable "tagged" { default = false }
		resource "terraform_data" "tag" { count = var.tagged ? 1 : 0 }
		locals {
		  names = ["a", "a", "b"]
		  items = [for name in local.names : { n = name, tag = one(terraform_data.tag[*].id) }]
		}`)
	w.Apply()
	w.Vars("tagged = true").Plan().Does(actions{
		theCount: update, "terraform_data.tag[0]": create, u(0): update, u(1): update, u(2): update,
	}).Apply()
	w.Plan().DoesNothing()
}

// The values are the same as before, but unknown at plan time and reordered.
func TestAccCountConvergesAfterAWrongGuess(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(counted + `
		variable "names" {}
		resource "terraform_data" "source" { input = var.names }
		locals {
		  items = [for i, _ in var.names : terraform_data.source.output[i]]
		  names = local.items
		}
		output "keys" { value = keyed_count.this.keys }`)
	w.Vars(`names = ["a", "b"]`).Apply()
	w.Vars(`names = ["b", "a"]`).Refuses("apply -auto-approve", "inconsistent final plan")
	w.Apply()
	w.Plan().DoesNothing().Gives("keys", []any{"1", "0"})
}

func TestAccCountKeepsSecretsMasked(t *testing.T) {
	t.Parallel()
	for _, items := range []string{
		`[for n in var.names : { n = n, password = sensitive("hunter-${n}") }]`,
		`sensitive([for n in var.names : "hunter-${n}"])`,
	} {
		w := acctest.New(t).Config(counted + "variable \"names\" {}\nlocals {\n names = var.names\n items = " + items + "\n}")
		first := w.Vars(`names = ["a", "b", "c"]`).Plan()
		first.Apply()
		// terraform_data shows its own unmarked copy of input when it is destroyed.
		second := w.Vars(`names = ["z", "a", "b", "c"]`).Plan().Does(actions{theCount: update, u(3): create})
		acctest.NeverSays(t, first.Text+second.Text+
			w.Vars(`names = ["a", "x"]`).Refuses("plan", "Nothing shows which"), "hunter")
	}
}

func TestAccCountKeepsItsMemory(t *testing.T) {
	t.Parallel()
	w := withItems(acctest.New(t), `["a", "b", "c"]`)
	w.Apply()
	w.Plan("-replace=" + theCount).Does(actions{theCount: replace})
	withItems(w, `["c", "a"]`).Apply()
	w.Refuses("plan -replace="+theCount, "Replacement would change the result")

	w.Must("state rm", theCount)
	importing := func(id string) *acctest.Workspace {
		return w.File("import.tf", fmt.Sprintf("import {\n to = %s\n id = %q\n}", theCount, id))
	}
	importing(`["2"]`).Refuses("plan", "has 1 key, for 2 items")
	importing(`["2","2"]`).Refuses("plan", `The key "2" is at keys[0] and keys[1]`)
	importing(`{"2":0}`).Refuses("plan", "not a JSON list of keys")
	importing(`["2",0]`).Plan().Does(actions{theCount: update}).Apply()
	withItems(w, `["a"]`).Plan().Does(actions{theCount: update, u(2): destroy})
}

func TestAccCountChecksItsArguments(t *testing.T) {
	t.Parallel()
	w := acctest.New(t)
	with := func(arguments string) *acctest.Workspace {
		return w.Config(unknownLocal + "resource \"keyed_count\" \"this\" {\n" + arguments + "\n}")
	}
	for arguments, phrase := range map[string]string{
		`items = { a = 1 }`:                    "not a list, a tuple or a set",
		`items = split(",", local.unknown)`:    "length of items is not known",
		`items = toset(["a", local.unknown])`:  "length of items is not known",
		"items = []\nparallel = [[1]]":         "parallel is not a map",
		"items = []\nadopts = 1.5":             "adopts is not a whole number",
		`items = true ? null : tolist(["a"]) `: "null",
	} {
		with(arguments).Refuses("plan", phrase)
	}
	acctest.Says(t, with("items = toset([1, 2, 3])\nadopts = 2").Plan().Text,
		"has 3 items, and the module's moved blocks cover the first 2", "migrate")
	acctest.NeverSays(t, with("items = [null, [], {}]\nadopts = 3").Plan().Text, "Warning")
}

func TestAccCountStateOpensWhole(t *testing.T) {
	t.Parallel()
	w := withState(t, "count", "v1.tfstate")
	w.Plan().DoesNothing().Gives("positions", object{"0": 1.0, "2": 0.0})
	rewrite(t, w, "main.tf", `{ name = "cow", size = 1.1 },`, "").Plan().Gives("positions", object{"0": 0.0})
	rewrite(t, w, "terraform.tfstate", `"2": 0`, `"2": 1`).Refuses("plan", "Damaged state",
		"keys and positions do not agree")
}
