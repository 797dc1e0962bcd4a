case "maps are joined" {
  got  = provider::keyed::merge({ a = 1 }, tomap({ b = "x" }), {})
  want = { a = 1, b = "x" }
}

case "no maps" {
  got  = provider::keyed::merge([]...)
  want = {}
}

case "ingress and egress share a name" {
  got   = provider::keyed::merge({ https = { cidr = "secret" } }, { dns = {} }, { https = { cidr = "secret" } })
  error = ["The key \"https\" is in argument 1 and argument 3"]
  never = ["secret"]
}

case "a list" {
  got   = provider::keyed::merge({}, [{ a = 1 }])
  error = ["argument 2 is a list"]
}

case "an unknown value" {
  got  = keys(provider::keyed::merge({ a = local.unknown }, { b = 1 }))
  want = ["a", "b"]
}

case "an unknown map" {
  got     = provider::keyed::merge({ a = 1 }, jsondecode(local.unknown))
  unknown = true
}

case "known maps are checked beside an unknown one" {
  got   = provider::keyed::merge({ a = 1 }, zipmap(split(",", local.unknown), tolist(["x"])), { a = 2 })
  error = ["argument 1 and argument 3"]
}
