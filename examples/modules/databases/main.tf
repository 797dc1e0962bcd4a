terraform {
  required_providers {
    keyed = { source = "keyedtf/keyed" }
  }
}

variable "databases" {
  type = list(object({ name = string, protect = optional(bool, false) }))
}

variable "allow_removal" {
  description = "Names of databases that may be destroyed."
  type        = list(string)
  default     = []
}

locals {
  databases = provider::keyed::keyed_set(var.databases, { key = "name", require_known = true })
}

resource "keyed_guard" "databases" {
  keys          = keys(local.databases)
  protect       = [for name, database in local.databases : name if database.protect]
  max_removals  = 1
  allow_removal = var.allow_removal
}

locals {
  guarded_names = keyed_guard.databases.checked
}

resource "terraform_data" "database" {
  for_each         = local.guarded_names
  triggers_replace = local.databases[each.key].name
}

output "ids" {
  value = { for name, database in terraform_data.database : name => database.id }
}
