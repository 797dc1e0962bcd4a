case "outside the key" {
  got  = keys(provider::keyed::keyed_set([{ name = "db", id = local.unknown }], "name"))
  want = ["db"]
}

case "a key" {
  got     = provider::keyed::keyed_set([{ name = local.unknown }, { name = "a" }], "name")
  unknown = true
}

case "one of stable_keys" {
  got     = provider::keyed::stable_keys([local.unknown, "a"])
  unknown = true
}

case "a collection" {
  got     = provider::keyed::keyed_set(split(",", local.unknown), { require_known = true })
  unknown = true
}

case "an option" {
  got     = provider::keyed::keyed_set([{ a = "x-y", b = "z" }, { a = "x", b = "y-z" }], { key = ["a", "b"], separator = local.unknown })
  unknown = true
}

case "a path" {
  got     = provider::keyed::keyed_set([{ a = "x" }], local.unknown)
  unknown = true
}

case "options that might excuse the items" {
  got     = provider::keyed::keyed_set([{ a = " x" }, { a = "Y" }, { a = "y" }, {}], { key = "a", whitespace = local.unknown, case = local.unknown, if_null = local.unknown })
  unknown = true
}

case "the order of a set" {
  got     = provider::keyed::stable_keys(toset([{ n = "a", id = local.unknown }, { n = "b", id = "x" }]), "n")
  unknown = true
}

case "known items are checked beside an unknown key" {
  got   = provider::keyed::keyed_set([{ name = local.unknown }, { name = "a" }, { name = "a" }], "name")
  error = ["items[1] and items[2]"]
}

case "known items are checked beside an unknown option" {
  got   = provider::keyed::keyed_set(["a", "a"], { separator = local.unknown })
  error = ["the same key: items[0] and items[1]"]
}

case "require_known" {
  got   = provider::keyed::keyed_set([{ name = "a" }, { name = local.unknown }], { key = "name", require_known = true })
  error = ["items[1].name is not known until apply", "keyed_handles"]
}

case "items that may yet be identical" {
  got  = keys(provider::keyed::keyed_set([{ n = "a", id = local.unknown }, { n = "a", id = "x" }], { key = "n", on_duplicate = "merge_identical" }))
  want = ["a"]
}

case "items that cannot be identical" {
  got   = provider::keyed::keyed_set([{ n = "a", id = local.unknown, v = 1 }, { n = "a", id = "x", v = 2 }], { key = "n", on_duplicate = "merge_identical" })
  error = ["They differ in \"v\""]
}

case "hashed parts may differ by case, whatever the separator" {
  got     = provider::keyed::keyed_set(["Kim", "kim"], { hash = 8, separator = local.unknown })
  unknown = true
}
