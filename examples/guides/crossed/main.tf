locals {
  grants = provider::keyed::expand(
    { as = "role", items = ["viewer", "editor"] },
    { as = "member", items = ["ann", "ben"], separator = ":" },
  )
}

output "grants" {
  value = keys(local.grants) # ["editor:ann", "editor:ben", "viewer:ann", "viewer:ben"]
}
