package provider_test

import (
	"fmt"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

const disks = `
variable "disks" { type = list(string) }

resource "terraform_data" "disk" { for_each = toset(var.disks) }

locals {
  ids = [for name in var.disks : terraform_data.disk[name].id]
}
`

const attachments = disks + `
resource "keyed_handles" "this" { values = local.ids }

resource "terraform_data" "attachment" {
  for_each         = keyed_handles.this.map
  triggers_replace = each.value
}
`

func disk(name string) string { return fmt.Sprintf("terraform_data.disk[%q]", name) }

func attachment(handle int) string { return fmt.Sprintf(`terraform_data.attachment["%d"]`, handle) }

const theHandles = "keyed_handles.this"

func TestAccHandlesOverUnknownIDs(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(attachments)
	w.Vars(`disks = ["a", "b", "c"]`).Plan().Does(actions{
		theHandles: create, disk("a"): create, disk("b"): create, disk("c"): create,
		attachment(0): create, attachment(1): create, attachment(2): create,
	}).Apply()
	w.Refuses(`plan -var=disks=["a","d"]`, "cannot tell which handle to drop", "Apply in two steps")
	w.Vars(`disks = ["a", "c"]`).Plan().Does(actions{
		theHandles: update, disk("b"): destroy, attachment(1): destroy,
	}).Apply()
	w.Refuses("plan -replace="+theHandles, `could change map for "2"`)
	w.Vars(`disks = ["d", "a", "c"]`).Plan().Does(actions{
		theHandles: update, disk("d"): create, attachment(1): create,
	}).Apply()
	w.Plan("-replace=" + disk("c")).Does(actions{theHandles: update, disk("c"): replace, attachment(2): replace}).Apply()
	w.Plan().DoesNothing()
}

func TestAccHandlesAdoptIndexKeys(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Vars(`disks = ["c", "a", "b"]`).Config(disks + `
		resource "terraform_data" "attachment" {
		  for_each         = { for i, v in local.ids : i => v }
		  triggers_replace = each.value
		}`)
	w.Apply()
	w.Config(attachments).Plan().Does(actions{theHandles: create, attachment(2): keep})
}

// The IDs here are the same as before, but unknown at plan time and reordered.
func TestAccHandlesWhenUnknownsTurnOutFamiliar(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(`
		variable "ids" {}
		resource "terraform_data" "source" { input = var.ids }
		resource "keyed_handles" "this" { values = [for i, _ in var.ids : terraform_data.source.output[i]] }
		output "map" { value = keyed_handles.this.map }`)
	w.Vars(`ids = ["x", "y", "z"]`).Apply()
	w.Vars(`ids = ["new", "z", "y", "x"]`).Plan().Apply()
	w.Plan().DoesNothing().Gives("map", object{"0": "x", "1": "y", "2": "z", "3": "new"})

	w.File("more.tf", unknownLocal+`resource "keyed_handles" "more" { values = split(",", local.unknown) }`).
		Refuses("plan", "The length of values is not known until apply.")
}
