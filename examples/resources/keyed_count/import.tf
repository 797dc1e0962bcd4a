import {
  to = keyed_count.disks
  id = jsonencode(["0", "2", "3"])
}
