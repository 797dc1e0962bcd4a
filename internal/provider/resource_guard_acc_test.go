package provider_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// guard is a keyed_guard, and a database for each key.
func guard(keys, more string) string {
	return fmt.Sprintf(`
		resource "keyed_guard" "this" {
		  keys = %s
		  %s
		}
		resource "terraform_data" "db" { for_each = keyed_guard.this.checked }`, keys, more)
}

func db(key string) string { return fmt.Sprintf("terraform_data.db[%q]", key) }

const theGuard = "keyed_guard.this"

func TestAccGuardCountsDepartures(t *testing.T) {
	t.Parallel()
	w := acctest.New(t)
	w.Config(guard(`[]`, "")).Plan().Does(actions{theGuard: create}).Apply()
	w.Config(guard(`["a", "b", "c", "d", "e"]`, "")).Apply()
	w.Config(guard(`[]`, "")).Refuses("plan", `keys is empty, which removes "a", "b", "c", "d" and "e".`)
	w.Config(guard(`["x", "y", "z", "d", "e"]`, "max_removals = 2")).Refuses("plan",
		`removes 3 keys, and max_removals is 2: "a", "b" and "c"`)
	w.Config(guard(`["x", "c", "d", "e"]`, "max_removals = 2")).Plan().Does(actions{
		theGuard: update, db("a"): destroy, db("b"): destroy, db("x"): create,
	})
	w.Config(guard(`[]`, "allow_empty = true")).Plan().
		Does(actions{
			theGuard: update, db("a"): destroy, db("b"): destroy, db("c"): destroy, db("d"): destroy, db("e"): destroy,
		})
}

func TestAccGuardStopsEveryRouteToDestruction(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(guard(`["main", "cache"]`, `protect = ["main"]`))
	w.Apply()
	before := w.IDs()

	w.Refuses("destroy -auto-approve", `destroys a guard that protects "main"`)
	w.Config("").Refuses("apply -auto-approve", `destroys a guard that protects "main"`)
	w.Config(guard(`["cache"]`, ""))
	for _, flags := range []string{"", "-target=terraform_data.db",
		"-target=" + db("main"), "-replace=" + theGuard, "-refresh=false"} {
		w.Refuses("apply -auto-approve "+flags, `removes the protected key "main"`)
	}
	w.Config(unknownLocal+guard(`["main", "cache"]`, `allow_removal = [local.unknown]`)).Refuses("plan",
		"allow_removal[0] is not known until apply")
	if after := w.IDs(); !maps.Equal(before, after) {
		t.Fatalf("%v became %v", before, after)
	}

	w.Config(guard(`["cache"]`, `allow_removal = ["main"]`)).Plan().Does(actions{theGuard: update, db("main"): destroy})
	w.Config(guard(`["main", "cache"]`, "")).Plan().Does(actions{theGuard: update}).Apply()
	w.Plan("-destroy").Does(actions{theGuard: destroy, db("main"): destroy, db("cache"): destroy}).Apply()
}

// What the guide says a guard cannot stop.
func TestAccGuardLimits(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.New(t).Config(guard(`["main", "cache"]`, `protect = ["main"]`))
	w.Apply()
	w.Plan("-destroy", "-target="+db("main")).Does(actions{db("main"): destroy})
	w.Plan("-replace=" + db("main")).Does(actions{db("main"): replace})
	w.Must("taint", theGuard)
	w.Config(guard(`["cache"]`, "")).Plan().Does(actions{theGuard: replace, db("main"): destroy})
}

func TestAccGuardSaysWhatARenameNeeds(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.New(t).Config(`module "old" { source = "./m" }`).File("m/main.tf",
		testbed.Requirements+guard(`["orders"]`, `protect = ["orders"]`))
	w.Apply()
	w.Config(`module "new" { source = "./m" }`).InitWith()
	w.Refuses("plan", "If the guard or its module was renamed, add a moved block")

	w.Config(`module "old" { source = "./m" }`).File("m/main.tf",
		testbed.Requirements+guard(`["sales"]`, "protect = [\"sales\"]\n renamed = { orders = \"sales\" }")).InitWith()
	renamed := w.Plan()
	acctest.Says(t, renamed.Text, "A protected key is renamed", `from = TYPE.NAME["orders"]`)
	renamed.Apply()
	acctest.NeverSays(t, w.Plan().Text, "Warning")
}
