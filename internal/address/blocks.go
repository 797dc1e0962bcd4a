package address

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// A Move is a moved block.
type Move struct {
	From Address `json:"from"`
	To   Address `json:"to"`
	// Forget adds a removed block that drops To from the state.
	Forget bool `json:"-"`
}

// Forgetting returns the move that drops one instance from the state. A removed
// block takes no key, so the instance first moves to an address of its own.
func Forgetting(instance Address) Move {
	sum := sha256.Sum256([]byte(instance.String()))
	last := instance.Last()
	return Move{From: instance, To: Address{{Type: last.Type, Name: fmt.Sprintf("%s_forgotten_%x", last.Name, sum[:4])}}, Forget: true}
}

// Blocks writes moves as terraform fmt would.
func Blocks(moves []Move) string {
	var blocks []string
	for _, m := range moves {
		blocks = append(blocks, fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", m.From, m.To))
		if m.Forget {
			blocks = append(blocks, fmt.Sprintf("removed {\n  from = %s\n\n  lifecycle {\n    destroy = false\n  }\n}\n", m.To))
		}
	}
	return strings.Join(blocks, "\n")
}

// MovesIn returns the well-formed moved blocks of a file. The CLI reports the
// others better than this package could.
func MovesIn(body hcl.Body) []Move {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "moved"}}})
	var moves []Move
	for _, block := range content.Blocks {
		attributes, _ := block.Body.JustAttributes()
		if m := (Move{From: addressIn(attributes["from"]), To: addressIn(attributes["to"])}); m.From != nil && m.To != nil {
			moves = append(moves, m)
		}
	}
	return moves
}

func addressIn(attribute *hcl.Attribute) Address {
	if attribute == nil {
		return nil
	}
	traversal, _ := hcl.AbsTraversalForExpr(attribute.Expr)
	a, _ := FromTraversal(traversal)
	return a
}
