package differential

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// marker starts every secret.
const marker = "s3cret"

var secret = regexp.MustCompile(marker + `\d+`)

// A module is generated source, and what the generator knows of it.
type module struct {
	source string
	// identity is how the source names an item: by "name", by "pair" of name and env, or by
	// "nothing". With repeats, several items may have one name.
	identity string
	repeats  bool
	// ofStrings is set if each item is just its name.
	ofStrings bool
	// hasParallel is set if it stores the entries of another list by position.
	hasParallel bool
	blocks      []string
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func generateModule(r *rand.Rand) module {
	m := module{identity: pick(r, "name", "name", "pair", "nothing"), repeats: r.IntN(5) == 0}
	m.ofStrings = m.identity != "pair" && r.IntN(3) == 0
	var source strings.Builder
	itemType := pick(r, "list(object({ name = string, env = string, size = number, password = string }))", "any")
	item := pick(r, "var.items[count.index]", "element(var.items, count.index)", "local.copies[count.index]")
	isSensitive := r.IntN(8) == 0
	name, size := item+".name", pick(r, item+".size", "lookup("+item+`, "size", 0)`, "local.sizes[count.index]")
	locals := "copies = [for item in var.items : item]\n"
	if m.ofStrings {
		itemType, name, size = "list(string)", item, "0"
	} else {
		locals += "sizes = var.items[*].size\n"
	}
	count := pick(r, "length(var.items)", "length(var.items)",
		"var.on ? length(var.items) : 0", "length(local.copies)", "max(length(var.items), 0)")
	if isSensitive {
		count = "length(nonsensitive(var.items))"
		locals = strings.ReplaceAll(locals, "[for item in var.items : item]", "var.items")
	} else if item == "var.items[count.index]" && r.IntN(3) == 0 {
		count = "var.n"
	}
	fmt.Fprintf(&source, `variable "items" {
  type      = %s
  sensitive = %t
}
variable "n" { type = number }
variable "disks" { type = list(string) }
variable "tokens" { type = list(string) }
variable "zones" { type = list(string) }
variable "on" { default = true }
variable "fail" { default = false }

locals {
%s}
`, itemType, isSensitive, locals)

	replacing, updating, provisioner := []string{}, []string{size}, ""
	switch m.identity {
	case "name":
		replacing = append(replacing, name)
	case "pair":
		replacing = append(replacing, pick(r, name+", "+item+".env", `"${`+name+`}-${`+item+`.env}"`))
	default:
		updating = append(updating, name)
	}
	disk := ""
	if m.hasParallel = r.IntN(3) == 0; m.hasParallel {
		disk = pick(r, "var.disks[count.index]", `try(var.disks[count.index], "none")`)
		updating = append(updating, disk)
	}
	if r.IntN(3) == 0 {
		replacing = append(replacing,
			pick(r, "var.zones[count.index % length(var.zones)]", "element(var.zones, count.index % length(var.zones))"))
	}
	if r.IntN(4) == 0 {
		replacing = append(replacing, `"web-${count.index + 1}"`)
	}
	secret := "var.tokens[count.index]"
	if !m.ofStrings && r.IntN(2) == 0 {
		secret = item + ".password"
	}
	switch r.IntN(3) {
	case 0:
		m.hasParallel = m.hasParallel || strings.Contains(secret, "tokens")
		updating = append(updating, "sensitive("+secret+")")
	case 1:
		provisioner = "provisioner \"local-exec\" {\n command = \"true\"\n environment = { SECRET = " + secret + " }\n}\n"
	}
	add := func(name, count, body string) {
		m.blocks = append(m.blocks, name)
		fmt.Fprintf(&source, "\nresource \"terraform_data\" %q {\ncount = %s\n%s}\n", name, count, body)
		fmt.Fprintf(&source, "output %q {\n value = terraform_data.%[1]s[*].id\n}\n", name)
	}
	add("host", count, fmt.Sprintf("triggers_replace = [%s]\ninput = [%s]\n%s",
		strings.Join(replacing, ", "), strings.Join(updating, ", "), provisioner))
	if r.IntN(2) == 0 {
		add("password", count, "")
	}
	add("mount", pick(r, count, "length(terraform_data.host)"),
		"triggers_replace = "+pick(r, "terraform_data.host[count.index].id",
			"element(terraform_data.host[*].id, count.index)")+
			"\nlifecycle {\n precondition {\n condition = !var.fail || terraform_data.gate.output == \"\"\n"+
			" error_message = \"Asked to fail.\"\n}\n}\n")
	source.WriteString("\n# Its output is unknown until apply, so that a failure comes halfway through.\n")
	source.WriteString("resource \"terraform_data\" \"gate\" {\n input = var.fail ? \"closed\" : \"\"\n}\n")
	m.source = source.String()
	return m
}
