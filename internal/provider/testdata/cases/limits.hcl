case "a product of a billion" {
  got   = provider::keyed::expand({ as = "a", items = range(1000) }, { as = "b", items = range(1000) }, { as = "c", items = range(1000) })
  error = ["limit of 100,000 rows", "a has 1,000 items"]
}

case "a large product of nothing" {
  got  = provider::keyed::expand({ as = "a", items = range(1000) }, { as = "b", items = range(1000) }, { as = "c", items = range(1000) }, { as = "d", items = [] })
  want = {}
}

case "a long key" {
  got   = provider::keyed::keyed_set([format("%01025d", 1)])
  error = ["1,025 bytes long, over the limit of 1,024"]
}

case "the longest key" {
  got  = keys(provider::keyed::keyed_set([format("%01024d", 1)]))
  want = [format("%01024d", 1)]
}

case "a long row key" {
  got   = provider::keyed::expand({ as = "a", items = [format("%0600d", 1)] }, { as = "b", items = [format("%0600d", 1)] })
  error = ["the row (a[0], b[0]) is 1,201 bytes"]
}

case "a number with too many digits" {
  got   = provider::keyed::keyed_set([1e5000])
  error = ["items[0] is a number with more digits than the limit of 1,024"]
}

case "a deeply nested item" {
  got   = provider::keyed::keyed_set([{ n = "a", x = jsondecode("${replace(format("%064d", 0), "0", "[")}${replace(format("%064d", 0), "0", "]")}") }], "n")
  error = ["items[0] is nested more than 64 levels"]
}

case "too many levels" {
  got   = provider::keyed::expand([for i in range(65) : { as = "l${i}", items = ["x"] }]...)
  error = ["65 levels, over the limit of 64"]
}
