package lint

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

const keysOnly = "Pass only the names to stable_keys, and zipmap those keys with the items."

var unmaskedItems = Rule{
	ID:      "unmasked-items",
	Summary: "nonsensitive is put around whole keyed items",
	Help: "One sensitive attribute marks the whole result of a function. " +
		"nonsensitive removes that mark from the secrets too, and the plan prints them. " + keysOnly,
	check: func(m *module) (faults []fault) {
		returnsItems := func(e config.Expression) bool {
			call, ok := e.(*hclsyntax.FunctionCallExpr)
			return ok && slices.Contains([]string{"keyed_set", "expand", "merge"}, m.KeyedFunction(call))
		}
		m.VisitAll(func(e config.Expression) {
			if arguments, ok := config.CallTo(e, "nonsensitive"); ok && m.Search().MayBe(arguments[0], returnsItems) {
				faults = append(faults, fault{
					at: e.Range(), message: "This unmarks every item in full, so the plan prints their secrets.",
					fix: keysOnly, code: m.Bare(e),
				})
			}
		})
		return faults
	},
}
