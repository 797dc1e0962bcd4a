case "a row" {
  got  = provider::keyed::expand({ as = "network", items = [{ name = "prod", cidr = "c", subnets = [{ name = "web" }] }], key = "name" }, { as = "subnet", from = "network.subnets", key = "name" })
  want = { "prod/web" = { network = { name = "prod", cidr = "c" }, network_key = "prod", subnet = { name = "web" }, subnet_key = "web" } }
}

case "empty, absent and null children" {
  got  = keys(provider::keyed::expand({ as = "team", items = { t1 = { users = ["u", "v"] }, t2 = { users = [] }, t3 = {}, t4 = { users = null }, t5 = null } }, { as = "user", from = "team.users" }))
  want = ["t1/u", "t1/v"]
}

case "two parents with one child name" {
  got  = keys(provider::keyed::expand({ as = "team", items = { a = { users = ["read"] }, b = { users = ["read"] } } }, { as = "user", from = "team.users" }))
  want = ["a/read", "b/read"]
}

case "a cross" {
  got  = keys(provider::keyed::expand({ as = "env", items = ["dev", "prod"] }, { as = "region", items = ["eu", "us"] }))
  want = ["dev/eu", "dev/us", "prod/eu", "prod/us"]
}

case "a cross less one" {
  got  = provider::keyed::expand({ as = "env", items = ["dev", "prod"] }, { as = "region", items = ["us"] })
  want = { for env in ["dev", "prod"] : "${env}/us" => { env = env, env_key = env, region = "us", region_key = "us" } }
}

case "a map of lists" {
  got  = provider::keyed::expand({ as = "team", items = { t = ["u"] } }, { as = "user", from = "team" })
  want = { "t/u" = { team = null, team_key = "t", user = "u", user_key = "u" } }
}

case "from an earlier level than the last" {
  got  = provider::keyed::expand({ as = "app", items = { a = { net = { ports = [80], mtu = 1 }, envs = ["x"] } } }, { as = "env", from = "app.envs" }, { as = "port", from = "app.net.ports", separator = ":" })
  want = { "a/x:80" = { app = { net = { mtu = 1 } }, app_key = "a", env = "x", env_key = "x", port = 80, port_key = "80" } }
}

case "no parents" {
  got  = provider::keyed::expand({ as = "network", items = [], key = "name" }, { as = "subnet", from = "network.subnets", key = "name" })
  want = {}
}

case "a position reads like a path" {
  got   = provider::keyed::expand({ as = "network", items = [{ name = "a", subnets = [] }, { name = "b", subnets = [] }, { name = "c", subnets = [{ name = null }] }], key = "name" }, { as = "subnet", from = "network.subnets", key = "name" })
  error = ["network[2].subnets[0].name is null"]
}

case "a clash among children" {
  got   = provider::keyed::expand({ as = "network", items = [{ name = "a", subnets = [{ name = "w", az = 1 }, { name = "w", az = 2 }] }], key = "name" }, { as = "subnet", from = "network.subnets", key = "name" })
  error = ["network[0].subnets[0] and network[0].subnets[1]", "They differ in \"az\""]
}

case "rows that run together" {
  got   = provider::keyed::expand({ as = "team", items = { "a/b" = { users = ["c"] }, a = { users = ["b/c"] } } }, { as = "user", from = "team.users" })
  error = ["2 rows have the key \"a/b/c\"", "team[\"a/b\"].users[0]", "separator"]
}

case "a from that no parent has" {
  got   = provider::keyed::expand({ as = "team", items = { t = { user = ["u"] } } }, { as = "user", from = "team.users" })
  error = ["No team has \"team.users\". Did you mean \"user\"?"]
}

case "one parent with a misspelt collection" {
  got   = provider::keyed::expand({ as = "team", items = { s = { users = ["u"] }, t = { Users = ["v"] } } }, { as = "user", from = "team.users" })
  error = ["team[\"t\"].users is absent", "really \"Users\""]
}

case "a from that is not a collection" {
  got   = provider::keyed::expand({ as = "team", items = { t = { users = "secret" } } }, { as = "user", from = "team.users" })
  error = ["team[\"t\"].users is a string"]
  never = ["secret"]
}

case "a from that names no level" {
  got   = provider::keyed::expand({ as = "team", items = [] }, { as = "user", from = "teams.users" })
  error = ["level 2: from starts with \"teams\"", "Did you mean \"team\"?"]
}

case "malformed levels" {
  got   = provider::keyed::expand({ items = [] }, { as = "a" }, { as = "b", items = [], from = "a" }, "c", { as = "d", itms = [] })
  error = ["level 1: as is missing", "level 2: neither", "level 3: items and from are both set", "level 4 is a string", "Did you mean \"items\"?"]
}

case "a name used twice" {
  got   = provider::keyed::expand({ as = "a", items = [] }, { as = "a_key", items = [] })
  error = ["share an attribute"]
}

case "an unknown outside the keys" {
  got  = keys(provider::keyed::expand({ as = "network", items = [{ name = "a", id = local.unknown, subnets = [{ name = "w", id = local.unknown }] }], key = "name" }, { as = "subnet", from = "network.subnets", key = "name" }))
  want = ["a/w"]
}

case "unknown children" {
  got     = provider::keyed::expand({ as = "team", items = { s = { users = ["u"] }, t = { users = split(",", local.unknown) } } }, { as = "user", from = "team.users" })
  unknown = true
}

case "children of an unknown key are checked" {
  got   = provider::keyed::expand({ as = "network", items = [{ name = local.unknown, subnets = [{ name = "w" }, { name = "w" }] }], key = "name" }, { as = "subnet", from = "network.subnets", key = "name" })
  error = ["network[0].subnets[0] and network[0].subnets[1]"]
}

case "keys in list order" {
  got  = provider::keyed::expand_keys({ as = "acl", items = [{ name = "web", rules = ["ssh", "deny"] }, { name = "db", rules = ["sql"] }], key = "name" }, { as = "rule", from = "acl.rules" })
  want = tolist(["web/ssh", "web/deny", "db/sql"])
}

case "no keys" {
  got  = [for key in provider::keyed::expand_keys({ as = "acl", items = [] }) : key]
  want = []
}

case "required children" {
  got   = provider::keyed::expand({ as = "team", items = { a = { users = [] }, b = {}, c = { users = null } } }, { as = "user", from = "team.users", required = true })
  error = ["2 problems", "team[\"b\"].users is absent", "team[\"c\"].users is null", "required = true"]
}

case "required with nothing to require" {
  got   = provider::keyed::expand({ as = "team", items = ["a"], required = true })
  error = ["level 1: required is set, but from is not"]
}

case "omitted attributes" {
  got  = provider::keyed::expand({ as = "team", items = [{ name = "a", size = 1, logs = [1], users = ["u"] }], key = "name", omit = ["logs", "name"] }, { as = "user", from = "team.users", omit = [] })
  want = { "a/u" = { team = { size = 1 }, team_key = "a", user = "u", user_key = "u" } }
}

case "a misspelt omit" {
  got   = provider::keyed::expand({ as = "team", items = { a = { logs = [1] } }, omit = ["log"] })
  error = ["omit names \"log\", which no item has. Did you mean \"logs\"?"]
}

case "one parent misspells the collection" {
  got   = provider::keyed::expand({ as = "app", items = { a = { tiers = ["x"] }, b = { teirs = ["y"] }, c = { tier = ["z"] }, d = { tiets = { y = 1 } } } }, { as = "tier", from = "app.tiers" })
  error = ["3 problems", "app[\"b\"] has \"teirs\", where the others have \"tiers\""]
}

case "a similar name that is something else" {
  got  = keys(provider::keyed::expand({ as = "app", items = { a = { roles = ["x"], role = ["y"] }, b = { role = ["y"] }, c = { rules = [] }, d = { rules = [] }, e = { roels = "text" } } }, { as = "role", from = "app.roles" }))
  want = ["a/x"]
}

case "too many values" {
  got   = provider::keyed::expand({ as = "site", items = { a = { name = "a", hosts = range(1000) } } }, { as = "x", items = range(1000) }, { as = "y", items = range(11) })
  error = ["over the limit of 10,000,000", "Add omit = [\"hosts\"] to the level \"site\""]
}
