# A network with a public and a private subnet in each zone, and either one NAT
# gateway for all of them or one for each.

terraform {
  required_providers {
    aws = {
      source = "hashicorp/aws"
    }
    keyed = { source = "keyedtf/keyed", version = ">= 0.1.0" }
  }
}

variable "zones" { type = list(string) }
variable "public_cidrs" { type = list(string) }
variable "private_cidrs" { type = list(string) }
variable "shared_gateway" { type = bool }

locals {
  gateway_count = var.shared_gateway ? 1 : length(var.zones)

  public_cidr_positions  = try(keyed_count.public_cidrs[0].positions, {})
  public_cidr_keys       = try(keyed_count.public_cidrs[0].keys, formatlist("%d", range(32)))
  private_cidr_positions = try(keyed_count.private_cidrs[0].positions, {})
  private_cidr_keys      = try(keyed_count.private_cidrs[0].keys, formatlist("%d", range(32)))
  gateway_positions      = try(keyed_count.gateway[0].positions, {})
  gateway_keys           = try(keyed_count.gateway[0].keys, formatlist("%d", range(32)))
}

resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

# keyed_count gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "public_cidrs" {
  count    = min(1, length(var.public_cidrs))
  adopts   = 3
  items    = var.public_cidrs
  parallel = { zones = var.zones }
}

resource "aws_subnet" "public" {
  for_each = local.public_cidr_positions

  vpc_id            = aws_vpc.this.id
  cidr_block        = var.public_cidrs[each.value]
  availability_zone = element(var.zones, each.value)
}

resource "keyed_count" "private_cidrs" {
  count    = min(1, length(var.private_cidrs))
  adopts   = 3
  items    = var.private_cidrs
  parallel = { zones = var.zones }
}

resource "aws_subnet" "private" {
  for_each = local.private_cidr_positions

  vpc_id            = aws_vpc.this.id
  cidr_block        = var.private_cidrs[each.value]
  availability_zone = element(var.zones, each.value)
  tags              = { Name = "private-${tonumber(each.key) + 1}" }
}

resource "keyed_count" "gateway" {
  count     = min(1, local.gateway_count)
  adopts    = 3
  items     = sensitive([for i in range(local.gateway_count) : try(var.zones[i], null)])
  anonymous = true
}

resource "aws_eip" "gateway" {
  for_each = local.gateway_positions
}

resource "aws_nat_gateway" "this" {
  for_each = local.gateway_positions

  allocation_id = aws_eip.gateway[each.key].id
  subnet_id     = element([for key in local.public_cidr_keys : aws_subnet.public[key].id if contains(keys(aws_subnet.public), key)], each.value)
}

resource "aws_route_table" "private" {
  for_each = local.gateway_positions

  vpc_id = aws_vpc.this.id
}

resource "aws_route_table_association" "private" {
  for_each = local.private_cidr_positions

  subnet_id      = aws_subnet.private[each.key].id
  route_table_id = aws_route_table.private[local.gateway_keys[var.shared_gateway ? 0 : each.value]].id
}

output "private_subnets" {
  value = [for key in local.private_cidr_keys : aws_subnet.private[key].cidr_block if contains(keys(aws_subnet.private), key)]
}
