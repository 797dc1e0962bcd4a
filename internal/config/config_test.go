package config_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/config/configtest"
)

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func paths(files []*config.File) (all []string) {
	for _, f := range files {
		all = append(all, f.Path)
	}
	return all
}

func TestEachCLIReadsItsOwnFiles(t *testing.T) {
	terraform := configtest.Load(t, `-- a.tf --
-- a.tofu --
-- b.tf.json --
{}
-- b.tofu.json --
{}
-- c.tf --
-- .hidden.tf --
-- notes.txt --
-- a.tftest.hcl --
run "a" {}
-- tests/b.tofutest.json --
{"run": {"b": {}}}
-- tests/c.tf --
`).Root()
	want(t, "Terraform's files", paths(terraform.Files), []string{"a.tf", "b.tf.json", "c.tf"})
	want(t, "its companions", paths(terraform.Companions), []string{"a.tofu", "b.tofu.json"})
	want(t, "its tests", paths([]*config.File{terraform.Tests[0].File, terraform.Tests[1].File}),
		[]string{"a.tftest.hcl", "tests/b.tofutest.json"})
	tofu, _ := config.LoadModule(".", config.OpenTofu)
	want(t, "OpenTofu's files", paths(tofu.Files), []string{"a.tofu", "b.tofu.json", "c.tf"})
}

func TestOverridesAreMergedLast(t *testing.T) {
	m := configtest.Load(t, `-- a_override.tf --
variable "v" { type = map(string) }
resource "t" "u" {
  size = 2
  rule { port = 2 }
  lifecycle {}
}
-- main.tf --
variable "v" { type = list(string) }
resource "t" "plain" {}
resource "t" "u" {
  name = "a"
  size = 1
  rule { port = 1 }
  disk {}
  lifecycle {}
}
`).Root()
	b := m.Block("t.u")
	var nested []string
	for _, inner := range b.Body.Blocks {
		nested = append(nested, inner.Type)
	}
	want(t, "arguments", m.Text(b.Argument("name"))+m.Text(b.Argument("size")), `"a"2`)
	want(t, "nested blocks", nested, []string{"disk", "lifecycle", "rule", "lifecycle"})
	want(t, "overridden", []bool{b.Overridden, m.Block("t.plain").Overridden, m.VariableType("v").IsMapType()},
		[]bool{true, false, true})
}

func TestDeclarations(t *testing.T) {
	m := configtest.Load(t, `terraform {
  required_providers {
    other = { source = "a/other" }
    k     = { source = "keyedtf/keyed" }
  }
}
variable "old" { type = list }
variable "defaulted" { default = ["a"] }
variable "untyped" {}
output "o" { value = 1 }
locals { l = merge({ a = 1, b = 2 }, { b = 3, (var.name) = 4 }) }
resource "t" "u" {}
data "t" "u" {}
module "m" {}
moved {
  from = t.old[0]
  to   = t.u
}
moved { from = t.malformed }
`).Root()
	var blocks, types []string
	for _, b := range m.Blocks {
		blocks = append(blocks, fmt.Sprint(b.Address, " ", b.HasState()))
	}
	for _, name := range []string{"old", "defaulted", "untyped", "absent"} {
		types = append(types, m.VariableType(name).FriendlyName())
	}
	attributes := config.Attributes(m.Locals["l"])
	want(t, "blocks", blocks, []string{"t.u true", "data.t.u false", "module.m true"})
	want(t, "types", types, []string{"list of dynamic", "tuple", "dynamic", "dynamic"})
	want(t, "the rest", fmt.Sprint(m.ProviderName, m.Moves, m.Outputs["o"] != nil), "k[{t.old[0] t.u false}] true")
	want(t, "attributes", append(slices.Sorted(maps.Keys(attributes)), m.Text(attributes["b"])),
		[]string{"", "a", "b", "3"})
}

func TestJSONIsReadAsNativeSyntax(t *testing.T) {
	m := configtest.Load(t, `-- main.tf.json --
{
  "terraform": {"required_providers": {"k": {"source": "keyedtf/keyed"}}},
  "variable": {"v": {"type": "list(string)"}},
  "resource": {"t": {"u": {
    "count": "${length(var.v)}",
    "tags": {"a": ["\"${upper(\"b\")}\n", 1, null]}
  }}},
  "moved": [{"from": "t.u[0]", "to": "t.u[\"a\"]"}]
}
`).Root()
	b := m.Block("t.u")
	want(t, "text", m.Text(b.Argument("tags")), `{"a" = ["\"${upper("b")}\n", 1, null]}`)
	want(t, "line", b.File.Place(b.Argument("count").Range().Start).Line, 5)
	want(t, "the rest", fmt.Sprint(m.ProviderName, m.Moves, m.VariableType("v").IsListType()),
		`k[{t.u[0] t.u["a"] false}] true`)
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	for name, c := range map[string]struct{ source, fact string }{
		"broken.tf":          {"locals {\n  a = [1,\n}", "3: Invalid expression"},
		"broken.tf.json":     {"{\n\"a\": }", "2: Missing JSON value"},
		"wide.tf":            {"\xff\xfel\x00", "1: The file is saved as UTF-16"},
		"deep.tf":            {"a = " + strings.Repeat("[", 1001), "1: The file nests brackets"},
		"gone.tf -> gone":    {"", "1: The file is a link to something that does not exist"},
		"loop.tf -> loop.tf": {"", "1: The file cannot be read"},
	} {
		m := configtest.Load(t, "# "+strings.Repeat("[", 1001)+"\nresource \"t\" \"u\" {}\n-- "+name+" --\n"+c.source).Root()
		if len(m.Problems) != 1 || m.Block("t.u") == nil {
			t.Fatalf("%s: %v", name, m.Problems)
		}
		if p := m.Problems[0]; !strings.HasPrefix(fmt.Sprint(p.At.Start.Line, ": ", p.Fact), c.fact) {
			t.Errorf("%s: %v", name, p)
		}
	}
}

func TestATreeHasEveryCallThatIsOnDisk(t *testing.T) {
	tree := configtest.Load(t, `module "a" { source = "./m" }
module "b" { source = ".\\m" }
module "far" { source = "x/y/z" }
module "missing" { source = "x/y/other" }
-- m/main.tf --
resource "t" "u" {}
module "cycle" { source = "../" }
-- .terraform/modules/modules.json --
{"Modules": [{"Key": "far", "Dir": ".terraform/modules/far"}]}
-- .terraform/modules/far/main.tf --
module "inner" { source = "./inner" }
-- .terraform/modules/far/inner/main.tf --
`)
	var calls []string
	for _, call := range tree.Calls {
		calls = append(calls, fmt.Sprint(call.Path, " ", call.Module.Dir, " ", call.Downloaded))
	}
	want(t, "calls", calls, []string{
		" . false", "module.a m false", "module.b m false", "module.far .terraform/modules/far true",
		"module.far.module.inner .terraform/modules/far/inner true",
	})
	for text, found := range map[string]bool{
		`module.b["k"].t.u[0]`: true, "module.a": true, "t.u": false, "module.missing.t.u": false,
	} {
		at, _ := address.Parse(text)
		_, b := tree.Find(at)
		want(t, text, b != nil, found)
	}
	want(t, "one module for both calls", tree.Calls[1].Module == tree.Calls[2].Module, true)
}

func TestFetchedModulesAreFoundUnderTFDataDir(t *testing.T) {
	t.Setenv("TF_DATA_DIR", "data")
	tree := configtest.Load(t, `module "far" { source = "x/y/z" }
-- data/modules/modules.json --
{"Modules": [{"Key": "far", "Dir": "data/modules/far"}]}
-- data/modules/far/main.tf --
resource "t" "u" {}
`)
	want(t, "the last call's folder", tree.Calls[len(tree.Calls)-1].Module.Dir, "data/modules/far")
}
