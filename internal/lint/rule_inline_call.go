package lint

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// checkInlineCalls applies inline-call.
func (m *module) checkInlineCalls(b *config.Block) {
	forEach := b.Argument("for_each")
	if forEach == nil {
		return
	}
	_ = hclsyntax.VisitAll(forEach, func(node hclsyntax.Node) hcl.Diagnostics {
		if c, ok := node.(*hclsyntax.FunctionCallExpr); ok && m.KeyedFunction(c) != "" {
			m.report(inlineCall, c.Range(),
				fmt.Sprintf("%s calls %s in for_each, which the CLI evaluates again for every instance.", b.Address, m.KeyedFunction(c)),
				"Move the call to a local, and use the local in for_each.")
		}
		return nil
	})
}
