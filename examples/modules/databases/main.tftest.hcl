run "create" {
  variables {
    databases = [{ name = "orders", protect = true }, { name = "scratch" }, { name = "stock" }]
  }
}

run "delete_the_middle_one" {
  variables {
    databases = [{ name = "orders", protect = true }, { name = "stock" }]
  }

  assert {
    condition     = output.ids == { orders = run.create.ids.orders, stock = run.create.ids.stock }
    error_message = "The other databases must be the same ones as before."
  }
}

# The guard would otherwise refuse the test's own clean-up.
run "tear_down" {
  variables {
    databases     = []
    allow_removal = ["orders", "stock"]
  }

  assert {
    condition     = length(output.ids) == 0
    error_message = "Every database must be gone."
  }
}
