case "a byte-order mark" {
  got   = provider::keyed::keyed_set(csvdecode("\ufeffname,size\na,1\nb,2\n"), "name")
  error = ["byte-order mark", "csvdecode(trimprefix(file(\"items.csv\"), \"\\ufeff\"))"]
  never = ["problems"]
}

case "the remedy for a byte-order mark" {
  got  = keys(provider::keyed::keyed_set(csvdecode(trimprefix("\ufeffname,size\na,1\n", "\ufeff")), "name"))
  want = ["a"]
}

case "if_null does not hide a byte-order mark" {
  got   = provider::keyed::keyed_set(csvdecode("\ufeffenv,name\ndev,a\n"), { key = ["env", "name"], if_null = "any" })
  error = ["byte-order mark"]
}

case "hash does not hide a byte-order mark" {
  got   = provider::keyed::keyed_set(csvdecode("\ufeffname,size\na,1\n"), { key = "*", hash = 8 })
  error = ["starts with a byte-order mark"]
}

case "semicolons" {
  got   = provider::keyed::keyed_set(csvdecode("name;size\na;1\n"), "name")
  error = ["one column \"name;size\"", "separator is \";\""]
}

case "tabs" {
  got   = provider::keyed::keyed_set(csvdecode("name\tsize\na\t1\n"), "size")
  error = ["separator is \"\\t\" (tabs)"]
}

case "hash does not hide semicolons" {
  got   = provider::keyed::keyed_set(csvdecode("name;size\na;1\n"), { key = "*", hash = 8 })
  error = ["separator is \";\""]
}

case "a capital in the header" {
  got   = provider::keyed::keyed_set(csvdecode("Name,size\na,1\n"), "name")
  error = ["really \"Name\""]
}

case "a space in the header" {
  got   = provider::keyed::keyed_set(csvdecode("size, name\n1,a\n"), "name")
  error = ["really \" name\""]
}

case "a title above the header" {
  got   = provider::keyed::keyed_set(csvdecode("Our users,\nname,size\na,1\n"), "name")
  error = ["items[0] looks like the real header"]
}

case "no header" {
  got   = provider::keyed::keyed_set(csvdecode("ann,hunter2\nben,hunter3\n"), "email")
  error = ["first line is the header"]
  never = ["hunter"]
}

case "a repeated header" {
  got   = provider::keyed::keyed_set(csvdecode("name,size\na,1\nname,size\nb,2\n"), "name")
  error = ["items[1] repeats the header"]
}

case "a row of bare commas" {
  got   = provider::keyed::keyed_set(csvdecode("name,size,team\na,1,x\n,,\n"), ["name", "team"])
  error = ["items[1] is a blank row"]
}

case "a padded cell" {
  got   = provider::keyed::keyed_set(csvdecode("name,size\n x ,1\n"), "name")
  error = ["items[0].name starts with a space: \" x \"", "whitespace = \"trim\""]
}

case "a no-break space" {
  got   = provider::keyed::keyed_set(csvdecode("name,size\nx\u00a0,1\n"), "name")
  error = ["no-break space", "\"x\\u00a0\""]
}

case "a zero-width space" {
  got   = provider::keyed::keyed_set(csvdecode("name,size\nx\u200b,1\n"), "name")
  error = ["zero-width space", "\"x\\u200b\""]
}

case "trim" {
  got  = [for cell in [" x ", "x\u00a0", "x\u200b"] : provider::keyed::keyed_set([cell], { whitespace = "trim" })]
  want = [{ x = " x " }, { x = "x\u00a0" }, { x = "x\u200b" }]
}

case "trim does not guess inside a cell" {
  got   = provider::keyed::keyed_set(["a\u200bb"], { whitespace = "trim" })
  error = ["contains a zero-width space"]
}

case "keep" {
  got  = keys(provider::keyed::keyed_set([" x ", "x"], { whitespace = "keep" }))
  want = [" x ", "x"]
}

case "a terminal escape" {
  got   = provider::keyed::keyed_set(["a\u001b[2Jb"])
  error = ["\"a\\u001b[2Jb\""]
  never = ["\u001b"]
}

case "lines split on the wrong ending" {
  got   = provider::keyed::keyed_set(split("\n", "a\r\nb"))
  error = ["ends with a carriage return"]
}

case "no in YAML" {
  got   = provider::keyed::keyed_set(yamldecode("[{code: se}, {code: no}]"), "code")
  error = ["items[1].code is a boolean", "Quote it"]
}

case "a bare dash in YAML" {
  got   = provider::keyed::keyed_set(yamldecode("- name: a\n- name: b\n-\n"), "name")
  error = ["items[2] is null"]
}

case "a list under a top-level name" {
  got   = provider::keyed::keyed_set(jsondecode("{\"users\": [{\"name\": \"a\"}]}"), "name")
  error = ["items[\"users\"] is a list", "pass the list itself"]
}
