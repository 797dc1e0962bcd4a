package provider_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyedtf/terraform-provider-keyed/internal/acctest"
)

const unknownLocal = `
resource "terraform_data" "later" {}

locals {
  unknown = terraform_data.later.id
}
`

func TestAccCasesWithResults(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(unknownLocal)
	cases := loadCases(t)
	for i, c := range cases {
		if len(c.Error) > 0 {
			continue
		}
		verdict := fmt.Sprintf("local.got%d", i)
		if !c.Unknown {
			verdict += " == " + c.text(c.Want)
		}
		w.File(fmt.Sprintf("case%d.tf", i), fmt.Sprintf(`
			locals {
			  got%[1]d = %[2]s
			}
			output "got%[1]d" { value = local.got%[1]d }
			output "verdict%[1]d" {
			  value = %[3]s
			}
		`, i, c.text(c.Got), verdict))
	}
	outputs := w.Plan().JSON.OutputChanges
	for i, c := range cases {
		got, verdict := outputs[fmt.Sprint("got", i)], outputs[fmt.Sprint("verdict", i)]
		if len(c.Error) == 0 && (c.Unknown && verdict.AfterUnknown != true || !c.Unknown && verdict.After != true) {
			t.Errorf("%s: got %v", c.Name, got.After)
		}
	}
}

func TestAccCasesWithErrors(t *testing.T) {
	t.Parallel()
	w := acctest.New(t).Config(unknownLocal)
	byFile := map[string]testCase{}
	for i, c := range loadCases(t) {
		if len(c.Error) > 0 {
			name := fmt.Sprintf("case%d.tf", i)
			byFile[name] = c
			w.File(name, fmt.Sprintf("locals {\n  got%d = %s\n}\n", i, c.text(c.Got)))
		}
	}
	details := map[string]string{}
	for line := range strings.Lines(w.Refuses("plan -json")) {
		var entry struct{ Diagnostic tfjson.Diagnostic }
		if json.Unmarshal([]byte(line), &entry) == nil && entry.Diagnostic.Range != nil {
			details[entry.Diagnostic.Range.Filename] = entry.Diagnostic.Detail
		}
	}
	for name, c := range byFile {
		t.Run(c.Name, func(t *testing.T) { c.checkError(t, details[name]) })
	}
}
