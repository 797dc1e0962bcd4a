variable "names" { default = ["k", "j", "i", "h", "g", "f", "e", "d", "c", "b", "a"] }
variable "chosen" { default = 2 }

resource "terraform_data" "u" {
  count = length(var.names)
  input = { name = var.names[count.index], tags = ["x"] }
}

output "forms" {
  value = {
    splat     = terraform_data.u[*].input.name
    legacy    = terraform_data.u.*.input.name
    nested    = terraform_data.u[*].input.tags[0]
    outside   = terraform_data.u.*.input[1].name
    whole     = reverse(terraform_data.u)[0].input.name
    first     = terraform_data.u[0].input.name
    old_first = terraform_data.u.0.input.name
    absent    = try(terraform_data.u[20].id, null)
    chosen    = terraform_data.u[var.chosen].input.name
    length    = length(terraform_data.u)
    loop      = { for i, key in terraform_data.u : key.input.name => i }
    shadowed  = [for key in ["name"] : terraform_data.u[*].input[key]]
    template  = "%{for u in terraform_data.u}${u.input.name}%{endfor}"
    heredoc   = <<-EOT
      All: ${join(",", terraform_data.u[*].input.name)}
    EOT
  }
}
