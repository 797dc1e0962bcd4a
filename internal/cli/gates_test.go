package cli_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan/plantest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func TestAccCheckGates(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.Bare(t).Config(`
		variable "sizes" {}
		resource "terraform_data" "db" {
		  for_each         = var.sizes
		  triggers_replace = each.value
		}`).Vars(`sizes = { logs = 1, main = 2, test = 3 }`)
	w.Apply()
	w.Vars(`sizes = { logs = 1, main = 5 }`).Plan()
	check := func(status int, flags ...string) string {
		return run(t, w, status, "check", append([]string{"--plan", testbed.PlanFile}, flags...)...)
	}
	check(0, "--max-destroys", "2", "--protect", `*["logs"]`)
	acctest.Says(t, check(2, "--max-destroys", "1"), "--max-destroys 1", `db["main"]`, `db["test"]`)
	out := check(2, "--protect", `terraform_data.db["m*"]`)
	acctest.Says(t, out, `db["main"]`)
	acctest.NeverSays(t, out, `db["test"]`)
	check(2, "--protect", "terraform_data.db")
	check(0, "--protect", "terraform_data.db", "--allow",
		`terraform_data.db["main"]`, "--allow", `terraform_data.db["test"]`)
	acctest.Says(t, check(0, "--protect", "terraform_data.d"), "terraform_data.d", "matches no object")
	acctest.Says(t, check(1, "--max-destroys", "-1"), "0 or more")
}

func TestAForgottenObjectIsNotDestroyedButMayBeLost(t *testing.T) {
	forgetting := func(p plantest.Plan) []byte {
		return bytes.ReplaceAll(p.JSON(), []byte(`"delete"`), []byte(`"forget"`))
	}
	old := plantest.Instances{`t.u["a"]`: {"name": "ann"}, `t.u["b"]`: {"name": "ben"}}
	replaced := plantest.Plan{Old: old, New: plantest.Instances{`t.u["a"]`: {"name": "anne"}}, Forces: []string{"name"}}
	inProcess(t, 2, replaced.JSON(), "check", "--plan", "-", "--max-destroys", "0")
	inProcess(t, 0, forgetting(replaced), "check", "--plan", "-", "--max-destroys", "0")
	wanted := plantest.Plan{Old: old, New: plantest.Instances{`t.u["a"]`: {"name": "ann"}, `t.u["ben"]`: {"name": "ben"}}}
	acctest.Says(t, inProcess(t, 2, forgetting(wanted), "check", "--plan", "-"), `u["b"]`, "probable")
}

func TestMarkdownKeepsUsersTextInsideItsCodeBlock(t *testing.T) {
	const name = "``` @team <img src=x>"
	plan := plantest.Plan{
		Old: plantest.Instances{`t.u[0]`: {"name": "ann"}, `t.u[1]`: {"name": name}},
		New: plantest.Instances{`t.u[0]`: {"name": name}},
	}
	parts := strings.Split(inProcess(t, 2, plan.JSON(), "check", "--plan", "-", "--format", "markdown"), "\n````")
	if len(parts) != 3 {
		t.Fatalf("want one block with a fence of four, got %q", parts)
	}
	acctest.Says(t, parts[1], name)
	acctest.NeverSays(t, parts[0]+parts[2], "@team")
}

func TestMarkdownFitsInAComment(t *testing.T) {
	plan := plantest.Plan{Old: plantest.Instances{}, New: plantest.Instances{}}
	for i := range 2000 {
		plan.Old[fmt.Sprintf("t.u%d[0]", i)] = plantest.Values{"name": "ann"}
		plan.Old[fmt.Sprintf("t.u%d[1]", i)] = plantest.Values{"name": "ben"}
		plan.New[fmt.Sprintf("t.u%d[0]", i)] = plantest.Values{"name": "ben"}
	}
	out := inProcess(t, 2, plan.JSON(), "check", "--plan", "-", "--format", "markdown")
	if acctest.Says(t, out, "more lines. Run the command yourself for all of them."); len(out) > 65_536 {
		t.Errorf("the comment has %d bytes", len(out))
	}
}
