import {
  to = keyed_subnets.this
  id = jsonencode({ apps = "10.0.0.0/20", db = "10.0.16.0/24", transit = "10.0.17.0/28" })
}
