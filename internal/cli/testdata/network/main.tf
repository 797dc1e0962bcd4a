# A network with a public and a private subnet in each zone, and either one NAT
# gateway for all of them or one for each.

terraform {
  required_providers {
    aws = {
      source = "hashicorp/aws"
    }
  }
}

variable "zones" { type = list(string) }
variable "public_cidrs" { type = list(string) }
variable "private_cidrs" { type = list(string) }
variable "shared_gateway" { type = bool }

locals {
  gateway_count = var.shared_gateway ? 1 : length(var.zones)
}

resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "public" {
  count = length(var.public_cidrs)

  vpc_id            = aws_vpc.this.id
  cidr_block        = var.public_cidrs[count.index]
  availability_zone = element(var.zones, count.index)
}

resource "aws_subnet" "private" {
  count = length(var.private_cidrs)

  vpc_id            = aws_vpc.this.id
  cidr_block        = var.private_cidrs[count.index]
  availability_zone = element(var.zones, count.index)
  tags              = { Name = "private-${count.index + 1}" }
}

resource "aws_eip" "gateway" {
  count = local.gateway_count
}

resource "aws_nat_gateway" "this" {
  count = local.gateway_count

  allocation_id = aws_eip.gateway[count.index].id
  subnet_id     = element(aws_subnet.public[*].id, count.index)
}

resource "aws_route_table" "private" {
  count = local.gateway_count

  vpc_id = aws_vpc.this.id
}

resource "aws_route_table_association" "private" {
  count = length(var.private_cidrs)

  subnet_id      = aws_subnet.private[count.index].id
  route_table_id = aws_route_table.private[var.shared_gateway ? 0 : count.index].id
}

output "private_subnets" {
  value = aws_subnet.private[*].cidr_block
}
