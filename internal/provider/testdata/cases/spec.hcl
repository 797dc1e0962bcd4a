case "a null option is its default" {
  got  = provider::keyed::stable_keys([{ a = "x", b = "y" }], { key = ["a", "b"], separator = null, hash = null, case = null })
  want = tolist(["x/y"])
}

case "options in a map of strings" {
  got  = provider::keyed::stable_keys([{ a = "x/y" }], tomap({ key = "a", escape = "true" }))
  want = tolist(["x%2Fy"])
}

case "a misspelt option" {
  got   = provider::keyed::keyed_set([], { seperator = "-" })
  error = ["spec.seperator is not an option. Did you mean \"separator\"?"]
}

case "every bad option at once" {
  got   = provider::keyed::keyed_set([], { case = "lowr", hash = 4, pattern = "(", escape = "maybe", key = [] })
  error = ["5 problems", "Did you mean \"lower\"?", "from 8 to 64", "missing closing )", "true or false", "an empty list"]
}

case "the whole item needs hash" {
  got   = provider::keyed::keyed_set([{ a = 1 }], "*")
  error = ["needs hash"]
}

case "two specs" {
  got   = provider::keyed::keyed_set([], "a", "b")
  error = ["more than one spec"]
}

case "a spec of the wrong type" {
  got   = provider::keyed::keyed_set([], 3)
  error = ["spec is a number"]
}

case "a separator that escape cannot protect" {
  got   = provider::keyed::keyed_set([], { separator = "%", escape = true })
  error = ["escape cannot tell"]
}

case "a comma separator with a list" {
  got   = provider::keyed::keyed_set([["a", ["b", "c"]]], { separator = ",", escape = true })
  error = ["holds a list"]
}

case "a combining character after the separator" {
  got   = provider::keyed::keyed_set([["a", "\u0338b"]], { separator = "=", escape = true })
  error = ["combining character"]
}
