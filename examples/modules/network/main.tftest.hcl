run "create" {
  variables {
    subnets = [{ name = "web" }, { name = "app" }, { name = "db" }]
    zones   = ["b", "c"]
  }
}

run "edit_both_lists" {
  command = plan

  variables {
    subnets = [{ name = "cache" }, { name = "web" }, { name = "db" }]
    zones   = ["a", "b", "c"]
  }

  # In a plan, only an instance that is kept has a known ID.
  assert {
    condition     = terraform_data.subnet["web"].id != "" && terraform_data.subnet["db"].id != ""
    error_message = "The subnets that stay must be kept."
  }

  assert {
    condition     = terraform_data.subnet["cache"].triggers_replace == { cidr = "10.0.3.0/24", zone = "a" }
    error_message = "The new subnet must get an unused range, in the emptiest zone."
  }
}
