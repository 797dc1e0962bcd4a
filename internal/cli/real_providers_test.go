//go:build realproviders

package cli_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func TestRealAWSNetwork(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	const call = `
		module "%s" {
		  source         = "./network"
		  zones          = [for zone in var.zones : "eu-west-1${zone}"]
		  public_cidrs   = [for zone in var.zones : "10.0.${local.numbers[zone]}.0/24"]
		  private_cidrs  = [for zone in var.zones : "10.0.${100 + local.numbers[zone]}.0/24"]
		  shared_gateway = %t
		}`
	w := acctest.OnAWS(t).File("network/main.tf", testdata(t, "network/main.tf")).Config(`
		variable "zones" { default = ["a", "b", "c"] }
		locals { numbers = { a = 7, b = 1, c = 4 } }
		output "subnets" { value = [module.each.private_subnets, module.one.private_subnets] }` +
		fmt.Sprintf(call, "each", false) + fmt.Sprintf(call, "one", true))
	w.Apply()
	const withoutB = `zones = ["a", "c"]`
	acctest.Says(t, run(t, w.Vars(withoutB), 2, "check"), `"10.0.104.0/24" moves from private[2] to private[1]`)

	acctest.Says(t, run(t, w.Vars(""), 0, "fix", "--keys", "numbers"), "6 blocks converted, 0 left", "proved")
	golden(t, "network.tf", w.Read("network/main.tf"))
	wantHarmlessUpgrade(t, w)
	wantOnlyDestroyed(t, w.Vars(withoutB), `
		module.each.aws_subnet.public['1'] module.each.aws_subnet.private['1'] module.each.aws_route_table_association.private['1']
		module.each.aws_eip.gateway['1'] module.each.aws_nat_gateway.this['1'] module.each.aws_route_table.private['1']
		module.one.aws_subnet.public['1'] module.one.aws_subnet.private['1'] module.one.aws_route_table_association.private['1']`,
	).Gives("subnets", []any{[]any{"10.0.107.0/24", "10.0.104.0/24"}, []any{"10.0.107.0/24", "10.0.104.0/24"}})
	run(t, w, 0, "check", "--plan", testbed.PlanFile)
}

func TestRealEphemeralResourceInAModule(t *testing.T) {
	t.Parallel()
	const call = `module "m" {
		  source = "./m"
		  REPEAT
		  name = ITEM
		}`
	w := acctest.Bare(t).WithProvider("random", "3.9.0").Config(repeated(call, "count")).Vars(
		`users = ["ann", "ben"]`).File("m/main.tf", `
		variable "name" {}
		ephemeral "random_password" "this" { length = 16 }
		resource "random_pet" "this" { prefix = var.name }`)
	w.Apply()
	acctest.Says(t, run(t, w.Config(repeated(call, "u")), 0, "migrate"), "2 to move", "proved")
	wantHarmlessUpgrade(t, w)
}

func TestRealSecretsThatOnlyAProviderKnowsOf(t *testing.T) {
	t.Parallel()
	w := acctest.Bare(t).WithProvider("local", "2.9.0").Config(`
		variable "files" { default = [{ path = "a", text = "hunter-a" }, { path = "b", text = "hunter-b" }] }
		variable "texts" { default = ["hunter-c", "hunter-d"] }
		module "tokens" { source = "./tokens" }
		resource "local_sensitive_file" "named" {
		  count    = length(var.files)
		  filename = var.files[count.index].path
		  content  = var.files[count.index].text
		  provisioner "local-exec" { command = "true ${module.tokens.all[count.index]}" }
		}
		resource "local_sensitive_file" "numbered" {
		  count    = length(var.texts)
		  filename = "file-${count.index}"
		  content  = var.texts[count.index]
		}`).File("tokens/main.tf", `
		output "all" {
		  value     = ["passing-a", "passing-b"]
		  ephemeral = true
		}`)
	w.Apply()
	printed := run(t, w, 0, "fix", "--keys", "numbers")
	upgrade := w.Plan()
	upgrade.Apply()
	acctest.NeverSays(t, printed+upgrade.Text+w.Vars(`texts = ["hunter-d"]`).Plan().Text, "hunter")
	acctest.NeverSays(t, w.Read("terraform.tfstate"), "passing-")
}

func TestRealAWSRulesAndNestedLists(t *testing.T) {
	acctest.AnyCLI(t)
	t.Parallel()
	w := acctest.OnAWS(t).File("group/main.tf", `
		variable "ports" {}
		resource "aws_security_group" "this" { name = "rules" }
		resource "aws_security_group_rule" "this" {
		  count             = length(var.ports)
		  security_group_id = aws_security_group.this.id
		  type              = "ingress"
		  protocol          = "tcp"
		  from_port         = var.ports[count.index]
		  to_port           = var.ports[count.index]
		  cidr_blocks       = ["10.0.0.0/8"]
		}`).Config(`
		variable "ports" { default = [22, 80, 443] }
		module "group" {
		  source = "./group"
		  ports  = var.ports
		}
		resource "aws_launch_template" "list" {
		  dynamic "block_device_mappings" {
		    for_each = var.ports
		    content { device_name = "/dev/disk${block_device_mappings.value}" }
		  }
		}
		resource "aws_ec2_managed_prefix_list" "set" {
		  name           = "set"
		  address_family = "IPv4"
		  max_entries    = 3
		  dynamic "entry" {
		    for_each = var.ports
		    content { cidr = "10.${entry.value % 120}.0.0/16" }
		  }
		}`)
	w.Apply()
	out := run(t, w.Vars("ports = [22, 443]"), 2, "check")
	acctest.Says(t, out,
		"Note: aws_launch_template.list: what is at block_device_mappings[2] passes to block_device_mappings[1]")
	acctest.NeverSays(t, out, "prefix_list")
	w.Plan()
	acctest.Says(t, inProcess(t, 2, []byte(w.Must("show", "-json", testbed.PlanFile)), "check", "--plan", "-"),
		"Note: aws_ec2_managed_prefix_list.set", "not judged")

	run(t, w, 0, "migrate", "--rename-call", "module.group=rules")
	want := []string{"destroy module.group.aws_security_group_rule.this[1]",
		"update aws_ec2_managed_prefix_list.set", "update aws_launch_template.list"}
	if got := realChanges(w.Plan()); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
