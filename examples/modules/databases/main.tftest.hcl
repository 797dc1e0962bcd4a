run "create" {
  variables {
    databases = [{ name = "orders", protect = true }, { name = "scratch" }, { name = "stock" }]
  }
}

run "delete_the_middle_one" {
  command = plan

  variables {
    databases = [{ name = "orders", protect = true }, { name = "stock" }]
  }

  # In a plan, only an instance that is kept has a known ID.
  assert {
    condition     = [for name, id in output.ids : name if id != ""] == ["orders", "stock"]
    error_message = "The other databases must be kept."
  }
}

# The guard would otherwise refuse the test's own clean-up.
run "tear_down" {
  variables {
    databases     = []
    allow_removal = ["orders", "scratch", "stock"]
  }

  assert {
    condition     = length(output.ids) == 0
    error_message = "Every database must be gone."
  }
}
