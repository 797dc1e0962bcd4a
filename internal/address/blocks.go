package address

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// A Move takes an instance from one absolute address to another.
type Move struct {
	From Address `json:"from"`
	To   Address `json:"to"`
	// Forget also drops To from the state.
	Forget bool `json:"-"`
}

// Forgetting returns the move that drops one instance from the state. A removed
// block takes no key, so the instance first moves to an address of its own.
func Forgetting(instance Address) Move {
	sum := sha256.Sum256([]byte(instance.String()))
	last := instance.Last()
	return Move{
		From: instance,
		To:   Address{{Type: last.Type, Name: fmt.Sprintf("%s_forgotten_%x", last.Name, sum[:4])}}, Forget: true,
	}
}

// A Relative address starts from the module that it is written in. It is a type
// of its own so that an absolute address cannot get into a child module's file.
type Relative []Step

// In returns what the address means inside an instance of its module.
func (r Relative) In(module Address) Address { return append(append(Address{}, module...), r...) }

func (r Relative) String() string { return Address(r).String() }

// A MovedBlock is a move as a module's file states it.
type MovedBlock struct {
	From, To Relative
	// Forget adds a removed block that drops To from the state.
	Forget bool
}

// In returns the move that the block makes inside an instance of its module.
func (b MovedBlock) In(module Address) Move {
	return Move{From: b.From.In(module), To: b.To.In(module), Forget: b.Forget}
}

// ForRootModule returns the blocks that make the moves from the root module.
func ForRootModule(moves []Move) []MovedBlock {
	blocks := make([]MovedBlock, len(moves))
	for i, m := range moves {
		blocks[i] = MovedBlock{From: Relative(m.From), To: Relative(m.To), Forget: m.Forget}
	}
	return blocks
}

// Format writes blocks as terraform fmt would.
func Format(blocks []MovedBlock) string {
	var texts []string
	for _, b := range blocks {
		texts = append(texts, fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", b.From, b.To))
		if b.Forget {
			texts = append(texts, fmt.Sprintf("removed {\n  from = %s\n\n  lifecycle {\n    destroy = false\n  }\n}\n", b.To))
		}
	}
	return strings.Join(texts, "\n")
}

// RelativeIn returns the address that an expression consists of, or nil.
func RelativeIn(e hcl.Expression) Relative {
	traversal, _ := hcl.AbsTraversalForExpr(e)
	a, _ := FromTraversal(traversal)
	return Relative(a)
}
