import {
  to = keyed_spread.address
  id = jsonencode({ web = "192.0.2.10", mail = "192.0.2.11" })
}
