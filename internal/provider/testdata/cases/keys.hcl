case "strings are their own keys" {
  got  = provider::keyed::keyed_set(["oak", "elm", "fir"])
  want = { oak = "oak", elm = "elm", fir = "fir" }
}

case "keys come in the order of the items" {
  got  = provider::keyed::stable_keys(["oak", "elm", "fir"])
  want = tolist(["oak", "elm", "fir"])
}

case "a repeated string" {
  got   = provider::keyed::keyed_set(["k", "j", "k"])
  error = ["2 items have the key \"k\": items[0] and items[2].", "merge_identical"]
}

case "stable_keys has the same checks" {
  got   = provider::keyed::stable_keys(["k", "j", "k", "k"])
  error = ["items[0], items[2] and items[3]"]
}

case "a clash names what tells the items apart" {
  got   = provider::keyed::keyed_set([{ host = "a", team = "xylo" }, { host = "b", team = "y" }, { host = "a", team = "zinc" }], "host")
  error = ["items[0] and items[2]", "They differ in \"team\"", "[\"host\", \"team\"]"]
  never = ["xylo", "zinc"]
}

case "a secret is not proposed as a key" {
  got   = provider::keyed::keyed_set([{ n = "a", password = "hunter2" }, { n = "a", password = "hunter3" }], "n")
  error = ["They differ in \"password\""]
  never = ["hunter", "make the key"]
}

case "identical items" {
  got   = provider::keyed::keyed_set([{ n = "s", cpu = 2 }, { n = "s", cpu = 2 }], "n")
  error = ["They are identical"]
}

case "identical items merged" {
  got  = provider::keyed::keyed_set([{ n = "s", cpu = 2 }, { n = "s", cpu = 2 }], { key = "n", on_duplicate = "merge_identical" })
  want = { s = { n = "s", cpu = 2 } }
}

case "merged items each have a key" {
  got  = provider::keyed::stable_keys(["a", "b", "a"], { on_duplicate = "merge_identical" })
  want = tolist(["a", "b", "a"])
}

case "differing items are never merged" {
  got   = provider::keyed::keyed_set([{ n = "s", cpu = 2 }, { n = "s", cpu = 4 }], { key = "n", on_duplicate = "merge_identical" })
  error = ["They differ in \"cpu\""]
}

case "parts that run together" {
  got   = provider::keyed::keyed_set([{ a = "app-prod", b = "db" }, { a = "app", b = "prod-db" }], { key = ["a", "b"], separator = "-" })
  error = ["\"app-prod-db\"", "the separator \"-\"", "escape = true"]
}

case "parts kept apart by escape" {
  got  = provider::keyed::stable_keys([{ a = "app-prod", b = "db" }, { a = "app", b = "prod-db" }], { key = ["a", "b"], separator = "-", escape = true })
  want = tolist(["app%2Dprod-db", "app-prod%2Ddb"])
}

case "a list that reads like a string" {
  got   = provider::keyed::keyed_set([{ c = ["a", "b"] }, { c = "a,b" }], "c")
  error = ["joined with commas", "escape = true"]
}

case "a separator inside a part is no fault" {
  got  = provider::keyed::stable_keys([{ role = "roles/viewer", m = "user:a" }], ["role", "m"])
  want = tolist(["roles/viewer/user:a"])
}

case "keys that differ by case" {
  got   = provider::keyed::keyed_set(["Kim@example.test", "kim@example.test"])
  error = ["differ only by case", "items[0] (\"Kim@example.test\") and items[1]", "case = \"sensitive\""]
}

case "case sensitive" {
  got  = keys(provider::keyed::keyed_set(["Kim@example.test", "kim@example.test"], { case = "sensitive" }))
  want = ["Kim@example.test", "kim@example.test"]
}

case "case lower keeps the value" {
  got  = provider::keyed::keyed_set([{ login = "RiverOtter" }], { key = "login", case = "lower" })
  want = { riverotter = { login = "RiverOtter" } }
}

case "case lower never merges" {
  got   = provider::keyed::keyed_set(["Kim", "kim"], { case = "lower", on_duplicate = "merge_identical" })
  error = ["the key \"kim\""]
}

case "numbers" {
  got  = provider::keyed::stable_keys([12000000, 9007199254740993, 8080.0, 0.1])
  want = tolist(["12000000", "9007199254740993", "8080", "0.1"])
}

case "numbers that are exact floats" {
  got  = provider::keyed::keyed_set([18446744073709551616, 0.5, 1 / 3])
  want = { for n in [18446744073709551616, 0.5, 1 / 3] : n => n }
}

case "a number and its text" {
  got   = provider::keyed::keyed_set([22, "22"])
  error = ["the key \"22\": items[0] and items[1]"]
}

case "leading zeros" {
  got  = provider::keyed::stable_keys(["007700112233"])
  want = tolist(["007700112233"])
}

case "a list part" {
  got  = provider::keyed::stable_keys([{ c = ["10.1.0.0/16", "10.0.0.0/16"] }], "c")
  want = tolist(["10.0.0.0/16,10.1.0.0/16"])
}

case "a list part in the other order" {
  got  = provider::keyed::stable_keys([{ c = ["10.0.0.0/16", "10.1.0.0/16"] }], "c")
  want = tolist(["10.0.0.0/16,10.1.0.0/16"])
}

case "empty, null and absent" {
  got   = provider::keyed::keyed_set([{ s = "" }, { s = null }, {}], "s")
  error = ["3 problems", "items[0].s is empty", "items[1].s is null", "items[2].s is absent"]
}

case "if_null" {
  got  = provider::keyed::stable_keys([{ a = "x", b = null }, { a = "y" }], { key = ["a", "b"], if_null = "any" })
  want = tolist(["x/any", "y/any"])
}

case "items of different types" {
  got  = provider::keyed::keyed_set([{ n = "a", port = 1 }, { n = "b", tags = ["t"] }], "n")
  want = { a = { n = "a", port = 1 }, b = { n = "b", tags = ["t"] } }
}

case "types inside items survive" {
  got  = provider::keyed::keyed_set([{ n = "a", s = toset([1]), m = tomap({ k = "v" }), z = null }], "n")
  want = { a = { n = "a", s = toset([1]), m = tomap({ k = "v" }), z = null } }
}

case "empty collections" {
  got  = [provider::keyed::keyed_set([]), provider::keyed::keyed_set(toset([]), "name"), provider::keyed::keyed_set({})]
  want = [{}, {}, {}]
}

case "a set" {
  got  = provider::keyed::keyed_set(toset([{ n = "b" }, { n = "a" }]), "n")
  want = { a = { n = "a" }, b = { n = "b" } }
}

case "a map keeps its keys" {
  got  = provider::keyed::keyed_set(tomap({ a = { n = "x" } }))
  want = { a = { n = "x" } }
}

case "a map is keyed again" {
  got  = provider::keyed::keyed_set({ a = { n = "x" } }, "n")
  want = { x = { n = "x" } }
}

case "a position in a map" {
  got   = provider::keyed::keyed_set({ a = { n = "x" }, b = { n = "x" } }, "n")
  error = ["items[\"a\"] and items[\"b\"]"]
}

case "setproduct" {
  got  = keys(provider::keyed::keyed_set(setproduct(["dev", "prod"], ["eu"])))
  want = ["dev/eu", "prod/eu"]
}

case "objects without a key" {
  got   = provider::keyed::keyed_set([{ name = "ann", team = "t", token = "s1" }, { name = "ben", team = "t", token = "s2" }])
  error = ["\"name\" would be unique"]
  never = ["\"team\"", "token", "\"ann\""]
}

case "objects that need two attributes" {
  got   = provider::keyed::keyed_set([{ a = 1, b = 1 }, { a = 1, b = 2 }, { a = 2, b = 1 }])
  error = ["[\"a\", \"b\"] would be"]
}

case "paths" {
  got  = provider::keyed::stable_keys([{ meta = { id = 7 }, tags = { "a.b/c" = "t" }, ports = [80] }], ["meta.id", "tags[\"a.b/c\"]", "ports[0]"])
  want = tolist(["7/t/80"])
}

case "an exact name wins" {
  got  = provider::keyed::stable_keys([{ "First Name" = "Ann", "a.b" = "exact", a = { b = "nested" } }], ["First Name", "a.b"])
  want = tolist(["Ann/exact"])
}

case "a comment is not part of a path" {
  got   = provider::keyed::keyed_set([{ port = 1 }], "port#")
  error = ["items[0][\"port#\"] is absent"]
}

case "a path that needs brackets" {
  got   = provider::keyed::keyed_set([{ tags = { "a.b/c" = "t" } }], "tags.a.b/c")
  error = ["not a valid path", "brackets"]
}

case "a misspelt path" {
  got   = provider::keyed::keyed_set([{ name = "a" }, { name = "b" }], "nmae")
  error = ["items[0].nmae and items[1].nmae are absent", "Did you mean \"name\"?"]
}

case "a path into a string" {
  got   = provider::keyed::keyed_set(["secret"], "name")
  error = ["items[0] is a string, so it has no name"]
  never = ["secret"]
}

case "an object as a part" {
  got   = provider::keyed::keyed_set([{ meta = { id = "secret" } }], "meta")
  error = ["items[0].meta is an object"]
  never = ["secret"]
}

case "a pattern matches the whole key" {
  got   = provider::keyed::keyed_set(["ab", "ab-1"], { pattern = "a|ab" })
  error = ["items[1] has the key \"ab-1\", which does not match"]
  never = ["items[0]"]
}

case "hash ignores null attributes and types" {
  got  = provider::keyed::stable_keys([{ port = 22, note = null }], { key = "*", hash = 12 }) == provider::keyed::stable_keys([tomap({ port = "22" })], { key = "*", hash = 12 })
  want = true
}

case "hashed parts are never printed" {
  got   = provider::keyed::keyed_set(["hunter2 ", "hunter3", "hunter3"], { hash = 8 })
  error = ["items[0] ends with a space", "items[1] and items[2]"]
  never = ["hunter"]
}

case "a boolean among parts" {
  got  = provider::keyed::stable_keys([{ n = "a", on = true }], ["n", "on"])
  want = tolist(["a/true"])
}

case "text is not a collection" {
  got   = provider::keyed::keyed_set("name,password")
  error = ["items is a string", "csvdecode"]
  never = ["password"]
}

case "twenty problems and a count" {
  got   = provider::keyed::keyed_set([for i in range(25) : ""])
  error = ["25 problems", "items[19]", "And 5 more"]
  never = ["items[20]"]
}

case "a path that is not near any name" {
  got   = provider::keyed::keyed_set([{ login = "a", uid = 1 }], "name")
  error = ["items[0].name is absent", "The attributes there are \"login\" and \"uid\""]
}
