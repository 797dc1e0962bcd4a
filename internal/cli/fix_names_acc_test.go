package cli_test

import (
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

const (
	namesWithoutBen = `names = ["cat", "ann"]`
	usersWithoutBen = `users = [{ name = "cat", team = "ops" }, { name = "ann", team = "ops" }]`
)

var withNames = map[string]struct{ fewer, destroyed string }{
	"strings":    {namesWithoutBen, "user['ben']"},
	"users":      {usersWithoutBen, "user['ben'] key['ben'] password['ben'] attachment['ben']"},
	"map":        {`ports = { ann = 80, cat = 80 }`, "listener['ben']"},
	"index-keys": {usersWithoutBen, "user['ben'] key['ben']"},
	"awkward":    {`names = ["q\"\\.x", "$${v} %%{w} é'="]`, "user['ben']"},
	"secrets":    {namesWithoutBen, "account['ben']"},
	"labels":     {namesWithoutBen, "subnet['ben']"},
}

func TestAccFixWithNames(t *testing.T) {
	t.Parallel()
	for name, c := range withNames {
		for kind, args := range map[string][]string{"names": nil, "plain": {"--plain"}} {
			t.Run(name+" "+kind, func(t *testing.T) {
				if kind == "plain" && name != "awkward" {
					acctest.AnyCLI(t) // It is the same code, less the provider.
				}
				t.Parallel()
				w := acctest.Bare(t).Config(testdata(t, "names/"+name+".tf"))
				w.Apply()
				if name == "labels" && kind == "plain" {
					unchangedBy(t, w.Dir, func() { acctest.Says(t, run(t, w, 2, "fix", args...), "takes keyed_slots") })
					return
				}
				out := run(t, w, 0, "fix", args...)
				acctest.Says(t, out, "names from", "proved", "for this state alone")
				golden(t, kind+"-"+name+".tf", w.Read("main.tf"))
				for file, text := range filesIn(t, w.Dir) {
					if acctest.NeverSays(t, file, "probe", "undo"); kind == "plain" && strings.HasSuffix(file, ".tf") {
						acctest.NeverSays(t, text, "keyed")
					}
				}
				acctest.NeverSays(t, out+w.Plan().Text, "hunter")
				w.Must("fmt", "-check")
				inProcess(t, 0, nil, "lint", w.Dir)
				wantHarmlessUpgrade(t, w)
				wantOnlyDestroyed(t, w.File("moved.tf", "").Vars(c.fewer), c.destroyed)
			})
		}
	}
}

func TestAccFixAfterTheMiddleItemWasDeleted(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	for name, destroyed := range map[string]string{
		"users": "user[1] key[1] password[1] attachment[1]", "labels": "subnet[1]",
		"index-keys": "user['1'] key['1']", "map": "listener[1]",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := acctest.Bare(t).Config(testdata(t, "names/"+name+".tf"))
			w.Apply()
			run(t, w.Vars(withNames[name].fewer), 2, "check")
			acctest.Says(t, run(t, w, 0, "fix"), "The plan destroys what you deleted from the list")
			wantOnlyDestroyed(t, w, destroyed).Apply()
			w.File("moved.tf", "").Plan().DoesNothing()
		})
	}
	t.Run("with no evidence", func(t *testing.T) {
		t.Parallel()
		w := acctest.Bare(t).Config(`
			variable "names" { default = ["cat", "ben", "ann"] }
			resource "terraform_data" "password" { count = length(var.names) }`)
		w.Apply()
		w.Vars(namesWithoutBen)
		unchangedBy(t, w.Dir, func() {
			acctest.Says(t, run(t, w, 2, "fix", "--keys", "names"), "nothing in the plan shows which item each instance is")
		})
	})
}

func TestAccFixNamesModulesAndWhatIsInThem(t *testing.T) {
	acctest.AnyRelease(t)
	t.Parallel()
	const (
		teams = `teams = [{ name = "red", members = ["ann", "ben", "cat"] }, { name = "green", members = ["zed"] }, { name = "blue", members = ["cat", "ann"] }]`
		root  = `
			variable "teams" {}
			module "team" {
			  source = "./team"
			  REPEAT
			  names = ITEM.members
			}
			output "ids" { value = [for team in module.team : team.ids] }`
	)
	for _, by := range []string{"count", "u.name"} {
		for _, flag := range []string{"--keys=names", "--plain"} {
			t.Run(by+" "+flag, func(t *testing.T) {
				t.Parallel()
				config := strings.NewReplacer("variable \"users\" {}\n", "", "var.users", "var.teams").Replace(repeated(root, by))
				w := acctest.Bare(t).Config(config).File("team/main.tf", testdata(t, "names/strings.tf")).Vars(teams)
				w.Apply()
				run(t, w, 0, "fix", flag)
				wantHarmlessUpgrade(t, w)
				w.Vars(strings.NewReplacer(`"ben", `, "", `{ name = "green", members = ["zed"] }, `, "").Replace(teams))
				wantOnlyDestroyed(t, w, "module.team['red'].user['ben'] module.team['green'].user['zed']")
			})
		}
	}
}

func TestAccFixUsesNumbersWhereNamesAreNotSafe(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	over := func(list string) string {
		return "locals {\n items = " + list + "\n}\n" + `
			variable "names" { default = ["a", "b"] }
			resource "terraform_data" "source" { for_each = toset(["a", "b"]) }
			resource "terraform_data" "u" {
			  count            = length(local.items)
			  triggers_replace = local.items[count.index]
			}`
	}
	for cause, prepare := range map[string]func(*acctest.Workspace){
		"would not make good keys": func(w *acctest.Workspace) { w.Config(over(`["a", "a"]`)) },
		"a key would show it":      func(w *acctest.Workspace) { w.Config(over(`["a", sensitive("hunter2")]`)) },
		"unknown on a fresh state": func(w *acctest.Workspace) {
			w.Config(over(`[for s in terraform_data.source : s.id]`))
		},
		"no one attribute of its items": func(w *acctest.Workspace) { w.Config(over(`[{ port = 22 }, { port = 80 }]`)) },
		"several workspaces": func(w *acctest.Workspace) {
			w.Config(over("var.names")).Must("workspace new", "prod")
		},
		"outside this folder": func(w *acctest.Workspace) {
			w.Config(over("var.names")).File("root/main.tf", `module "m" { source = "../" }`).Dir += "/root"
		},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			w := acctest.Bare(t)
			top := w.Dir
			prepare(w)
			w.Apply()
			var refusal string
			unchangedBy(t, top, func() { refusal = run(t, w, 2, "fix", "--keys", "names") })
			out := run(t, w, 0, "fix")
			acctest.Says(t, refusal, "cannot have names", cause)
			acctest.Says(t, out, "numbers from keyed_count.items", cause)
			acctest.NeverSays(t, out+refusal, "hunter")
			wantHarmlessUpgrade(t, w)
		})
	}
}

func TestAccFixTakesTheUsersWordForTheKey(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	for _, flag := range []string{"--keys=names", "--plain"} {
		w := acctest.Bare(t).Config(`
			resource "terraform_data" "source" {}
			locals {
			  rules = [for port in [22, 80] : { port = port, from = { site = "hq" }, owner = terraform_data.source.id }]
			}
			resource "terraform_data" "rule" {
			  count = length(local.rules)
			  input = local.rules[count.index]
			}`)
		w.Apply()
		acctest.Says(t, run(t, w, 2, "fix", flag, "--key", "terraform_data.rule=from.site"), "would not make good keys")
		acctest.Says(t, run(t, w, 2, "fix", flag, "--key", "terraform_data.rule=port,owner"), "unknown on a fresh state")
		run(t, w, 0, "fix", flag, "--key", "terraform_data.rule=from.site,port")
		acctest.Says(t, w.Read("moved.tf"), `to = terraform_data.rule["hq/80"]`)
		wantHarmlessUpgrade(t, w)
	}
}

func TestAccFixTakesAKeyForAnEmptyList(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(`
		variable "users" { default = [] }
		resource "terraform_data" "team" {}
		resource "terraform_data" "user" {
		  count            = length(var.users)
		  triggers_replace = var.users[count.index].name
		  input            = var.users[count.index].login
		}`)
	w.Apply()
	acctest.Says(t, run(t, w, 0, "fix", "--key", "terraform_data.user=login"), "names from")
	changes := realChanges(w.Vars(`users = [{ name = "Ann", login = "ann" }]`).Plan())
	if got := strings.Join(changes, " "); got != `create user["ann"]` {
		t.Errorf("got %s", got)
	}
}

func TestAccFixNamesPairs(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(`
		variable "users" { default = ["ann", "ben"] }
		locals { pairs = setproduct(var.users, ["read", "write"]) }
		resource "terraform_data" "grant" {
		  count            = length(local.pairs)
		  triggers_replace = { user = local.pairs[count.index][0], role = local.pairs[count.index][1] }
		}`)
	w.Apply()
	acctest.Says(t, run(t, w, 0, "fix", "--dry-run"), "--key terraform_data.grant=0,1")
	run(t, w, 0, "fix", "--key", "terraform_data.grant=0,1")
	wantHarmlessUpgrade(t, w)
	wantOnlyDestroyed(t, w.Vars(`users = ["ben"]`), "grant['ann/read'] grant['ann/write']")
}
