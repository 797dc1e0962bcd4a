case "a list" {
  got  = provider::keyed::moved_blocks("module.a[\"x\"].t.u", ["ann", 22])
  want = "moved {\n  from = module.a[\"x\"].t.u[0]\n  to   = module.a[\"x\"].t.u[\"ann\"]\n}\n\nmoved {\n  from = module.a[\"x\"].t.u[1]\n  to   = module.a[\"x\"].t.u[\"22\"]\n}\n"
}

case "a map, of which one key stays" {
  got  = provider::keyed::moved_blocks("module.m", { "0" = "a\"b", same = "same" })
  want = "moved {\n  from = module.m[\"0\"]\n  to   = module.m[\"a\\\"b\"]\n}\n"
}

case "an unknown key" {
  got     = provider::keyed::moved_blocks("t.u", [local.unknown])
  unknown = true
}

case "an address that would inject text" {
  got   = provider::keyed::moved_blocks("t.u\n}\nresource", ["a"])
  error = ["address is not the address of a resource or a module"]
}

case "an instance" {
  got   = provider::keyed::moved_blocks("t.u[0]", ["a"])
  error = ["address names one instance"]
}

case "a data source" {
  got   = provider::keyed::moved_blocks("data.t.u", ["a"])
  error = ["is a data source"]
}

case "a set" {
  got   = provider::keyed::moved_blocks("t.u", toset(["a"]))
  error = ["A set has no order"]
}

case "bad keys" {
  got   = provider::keyed::moved_blocks("t.u", ["a", null, "a", { name = "secret" }])
  error = ["keys[1] is not a key", "keys[0] and keys[2] are both \"a\"", "keys[3] is not a key"]
  never = ["secret"]
}

case "a swap" {
  got   = provider::keyed::moved_blocks("t.u", { a = "b", b = "a" })
  error = ["keys[\"a\"] moves to \"b\", which is also an old key"]
}
