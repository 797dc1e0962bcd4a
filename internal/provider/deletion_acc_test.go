package provider_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
	"github.com/keyedtf/terraform-provider-keyed/internal/provider"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// edits is a history of one list, with what each edit must do to each name. A
// "+" changes an attribute outside the key, which only an object has.
var edits = []struct {
	list    string
	changed actions
}{
	{"yew oak elm fir box", actions{"yew": create, "oak": create, "elm": create, "fir": create, "box": create}},
	{"oak elm fir box", actions{"yew": destroy}},
	{"oak elm fir", actions{"box": destroy}},
	{"oak fir", actions{"elm": destroy}},
	{"ash oak fir", actions{"ash": create}},
	{"fir oak ash", actions{}},
	{"fir oak+ ash", actions{"oak": update}},
	// The testing framework cannot clean up after for_each, so this comes last.
	{"", actions{"fir": destroy, "oak": destroy, "ash": destroy}},
}

// consumers uses the maps local.strings and local.objects in every way that
// for_each can be used. %[1]s is the map's name and %[2]q a module's source.
const consumers = `
resource "terraform_data" "%[1]s" {
  for_each         = local.%[1]s
  triggers_replace = each.key
  input            = each.value
}

module "%[1]s" {
  source   = %[2]q
  for_each = local.%[1]s
  name     = each.key
  item     = each.value
}

resource "fixture_group" "%[1]s" {
  dynamic "member" {
    for_each = local.%[1]s
    content {
      key    = member.key
      detail = jsonencode(member.value)
    }
  }
}
`

const childModule = `
variable "name" {}
variable "item" {}

resource "terraform_data" "this" {
  triggers_replace = var.name
  input            = var.item
}
`

var providers = map[string]func() (tfprotov6.ProviderServer, error){
	"keyed":   func() (tfprotov6.ProviderServer, error) { return provider.NewServer("test"), nil },
	"fixture": providerserver.NewProtocol6WithError(fixtureProvider{}),
}

func TestAccFunctionEditsTouchOneItem(t *testing.T) {
	acctest.AnyRelease(t)
	checkEdits(t, `
		locals {
		  strings = provider::keyed::keyed_set(%s)
		  objects = provider::keyed::keyed_set(%s, "name")
		}`)
}

func TestAccDataSourceEditsTouchOneItem(t *testing.T) {
	acctest.AnyRelease(t)
	checkEdits(t, `
		data "keyed_set" "strings" { items = %s }

		data "keyed_set" "objects" {
		  items = %s
		  key   = "name"
		  keep  = ["size"]
		}

		locals {
		  strings = data.keyed_set.strings.map
		  objects = data.keyed_set.objects.map
		}`)
}

func checkEdits(t *testing.T, keying string) {
	t.Helper()
	cli := acctest.Bed(t).CLI
	t.Setenv("TF_CLI_CONFIG_FILE", os.DevNull)
	t.Setenv(testbed.CLIVariable, cli)
	t.Setenv("CHECKPOINT_DISABLE", "1")
	t.Setenv("TF_ACC_PROVIDER_NAMESPACE", "hashicorp")
	if strings.HasPrefix(filepath.Base(cli), "tofu") {
		t.Setenv("TF_ACC_PROVIDER_HOST", "registry.opentofu.org")
	}
	module := acctest.Bare(t).Config(childModule).Dir
	survivors := &sameIDs{}
	var steps []resource.TestStep
	for i, edit := range edits {
		var names, objects []string
		for entry := range strings.FieldsSeq(edit.list) {
			name := fmt.Sprintf("%q", strings.TrimSuffix(entry, "+"))
			names, objects = append(names, name), append(objects, fmt.Sprintf("{ name = %s, size = %d }", name, len(entry)))
		}
		root := acctest.Bare(t).Config(strings.ReplaceAll(testbed.Requirements, "keyedtf/", "hashicorp/") +
			fmt.Sprintf(keying, "["+strings.Join(names, ", ")+"]", "["+strings.Join(objects, ", ")+"]") +
			fmt.Sprintf(consumers, "strings", module) + fmt.Sprintf(consumers, "objects", module))
		steps = append(steps, resource.TestStep{
			// Only with providers by step and a directory does init install the module.
			ProtoV6ProviderFactories: providers,
			ConfigDirectory:          config.StaticDirectory(root.Dir),
			ConfigPlanChecks: resource.ConfigPlanChecks{
				PreApply: []plancheck.PlanCheck{touchesOnly{edit.list, edit.changed, i == 0}},
			},
			ConfigStateChecks: []statecheck.StateCheck{survivors},
		})
	}
	resource.Test(t, resource.TestCase{Steps: steps})
}

// touchesOnly checks the action for every instance and every dynamic block.
type touchesOnly struct {
	list    string
	changed actions
	first   bool
}

func (c touchesOnly) CheckPlan(_ context.Context, req plancheck.CheckPlanRequest, resp *plancheck.CheckPlanResponse) {
	want, got := actions{}, testbed.ActionsOf(req.Plan)
	for _, kind := range []string{"strings", "objects"} {
		byName, group := actions{}, "fixture_group."+kind
		for entry := range strings.FieldsSeq(c.list) {
			byName[strings.TrimSuffix(entry, "+")] = keep
		}
		want[group] = keep
		for name, action := range c.changed {
			if action != update || kind == "objects" {
				byName[name], want[group] = action, update
			}
		}
		if c.first {
			want[group] = create
		}
		for name, action := range byName {
			want[fmt.Sprintf("terraform_data.%s[%q]", kind, name)] = action
			want[fmt.Sprintf("module.%s[%q].terraform_data.this", kind, name)] = action
			want[group+" member "+name] = action
		}
	}
	for _, change := range req.Plan.ResourceChanges {
		if change.Type == "fixture_group" {
			before, beforeErr := members(change.Change.Before)
			after, afterErr := members(change.Change.After)
			resp.Error = errors.Join(resp.Error, beforeErr, afterErr)
			for name, action := range blockActions(before, after) {
				got[change.Address+" member "+name] = action
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		resp.Error = fmt.Errorf("actions for %q (-want +got):\n%s", c.list, diff)
	}
}

// members returns the detail of each of a group's blocks, by key.
func members(values any) (map[string]string, error) {
	var group struct {
		Member []struct{ Key, Detail string }
	}
	encoded, err := json.Marshal(values)
	if err == nil {
		err = json.Unmarshal(encoded, &group)
	}
	details := map[string]string{}
	for _, m := range group.Member {
		details[m.Key] = m.Detail
	}
	return details, err
}

func blockActions(before, after map[string]string) actions {
	all := actions{}
	for key := range before {
		all[key] = destroy
	}
	for key, detail := range after {
		switch before[key] {
		case "":
			all[key] = create
		case detail:
			all[key] = keep
		default:
			all[key] = update
		}
	}
	return all
}

// sameIDs checks that each instance has the ID it had in the step before.
type sameIDs struct{ previous map[string]string }

func (c *sameIDs) CheckState(_ context.Context, req statecheck.CheckStateRequest, resp *statecheck.CheckStateResponse) {
	current := idsOf(req.State)
	if len(current) == 0 {
		resp.Error = errors.New("the state has no IDs")
	}
	for address, id := range current {
		if before, survived := c.previous[address]; survived && before != id {
			resp.Error = errors.Join(resp.Error, fmt.Errorf("%s has a new ID", address))
		}
	}
	c.previous = current
}

// idsOf returns the id of each instance in a state that has one.
func idsOf(state *tfjson.State) map[string]string {
	ids := map[string]string{}
	var visit func(*tfjson.StateModule)
	visit = func(module *tfjson.StateModule) {
		for _, r := range module.Resources {
			if id, ok := r.AttributeValues["id"].(string); ok {
				ids[r.Address] = id
			}
		}
		for _, child := range module.ChildModules {
			visit(child)
		}
	}
	if state != nil && state.Values != nil {
		visit(state.Values.RootModule)
	}
	return ids
}
