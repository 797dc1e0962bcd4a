package provider_test

import (
	"strings"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

const theSubnets = "keyed_subnets.this"

// sized has a subnet for each pair of name and prefix length, in a network whose range is
// unknown until it is created.
const sized = `
variable "subnets" { type = list(tuple([string, number])) }
variable "range" { default = "10.0.0.0/16" }
variable "failing" { default = "" }

resource "terraform_data" "network" { input = var.range }

resource "keyed_subnets" "this" {
  keys           = [for s in var.subnets : s[0]]
  within         = [terraform_data.network.output]
  prefix_lengths = { for s in var.subnets : s[0] => s[1] }
}
locals { cidrs = keyed_subnets.this.cidrs }

resource "terraform_data" "subnet" {
  for_each         = local.cidrs
  triggers_replace = each.value
  provisioner "local-exec" { command = "exit ${each.key == var.failing ? 1 : 0}" }
}
output "cidrs" { value = local.cidrs }
`

func TestAccSubnetsOfMixedSizes(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.New(t).Config(sized)
	w.Vars(`subnets = [["a", 22], ["b", 24], ["c", 24], ["d", 26]]`).Plan().Does(actions{
		"terraform_data.network": create, theSubnets: create, subnet("a"): create,
		subnet("b"): create, subnet("c"): create, subnet("d"): create,
	}).Apply()
	w.Vars(`subnets = [["a", 22], ["c", 24], ["d", 26]]`).Plan().Does(
		actions{theSubnets: update, subnet("b"): destroy}).Apply()
	w.Vars(`subnets = [["e", 20], ["a", 22], ["c", 24], ["d", 26]]`).Refuses("apply -auto-approve -var=failing=e",
		"local-exec provisioner error")
	w.Plan().Does(actions{subnet("e"): replace}).Apply()
	w.Vars(`subnets = [["e", 20], ["a", 22], ["c", 24], ["d", 24], ["f", 24]]`).Plan().
		Does(actions{theSubnets: update, subnet("d"): replace, subnet("f"): create}).
		Gives("cidrs", object{
			"a": "10.0.0.0/22", "c": "10.0.5.0/24", "d": "10.0.6.0/24", "e": "10.0.16.0/20", "f": "10.0.7.0/24",
		}).Apply()
	w.Refuses("plan -replace="+theSubnets, "Replacement would change the result")
	acctest.Says(t, w.Vars(`subnets = [["c", 23]]`).Plan().Text, `no room for "c" to grow in place`)
	w.Vars(`subnets = [["g", 16]]`).Refuses("plan", "The largest free range is 10.0.128.0/17")
}

func TestAccSubnetsStartAsCidrsubnets(t *testing.T) {
	t.Parallel()
	for _, vars := range []string{
		`subnets = [["a", 24], ["b", 20], ["c", 28], ["d", 24]]`,
		`subnets = [["a", 64], ["b", 56], ["c", 64]]` + "\n" + `range = "2001:db8:7::/48"`,
	} {
		w := acctest.New(t).Vars(vars).Config(strings.Replace(sized, "cidrs = keyed_subnets.this.cidrs",
			`cidrs = zipmap([for s in var.subnets : s[0]], cidrsubnets(var.range, [for s in var.subnets : s[1] - split("/", var.range)[1]]...))`, 1))
		w.Apply()
		w.Config(sized).Plan().DoesNothing()
	}
}

func TestAccSubnetsAdoptExistingRanges(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Vars(`subnets = [["web", 24], ["db", 22]]`).Config(sized)
	w.Apply("-target=terraform_data.network")
	importing := func(id string) *acctest.Workspace {
		return w.Config(sized + importBlock(theSubnets, "jsonencode("+id+")"))
	}
	importing(`{ web = "10.0.9.0/24", db = "10.0.8.0/22" }`).Refuses("plan", "Invalid import ID", "overlaps")
	importing(`{ web = "10.0.9.1/24" }`).Refuses("plan", `The range of "web" has host bits set`)
	importing(`{ web = "10.0.9.0/24", dbb = "10.0.4.0/22" }`).Refuses("plan",
		`The import ID has "dbb", which is not in keys. Did you mean "db"?`)
	importing(`{ web = "10.0.9.0/24", db = "10.0.4.0/22" }`).Plan().Gives("cidrs",
		object{"web": "10.0.9.0/24", "db": "10.0.4.0/22"}).Apply()
	w.Plan().DoesNothing()
}

func TestAccSubnetsStateOpensWhole(t *testing.T) {
	t.Parallel()
	w := withState(t, "subnets", "v1.tfstate")
	w.Plan().DoesNothing()
	// The state remembers that 10.0.1.0/24 was freed, so unused space comes first.
	rewrite(t, w, "main.tf", `"doe"]`, `"doe", "elk"]`).Plan().
		Gives("cidrs", object{"ant": "10.0.0.0/24", "cow": "10.0.2.0/23", "doe": "10.0.9.0/24", "elk": "10.0.5.0/24"})
	rewrite(t, w, "terraform.tfstate", `"ant": "10.0.0.0/24"`, `"ant": "10.0.3.0/24"`).Refuses("plan",
		"Damaged state", "overlaps")
}
