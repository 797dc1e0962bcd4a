terraform {
  required_version = ">= 1.5"

  required_providers {
    keyed = {
      source = "keyedtf/keyed"
    }
  }
}

variable "names" { default = ["ann", "ben", "cat"] }

locals {
  name_positions = "taken"
}

# Gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "names" {
  count = length(var.names) > 0 ? 1 : 0

  adopts    = 32
  items     = sensitive(var.names)
  anonymous = true
}

locals {
  name_positions_2 = try(keyed_count.names[0].positions, {})
}

resource "terraform_data" "user" {
  for_each = local.name_positions_2
  input    = var.names[each.value]

  connection {
    host = var.names[each.value]
  }

  lifecycle {
    precondition {
      condition     = var.names[each.value] != local.name_positions
      error_message = "That name is taken."
    }
  }
}

resource "terraform_data" "session" {
  for_each   = local.name_positions_2
  depends_on = [terraform_data.user]

  provisioner "local-exec" {
    when    = destroy
    command = "echo ${each.key}"
  }

  lifecycle {
    replace_triggered_by = [terraform_data.user[each.key].id, terraform_data.user["0"].id]
  }
}

moved {
  from = terraform_data.account
  to   = terraform_data.user
}

import {
  to = terraform_data.user["2"]
  id = "cat"
}
