package cli_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// renames maps old addresses to new ones, without "terraform_data.".
type renames map[string]string

func full(address string) string {
	if module, resource, ok := strings.Cut(address, "/"); ok {
		return module + ".terraform_data." + resource
	}
	return "terraform_data." + address
}

// wantMoved asserts that the next real plan has each object at its new address
// with its old ID, moves nothing else, and takes only the given actions.
func wantMoved(t *testing.T, w *acctest.Workspace, moves renames, others testbed.Actions) {
	t.Helper()
	ids, want, got, actions := w.IDs(), map[string]string{}, map[string]string{}, testbed.Actions{}
	for from, to := range moves {
		want[full(to)] = ids[full(from)]
	}
	for address, action := range others {
		actions[full(address)] = action
	}
	for _, change := range w.Plan().Does(actions).JSON.ResourceChanges {
		if after, ok := change.Change.After.(map[string]any); ok && change.PreviousAddress != "" {
			got[change.Address] = fmt.Sprint(after["id"])
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("IDs after the moves (-want +got):\n%s", diff)
	}
	w.Must("fmt", "-check", "moved.tf")
}

// repeated fills in a configuration's REPEAT and ITEM, for a list in var.users.
func repeated(config, by string) string {
	repeat, item, key := "count = length(var.users)", "var.users[count.index]", "count.index"
	if by != "count" {
		repeat, item, key = "for_each = { for i, u in var.users : "+by+" => u }", "each.value", "each.key"
	}
	return strings.NewReplacer("REPEAT", repeat, "ITEM", item, "KEY", key).Replace("variable \"users\" {}\n" + config)
}

const usersAndPasswords = `
resource "terraform_data" "user" {
  REPEAT
  triggers_replace = ITEM.name
  input            = ITEM.size
}
resource "terraform_data" "password" {
  REPEAT
  input = { length = 16 }
}
resource "terraform_data" "login" {
  REPEAT
  triggers_replace = [terraform_data.user[KEY].id, terraform_data.password[KEY].id]
}
`

func users(list string) string {
	var items []string
	for entry := range strings.FieldsSeq(list) {
		name, size, _ := strings.Cut(entry, ":")
		items = append(items, fmt.Sprintf("{ name = %q, size = %q }", name, size))
	}
	return "users = [" + strings.Join(items, ", ") + "]"
}

// forAll applies key changes to each resource of usersAndPasswords.
func forAll[V ~string](changes map[string]V, prefixValue bool) map[string]V {
	all := map[string]V{}
	for _, resource := range []string{"user", "password", "login"} {
		for key, value := range changes {
			if prefixValue {
				value = V(resource) + value
			}
			all[resource+key] = value
		}
	}
	return all
}

func TestAccMigrateFromCount(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(repeated(usersAndPasswords, "count"))
	w.Vars(users("dave bob carol alice")).Apply()
	w.Config(repeated(usersAndPasswords, "u.name")).Vars(users("dave erin carol:large alice"))
	acctest.Says(t, run(t, w, 2, "check"), `user[2] is destroyed, and created again as user["carol"]`)
	run(t, w, 0, "migrate", "--dry-run")
	wantNoMovedFile(t, w)

	acctest.Says(t, run(t, w, 0, "migrate"), "9 to move, 3 to destroy, 0 unresolved", "proved the moves")
	others := forAll(testbed.Actions{`[1]`: testbed.Destroy, `["erin"]`: testbed.Create}, false)
	others[`user["carol"]`] = testbed.Update
	wantMoved(t, w, forAll(renames{`[0]`: `["dave"]`, `[2]`: `["carol"]`, `[3]`: `["alice"]`}, true), others)

	written := w.Read("moved.tf")
	if run(t, w, 0, "migrate"); w.Read("moved.tf") != written {
		t.Errorf("a second run changed the file:\n%s", w.Read("moved.tf"))
	}
	run(t, w, 0, "check")
}

func TestAccMigrateFromIndexKeysAndOnToAnotherFormat(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).Config(repeated(usersAndPasswords, "i"))
	w.Vars(users("Cat Ann Ben")).Apply()
	run(t, w.Config(repeated(usersAndPasswords, "u.name")), 0, "migrate")
	wantMoved(t, w, forAll(renames{`["0"]`: `["Cat"]`, `["1"]`: `["Ann"]`, `["2"]`: `["Ben"]`}, true), nil)
	w.Apply()

	w.File("moved.tf", strings.TrimSpace(w.Read("moved.tf")))
	run(t, w.Config(repeated(usersAndPasswords, "lower(u.name)")), 0, "migrate")
	wantMoved(t, w, forAll(renames{`["Cat"]`: `["cat"]`, `["Ann"]`: `["ann"]`, `["Ben"]`: `["ben"]`}, true), nil)
}

func TestAccMigrateFindsSiblingsThroughOtherBlocks(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	w := acctest.New(t).Config(repeated(usersAndPasswords, "count"))
	w.Vars(users("ben ann")).Apply()
	w.Config(`
		variable "users" {}
		locals {
		  users = provider::keyed::keyed_set(var.users, "name")
		}
		resource "keyed_guard" "users" { keys = keys(local.users) }

		resource "terraform_data" "user" {
		  for_each         = keyed_guard.users.checked
		  triggers_replace = each.key
		  input            = local.users[each.key].size
		}
		resource "terraform_data" "password" {
		  for_each = local.users
		  input    = { length = 16 }
		}
		resource "terraform_data" "login" {
		  for_each         = terraform_data.password
		  triggers_replace = [terraform_data.user[each.key].id, each.value.id]
		}`)
	run(t, w, 0, "migrate")
	w.Plan().Does(testbed.Actions{"keyed_guard.users": testbed.Create, full(`login["ann"]`): testbed.Keep})
}

func TestAccMigrateAwkwardKeys(t *testing.T) {
	t.Parallel()
	keys := []string{`a"b`, `c\d`, "e f", "g.h", "${v}", "%{w}", "$${x}", "i\x1b[0m\n", "'=é"}
	const config = `resource "terraform_data" "u" {
		  REPEAT
		  triggers_replace = ITEM
		}`
	w := acctest.Bare(t).Config(repeated(config, "count"))
	w.Vars("users = [" + strings.Join(message.QuoteAll(keys), ", ") + "]").Apply()
	ids := w.IDs()
	acctest.NeverSays(t, run(t, w.Config(repeated(config, "u")), 0, "migrate"), "\x1b")
	got, want := map[string]string{}, map[string]string{}
	for i, key := range keys {
		want[key] = ids[fmt.Sprintf("terraform_data.u[%d]", i)]
	}
	for _, change := range w.Plan().DoesNothing().JSON.ResourceChanges {
		got[fmt.Sprint(change.Index)] = fmt.Sprint(change.Change.After.(map[string]any)["id"])
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	w.Must("fmt", "-check", "moved.tf")
}

func TestAccMigrateWholeModules(t *testing.T) {
	t.Parallel()
	const config = `module "host" {
		  source = "./host"
		  REPEAT
		  name = ITEM
		}`
	w := acctest.Bare(t).Config(repeated(config, "count")).File("host/main.tf", `
		variable "name" {}
		resource "terraform_data" "disk" { count = 2 }
		module "dns" {
		  source = "./dns"
		  name   = var.name
		}`).File("host/dns/main.tf", `
		variable "name" {}
		resource "terraform_data" "record" { triggers_replace = "${var.name}.example.test" }`)
	w.Vars(`users = ["web", "old", "db"]`).Apply()
	acctest.Says(t, run(t, w.Vars(`users = ["web", "db"]`), 2, "check"), `"db.example.test" moves from host[2] to host[1]`)

	run(t, w.Config(repeated(config, "u")), 0, "migrate")
	moves, others := renames{}, testbed.Actions{}
	for _, inside := range []string{"/disk[0]", "/disk[1]", ".module.dns/record"} {
		moves["module.host[0]"+inside] = `module.host["web"]` + inside
		moves["module.host[2]"+inside] = `module.host["db"]` + inside
		others["module.host[1]"+inside] = testbed.Destroy
	}
	wantMoved(t, w, moves, others)
	if blocks := strings.Count(w.Read("moved.tf"), "moved {"); blocks != 2 {
		t.Errorf("%d blocks for 2 module instances", blocks)
	}
}

func TestAccMigrateInsideModules(t *testing.T) {
	t.Parallel()
	const team = `
		variable "name" {}
		resource "terraform_data" "team" { triggers_replace = var.name }
		resource "terraform_data" "member" {
		  REPEAT
		  triggers_replace = ITEM
		}`
	const root = `module "team" {
		  source = "./team"
		  REPEAT
		  name  = ITEM.name
		  users = ITEM.members
		}`
	for by, old := range map[string][]string{"u.name": {`["red"]`, `["blue"]`}, "count": {"[0]", "[1]"}} {
		t.Run("modules by "+by, func(t *testing.T) {
			t.Parallel()
			w := acctest.Bare(t).Config(repeated(root, by)).File("team/main.tf", repeated(team, "count"))
			w.Vars(`users = [{ name = "red", members = ["ann", "ben"] }, { name = "blue", members = ["ben", "ann"] }]`).Apply()
			run(t, w.Config(repeated(root, "u.name")).File("team/main.tf", repeated(team, "u")), 0, "migrate")
			red, blue := "module.team"+old[0], "module.team"+old[1]
			moves := renames{
				red + "/member[0]": `module.team["red"]/member["ann"]`, red + "/member[1]": `module.team["red"]/member["ben"]`,
				blue + "/member[0]": `module.team["blue"]/member["ben"]`, blue + "/member[1]": `module.team["blue"]/member["ann"]`,
			}
			if by == "count" {
				moves[red+"/team"], moves[blue+"/team"] = `module.team["red"]/team`, `module.team["blue"]/team`
			}
			wantMoved(t, w, moves, nil)
		})
	}
}

func TestAccMigrateWithTheUsersHelp(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(`
		resource "terraform_data" "password" { count = 2 }
		resource "terraform_data" "copy" {
		  count            = 2
		  triggers_replace = terraform_data.password[count.index].id
		}`)
	w.Apply()
	w.Config(`
		resource "terraform_data" "password" { for_each = toset(["a", "b"]) }
		resource "terraform_data" "copy" {
		  for_each         = { x = "a", y = "b" }
		  triggers_replace = terraform_data.password[each.value].id
		}`)
	acctest.Says(t, run(t, w, 2, "migrate", "--trust-attributes"),
		`--old-keys 'terraform_data.password=[<key or null>,<key or null>]'`)
	wantNoMovedFile(t, w)

	// The copies can be told apart only once the passwords have moved.
	run(t, w, 0, "migrate", "--trust-attributes", "--old-keys", `terraform_data.password=["b","a"]`)
	wantMoved(t, w, renames{
		"password[0]": `password["b"]`, "password[1]": `password["a"]`, "copy[0]": `copy["y"]`, "copy[1]": `copy["x"]`,
	}, nil)
}

func TestAccMigrateForgets(t *testing.T) {
	t.Parallel()
	const config = `resource "terraform_data" "u" {
		  REPEAT
		  triggers_replace = ITEM
		}
		module "m" {
		  source = "./m"
		  REPEAT
		  name = ITEM
		}`
	w := acctest.Bare(t).Config(repeated(config, "count")).File("m/main.tf", `
		variable "name" {}
		resource "terraform_data" "inner" { input = var.name }`)
	w.Vars(`users = ["ann", "ben"]`).Apply()
	ids := w.IDs()
	w.Config(repeated(config, "u")).Vars(`users = ["ben"]`)
	if !acctest.AtLeast(t, "1.11") {
		acctest.Says(t, run(t, w, 1, "migrate", "--forget"), "--forget needs Terraform or OpenTofu 1.11")
		wantNoMovedFile(t, w)
		return
	}
	acctest.Says(t, run(t, w, 0, "migrate", "--forget"), "2 to move, 2 to forget")
	w.Must("fmt", "-check", "moved.tf")
	plan := w.Plan()
	for address, action := range testbed.ActionsOf(plan.JSON) {
		if strings.Contains(address, "_forgotten_") != (action == testbed.Forget) ||
			action != testbed.Forget && action != testbed.Keep {
			t.Errorf("%s: %s", address, action)
		}
	}
	plan.Apply()
	want := map[string]string{
		full(`u["ben"]`): ids[full("u[1]")], full(`module.m["ben"]/inner`): ids[full("module.m[1]/inner")],
	}
	if got := w.IDs(); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAccMigrateRestoresTheFileWhenTheProofFails(t *testing.T) {
	t.Parallel()
	const config = `resource "terraform_data" "u" {
		  REPEAT
		  triggers_replace = ITEM
		}`
	w := acctest.Bare(t).File("m/main.tf", repeated(config, "count")).Config(`module "m" {
		  source = "./m"
		  users  = ["ann"]
		}`)
	w.Apply()
	// The module's own block makes one in the root ambiguous.
	w.File("m/main.tf", repeated(config, "u")+
		"\nmoved {\n from = terraform_data.u[5]\n to = terraform_data.u[\"ann\"]\n}\n")
	acctest.Says(t, run(t, w, 1, "migrate"), "moved.tf is left as it was", "Ambiguous move")
	wantNoMovedFile(t, w)
	if run(t, w.File("moved.tf", "# mine"), 1, "migrate"); w.Read("moved.tf") != "# mine" {
		t.Errorf("the file was left as:\n%s", w.Read("moved.tf"))
	}
}

func TestAccMovedBlocksFunction(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(`
		resource "terraform_data" "u" { count = 2 }
		output "blocks" { value = provider::keyed::moved_blocks("terraform_data.u", ["b", "a"]) }`)
	w.Apply()
	w.File("moved.tf", w.Must("output", "-raw", "blocks")).Config(
		`resource "terraform_data" "u" { for_each = toset(["a", "b"]) }`)
	wantMoved(t, w, renames{"u[0]": `u["b"]`, "u[1]": `u["a"]`}, nil)
}
