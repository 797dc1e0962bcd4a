package facts

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A Ref is a reference, such as var.users[0].name.
type Ref struct {
	Kind RefKind
	// Name is "users" for var.users, and a block's address for a block.
	Name string
	// Steps are the attributes and indexes that follow.
	Steps hcl.Traversal
}

// A RefKind is what a reference is to.
type RefKind int

// The kinds of reference.
const (
	ToOther RefKind = iota
	ToVariable
	ToLocal
	// ToBlock is to a resource, data source or module call. It need not be declared.
	ToBlock
	// ToInstance is count.index, each.key, each.value or self.
	ToInstance
	// ToLoop is to the variable of a for expression or a dynamic block. Only a Site can
	// tell that.
	ToLoop
)

// RefIn reads an expression that is a reference. Any other is ToOther.
func RefIn(e Expression) Ref {
	reference, ok := e.(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		return Ref{}
	}
	names, kind, from, to := leadingNames(reference.Traversal), ToBlock, 0, 2
	switch names[0] {
	case "var":
		kind, from = ToVariable, 1
	case "local":
		kind, from = ToLocal, 1
	case "count", "each":
		kind = ToInstance
	case "self":
		kind, to = ToInstance, 1
	case "path", "terraform", "tofu":
		kind = ToOther
	case "data", "ephemeral":
		to = 3
	case "resource":
		from, to = 1, 3
	}
	if len(names) < to {
		return Ref{ToOther, names[0], reference.Traversal[1:]}
	}
	return Ref{kind, strings.Join(names[from:to], "."), reference.Traversal[to:]}
}

// Attributes returns the names in Steps, and whether there is no index among them.
func (r Ref) Attributes() ([]string, bool) {
	names := NamesIn(r.Steps)
	return names, len(names) == len(r.Steps)
}

// Target returns the block that a reference starts with, or nil.
func (m *Module) Target(r Ref) *config.Block {
	if r.Kind != ToBlock {
		return nil
	}
	return m.Block(r.Name)
}

// BlockIn returns the block that an expression names as a whole, or nil.
func (m *Module) BlockIn(e Expression) *config.Block {
	if r := RefIn(e); len(r.Steps) == 0 {
		return m.Target(r)
	}
	return nil
}

// localIn returns the definition of the local that an expression names as a whole, or nil.
func (m *Module) localIn(e Expression) Expression {
	if r := RefIn(e); r.Kind == ToLocal && len(r.Steps) == 0 {
		return m.Locals[r.Name]
	}
	return nil
}

// NamesIn returns the names in a traversal, without its indexes.
func NamesIn(traversal hcl.Traversal) (names []string) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return names
}

func leadingNames(traversal hcl.Traversal) []string {
	end := slices.IndexFunc(traversal, func(step hcl.Traverser) bool { _, ok := step.(hcl.TraverseIndex); return ok })
	if end < 0 {
		end = len(traversal)
	}
	return NamesIn(traversal[:end])
}

// Spelling returns the names in an expression such as aws_subnet.this[i].id, without its
// indexes. It is nil for anything but a reference and steps into it.
func Spelling(e Expression) []string {
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return NamesIn(e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		if names := Spelling(e.Source); names != nil {
			return append(names, NamesIn(e.Traversal)...)
		}
	case *hclsyntax.IndexExpr:
		return Spelling(e.Collection)
	}
	return nil
}

// PlainNames is Spelling for a reference that has no index, such as var.users.
func PlainNames(e Expression) []string {
	if t, ok := e.(*hclsyntax.ScopeTraversalExpr); ok && len(NamesIn(t.Traversal)) == len(t.Traversal) {
		return NamesIn(t.Traversal)
	}
	return nil
}

// IsNamed returns a test for the reference with exactly these names.
func IsNamed(names ...string) func(Expression) bool {
	return func(e Expression) bool { return slices.Equal(PlainNames(e), names) }
}
