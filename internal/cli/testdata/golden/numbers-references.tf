variable "names" { default = ["k", "j", "i", "h", "g", "f", "e", "d", "c", "b", "a"] }
variable "chosen" { default = 2 }

# keyed_count gives each item a key that it keeps when others are added or removed.
resource "keyed_count" "names" {
  count     = min(1, length(var.names))
  adopts    = 11
  items     = sensitive(var.names)
  anonymous = true
}

locals {
  name_positions = try(keyed_count.names[0].positions, {})
  name_keys      = try(keyed_count.names[0].keys, formatlist("%d", range(32)))
  u_instances    = [for key in local.name_keys : terraform_data.u[key] if contains(keys(terraform_data.u), key)]
}

resource "terraform_data" "u" {
  for_each = local.name_positions
  input    = { name = var.names[each.value], tags = ["x"] }
}

output "forms" {
  value = {
    splat     = [for key in local.name_keys : terraform_data.u[key].input.name if contains(keys(terraform_data.u), key)]
    legacy    = [for key in local.name_keys : terraform_data.u[key].input.name if contains(keys(terraform_data.u), key)]
    nested    = [for key in local.name_keys : terraform_data.u[key].input.tags[0] if contains(keys(terraform_data.u), key)]
    outside   = [for key in local.name_keys : terraform_data.u[key].input if contains(keys(terraform_data.u), key)][1].name
    whole     = reverse([for key in local.name_keys : terraform_data.u[key] if contains(keys(terraform_data.u), key)])[0].input.name
    first     = terraform_data.u[local.name_keys[0]].input.name
    old_first = terraform_data.u[local.name_keys[0]].input.name
    absent    = try(local.u_instances[20].id, null)
    chosen    = terraform_data.u[local.name_keys[var.chosen]].input.name
    length    = length(terraform_data.u)
    loop      = { for i, key in [for key in local.name_keys : terraform_data.u[key] if contains(keys(terraform_data.u), key)] : key.input.name => i }
    shadowed  = [for key in ["name"] : [for key_2 in local.name_keys : terraform_data.u[key_2].input[key] if contains(keys(terraform_data.u), key_2)]]
    template  = "%{for u in [for key in local.name_keys : terraform_data.u[key] if contains(keys(terraform_data.u), key)]}${u.input.name}%{endfor}"
    heredoc   = <<-EOT
      All: ${join(",", [for key in local.name_keys : terraform_data.u[key].input.name if contains(keys(terraform_data.u), key)])}
    EOT
  }
}
