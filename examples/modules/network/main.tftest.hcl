run "create" {
  variables {
    subnets = [{ name = "web" }, { name = "app" }, { name = "db" }]
    zones   = ["b", "c"]
  }
}

run "edit_both_lists" {
  variables {
    subnets = [{ name = "cache" }, { name = "web" }, { name = "db" }]
    zones   = ["a", "b", "c"]
  }

  assert {
    condition     = output.subnets.web == run.create.subnets.web && output.subnets.db == run.create.subnets.db
    error_message = "The subnets that stay must be untouched."
  }

  assert {
    condition     = output.subnets.cache.cidr == "10.0.3.0/24" && output.subnets.cache.zone == "a"
    error_message = "The new subnet must get an unused range, in the emptiest zone."
  }
}
