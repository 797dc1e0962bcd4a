package lint

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

const moveToLocal = "Move the call to a local, and use the local in for_each."

var inlineCall = Rule{
	ID:      "inline-call",
	Summary: "A keyed function is called inline in for_each",
	Help: "The CLI evaluates for_each again for every instance, and sends the whole list to the provider each time. " +
		moveToLocal,
	check: func(m *module) (faults []fault) {
		m.forEachBlock(func(b *config.Block, forEach config.Expression) {
			facts.Visit(forEach, func(e config.Expression) {
				if call, ok := e.(*hclsyntax.FunctionCallExpr); ok && m.KeyedFunction(call) != "" {
					text := fmt.Sprintf("%s calls %s in for_each, which the CLI evaluates again for every instance.",
						b.Address, m.KeyedFunction(call))
					faults = append(faults, fault{
						at: call.Range(), message: text, fix: moveToLocal, block: b.Address, code: call.Name,
					})
				}
			})
		})
		return faults
	},
}
