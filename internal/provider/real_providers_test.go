//go:build realproviders

package provider_test

import (
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

func TestRealAWSSubnetsAndRules(t *testing.T) {
	acctest.AnyCLI(t)
	w := acctest.OnAWS(t).File("versions.tf", testbed.Requirements).Config(`
		variable "subnets" { default = ["apps", "db", "transit"] }
		variable "rules" { default = ["https", "deny-all"] }
		locals {
		  sizes   = { apps = 20, db = 24, transit = 28, cache = 24 }
		  cidrs   = keyed_subnets.this.cidrs
		  numbers = keyed_slots.this.slots
		}
		resource "aws_vpc" "this" { cidr_block = "10.0.0.0/16" }
		resource "keyed_subnets" "this" {
		  keys           = var.subnets
		  within         = [aws_vpc.this.cidr_block]
		  prefix_lengths = { for name in var.subnets : name => local.sizes[name] }
		}
		resource "aws_subnet" "this" {
		  for_each   = local.cidrs
		  vpc_id     = aws_vpc.this.id
		  cidr_block = each.value
		}
		resource "aws_network_acl" "this" { vpc_id = aws_vpc.this.id }
		resource "keyed_slots" "this" {
		  keys    = var.rules
		  min     = 100
		  step    = 10
		  ordered = true
		}
		resource "aws_network_acl_rule" "this" {
		  for_each       = local.numbers
		  network_acl_id = aws_network_acl.this.id
		  rule_number    = each.value
		  rule_action    = each.key == "deny-all" ? "deny" : "allow"
		  protocol       = "tcp"
		  cidr_block     = "0.0.0.0/0"
		  from_port      = 443
		  to_port        = 443
		}
		output "cidrs" { value = { for name, subnet in aws_subnet.this : name => subnet.cidr_block } }
		output "numbers" { value = { for name, rule in aws_network_acl_rule.this : name => rule.rule_number } }`)
	w.Apply()
	w.Vars(`subnets = ["cache", "apps", "transit"]`+"\n"+`rules = ["https", "ssh", "deny-all"]`).Plan().Does(actions{
		theSubnets: update, `aws_subnet.this["db"]`: destroy, `aws_subnet.this["cache"]`: create,
		theSlots: update, `aws_network_acl_rule.this["ssh"]`: create,
	}).
		Gives("cidrs", object{"apps": "10.0.0.0/20", "transit": "10.0.17.0/28", "cache": "10.0.18.0/24"}).
		Gives("numbers", object{"https": 100.0, "ssh": 105.0, "deny-all": 110.0}).Apply()
	w.Plan().DoesNothing()
}
