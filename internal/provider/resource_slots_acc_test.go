package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

// slots is a keyed_slots with the given arguments, and a subnet for each key.
func slots(arguments string) string {
	return `
		resource "keyed_slots" "this" {
		  ` + arguments + `
		}
		resource "terraform_data" "subnet" {
		  for_each         = keyed_slots.this.slots
		  triggers_replace = cidrsubnet("10.0.0.0/16", 8, each.value)
		}
		output "slots" { value = keyed_slots.this.slots }`
}

func subnet(key string) string { return fmt.Sprintf("terraform_data.subnet[%q]", key) }

const theSlots = "keyed_slots.this"

func TestAccSlotsSurviveEdits(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(slots(`keys = ["ant", "bee", "cow"]`))
	w.Plan().Does(actions{theSlots: create, subnet("ant"): create, subnet("bee"): create, subnet("cow"): create}).
		Gives("slots", object{"ant": 0.0, "bee": 1.0, "cow": 2.0}).Apply()

	plan := w.Config(slots(`keys = ["asp", "ant", "cow"]`)).Plan().
		Does(actions{
			theSlots: update, subnet("asp"): create, subnet("bee"): destroy, subnet("ant"): keep, subnet("cow"): keep,
		}).
		Gives("slots", object{"ant": 0.0, "cow": 2.0, "asp": 3.0})
	acctest.Says(t, plan.Text, `~ slots = { + "asp" = 3 - "bee" = 1 -> null # (2 unchanged elements hidden) }`)
	plan.Apply()
	w.Plan().DoesNothing()

	w.Refuses("plan -replace="+theSlots, "Replacement would change the result", `"ant" and "asp"`)
	w.Config(slots(`keys = ["cow", "ant", "asp"]`)).Plan().Does(actions{theSlots: update}).Apply()

	// The freed number waits until no unused one remains.
	w.Config(slots("keys = [\"cow\", \"ant\", \"asp\", \"doe\", \"elk\"]\n max = 4")).Plan().
		Gives("slots", object{"ant": 0.0, "cow": 2.0, "asp": 3.0, "doe": 4.0, "elk": 1.0})
}

func TestAccSlotsRunOut(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	config := func(keys string) string {
		return slots("min = 100\n max = 102\n pins = { last = 102 }\n keys = " + keys)
	}
	w := acctest.New(t).Config(config(`["p", "q", "last"]`))
	w.Plan().Does(actions{theSlots: create, subnet("p"): create, subnet("q"): create, subnet("last"): create}).
		Gives("slots", object{"p": 100.0, "q": 101.0, "last": 102.0}).Apply()
	w.Plan("-replace=" + theSlots).Does(actions{theSlots: replace}).Apply()

	w.Config(config(`["p", "q", "last", "r"]`)).Refuses("plan",
		`The range 100 to 102 is full: there is no number for "r".`)
	w.Config(config(`["r", "q", "last"]`)).Refuses("plan", "is full", "Use two applies")
	w.Config(config(`["q", "last"]`)).Plan().Does(actions{theSlots: update, subnet("p"): destroy}).Apply()
	w.Config(config(`["r", "q", "last"]`)).Plan().Does(actions{theSlots: update, subnet("r"): create}).
		Gives("slots", object{"r": 100.0, "q": 101.0, "last": 102.0})
}

func TestAccSlotsRefuseBadKeys(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.New(t)
	w.Config(unknownLocal+slots(`keys = ["a", null, local.unknown]`)).Refuses("plan", "keys[1] is null",
		"keys[2] is not known until apply")
	w.Config(slots(`keys = ["a", "b", "a"]`)).Refuses("plan", `The key "a" is at keys[0] and keys[2].`)
	w.Config(slots(`keys = []`)).Plan().Does(actions{theSlots: create}).Gives("slots", object{}).Apply()
}

func TestAccSlotsFollowARename(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(slots(`keys = ["a", "b"]`))
	w.Apply()
	w.Config(slots("keys = [\"z\", \"b\"]\n renamed = { a = \"z\" }") + moved(subnet("a"), subnet("z")))
	w.Plan().Does(actions{theSlots: update, subnet("z"): keep}).Gives("slots", object{"z": 0.0, "b": 1.0}).Apply()
	w.Plan().DoesNothing()
}

func moved(from, to string) string {
	return fmt.Sprintf("\nmoved {\n from = %s\n to = %s\n}\n", from, to)
}

func importBlock(to, id string) string {
	return fmt.Sprintf("\nimport {\n to = %s\n id = %s\n}\n", to, id)
}

func TestAccSlotsAdoptExistingNumbers(t *testing.T) {
	t.Parallel()
	const existing = `
		resource "terraform_data" "subnet" {
		  for_each         = %s
		  triggers_replace = cidrsubnet("10.0.0.0/16", 8, each.value)
		}`
	for name, c := range map[string]struct {
		numbers, config string
		action          actions
	}{
		"index": {`{ for i, name in ["web", "db"] : name => i }`, slots(`keys = ["web", "db"]`), actions{theSlots: create}},
		"pins": {
			`{ web = 7, db = 3 }`, slots("keys = [\"web\", \"db\"]\n pins = { web = 7, db = 3 }"), actions{theSlots: create},
		},
		"import": {
			`{ web = 7, db = 3 }`, slots(`keys = ["web", "db"]`) + importBlock(theSlots, `jsonencode({ web = 7, db = 3 })`),
			actions{theSlots: update},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := acctest.New(t).Config(fmt.Sprintf(existing, c.numbers))
			w.Apply()
			w.Config(c.config).Plan().Does(c.action).Apply()
			w.Config(slots(`keys = ["db", "web"]`)).Plan().Does(actions{theSlots: update})
		})
	}
}

func TestAccImportIDsAreChecked(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.New(t).Config(`
		resource "keyed_slots" "this" { keys = ["a"] }
		resource "keyed_spread" "this" {
		  keys    = ["a"]
		  targets = ["x"]
		}`)
	for id, phrase := range map[string]string{
		`a=1`:           "not a JSON object",
		`{"a":1.5}`:     `The value for "a" is not a whole number`,
		`{"a":null}`:    `The value for "a" is not a whole number`,
		`{"a":1,"a":2}`: `"a" appears twice`,
		`{"a":1,"b":1}`: `"a" and "b" both hold 1`,
	} {
		w.Refuses("import keyed_slots.this "+id, "Invalid import ID", phrase, `such as {"web":0,"db":3}`)
	}
	w.Refuses(`import keyed_spread.this ["x"]`, `such as {"web":"zone-a","db":"zone-b"}`)
	w.Must("import", "keyed_slots.this", `{"a":4}`)
	w.Must("import", "keyed_spread.this", `{"a":"x"}`)
	w.File("out.tf", `output "slots" { value = keyed_slots.this.slots }`).
		Plan().Does(actions{theSlots: update, theSpread: update}).Gives("slots", object{"a": 4.0})
}

func TestAccSlotsConvergeAfterAFailedApply(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(strings.Replace(slots(`keys = var.keys`), "each.value)", `each.value)
		  provisioner "local-exec" { command = "exit ${each.key == var.failing ? 1 : 0}" }`, 1) + `
		variable "keys" {}
		variable "failing" { default = "" }`)
	w.Vars(`keys = ["ant", "bee", "cow"]`).Apply()
	w.Vars(`keys = ["asp", "ant", "cow", "doe"]`).Refuses("apply -auto-approve -var=failing=asp",
		"local-exec provisioner error")
	w.Plan().Does(actions{subnet("asp"): replace, subnet("ant"): keep, subnet("cow"): keep, subnet("doe"): keep}).
		Gives("slots", object{"ant": 0.0, "cow": 2.0, "asp": 3.0, "doe": 4.0}).Apply()
	w.Plan().DoesNothing()
}

// What the guides say of taint and state rm: the memory is lost, and the plan
// shows it.
func TestAccSlotsForgetOnTaintAndStateRm(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(slots(`keys = ["a", "b"]`))
	w.Apply()
	w.Config(slots(`keys = ["b"]`)).Apply()
	w.Must("taint", theSlots)
	w.Plan().Does(actions{theSlots: replace, subnet("b"): replace})
	w.Must("untaint", theSlots)
	w.Plan().DoesNothing()
	w.Must("state rm", theSlots)
	w.Plan().Does(actions{theSlots: create, subnet("b"): replace})
	w.Config(slots("keys = [\"b\"]\n pins = { b = 1 }")).Plan().Does(actions{theSlots: create})
}

func TestAccOrderedSlots(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	rules := func(keys string) string { return slots("keys = " + keys + "\n min = 100\n step = 10\n ordered = true") }
	w := acctest.New(t).Config(rules(`["allow", "deny"]`))
	w.Apply()
	inserted := w.Config(rules(`["allow", "new", "deny"]`)).Plan().Does(actions{theSlots: update, subnet("new"): create})
	acctest.NeverSays(t, inserted.Gives("slots", object{"allow": 100.0, "new": 105.0, "deny": 110.0}).Text, "Warning")
	reversed := w.Config(rules(`["deny", "allow"]`)).Plan().Does(actions{theSlots: update, subnet("allow"): replace})
	acctest.Says(t, reversed.Text, `"allow" gets a new number`)
	reversed.Apply()
	w.Plan().DoesNothing()
}

func TestAccNumbersMustBeWhole(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.New(t)
	for _, bad := range []string{"255 / 2", "pow(2, 64)"} {
		for kind, arguments := range map[string][]string{
			"slots":   {"max = BAD", "min = BAD", "step = BAD", "reserved = [BAD]", "pins = { a = BAD }"},
			"guard":   {"max_removals = BAD"},
			"spread":  {"targets = [\"x\"]\n capacity = BAD"},
			"subnets": {"within = [\"10.0.0.0/8\"]\n prefix_length = BAD"},
		} {
			var config strings.Builder
			for i, argument := range arguments {
				fmt.Fprintf(&config, "resource \"keyed_%s\" \"r%d\" {\n keys = [\"a\"]\n%s\n}\n",
					kind, i, strings.Replace(argument, "BAD", bad, 1))
			}
			out := w.Config(config.String()).Refuses("plan", "is not a whole number that fits in 64 bits")
			acctest.NeverSays(t, out, "provider developer", "report")
		}
	}
}

func TestAccAMisspeltImportIsRefused(t *testing.T) {
	t.Parallel()
	w := acctest.New(t)
	w.Config(slots(`keys = ["web", "db"]`)+importBlock(theSlots, `jsonencode({ web = 7, dbb = 3 })`)).Refuses("plan",
		`"dbb", which is not in keys. Did you mean "db"?`)
	w.Config("resource \"keyed_spread\" \"this\" {\n keys = [\"db\"]\n targets = [\"x\"]\n}"+
		importBlock(theSpread, `jsonencode({ dbb = "x" })`)).Refuses("plan", `Did you mean "db"?`)
}
