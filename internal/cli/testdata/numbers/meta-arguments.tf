terraform {
  required_version = ">= 1.5"
}

variable "names" { default = ["ann", "ben", "cat"] }

locals {
  name_positions = "taken"
}

resource "terraform_data" "user" {
  count = length(var.names)
  input = var.names[count.index]

  connection {
    host = var.names[count.index]
  }

  lifecycle {
    precondition {
      condition     = var.names[count.index] != local.name_positions
      error_message = "That name is taken."
    }
  }
}

resource "terraform_data" "session" {
  count      = length(var.names)
  depends_on = [terraform_data.user[0]]

  provisioner "local-exec" {
    when    = destroy
    command = "echo ${count.index}"
  }

  lifecycle {
    replace_triggered_by = [terraform_data.user[count.index].id, terraform_data.user[0].id]
  }
}

moved {
  from = terraform_data.account
  to   = terraform_data.user
}

import {
  to = terraform_data.user[2]
  id = "cat"
}
