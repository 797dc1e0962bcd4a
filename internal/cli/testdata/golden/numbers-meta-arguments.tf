terraform {
  required_version = ">= 1.5"

  required_providers {
    keyed = { source = "keyedtf/keyed", version = ">= 0.1.0" }
  }
}

variable "names" { default = ["ann", "ben", "cat"] }

locals {
  name_positions = "taken"

  all_name_positions = try(keyed_count.names[0].positions, {})
}

# keyed_count gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "names" {
  count     = min(1, length(var.names))
  adopts    = 3
  items     = sensitive(var.names)
  anonymous = true
}

resource "terraform_data" "user" {
  for_each = local.all_name_positions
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
  for_each   = local.all_name_positions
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
