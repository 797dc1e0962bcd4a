package facts

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A Module is the facts of one module. Each is worked out when it is first needed.
type Module struct {
	*config.Module
	// Calls are its places in the trees. There are none for a module read on its own.
	Calls []*config.Call
	// IsDeployed is set for a root module that is known to have a state, and so no caller.
	IsDeployed bool

	tree           *Tree
	scope          Scope
	families       func() ([]*Family, map[*config.Block]*Member)
	usedAsLists    func() map[string]bool
	packedRanges   func() map[string]bool
	unknownOutputs func() [][]string
	// callees has the modules that one which is read on its own calls, by address.
	callees     map[string]*Module
	sizes       func() map[string]bool
	references  func() map[refName][]Site
	keyedCounts func() []*config.Block
	sites       map[hclsyntax.Node][]Site
	bare        map[Expression]string
	flows       map[string][]flow
	origins     map[traced]origin
	constants   map[string]cty.Value
	switches    map[Expression]*repetition
	fixed       map[Expression]bool
}

// Of returns the facts of a module that is read on its own.
func Of(source *config.Module) *Module {
	m := &Module{
		Module: source, sites: map[hclsyntax.Node][]Site{}, flows: map[string][]flow{}, origins: map[traced]origin{},
		constants: map[string]cty.Value{}, switches: map[Expression]*repetition{}, fixed: map[Expression]bool{},
		bare: map[Expression]string{},
	}
	m.families, m.usedAsLists = sync.OnceValues(m.findFamilies), sync.OnceValue(m.findUsedAsLists)
	m.packedRanges, m.references = sync.OnceValue(m.findPackedRanges), sync.OnceValue(m.findReferences)
	m.sizes, m.unknownOutputs = sync.OnceValue(m.findSizes), sync.OnceValue(m.findUnknownOutputs)
	m.keyedCounts = sync.OnceValue(func() []*config.Block {
		return slices.DeleteFunc(slices.Clone(m.Blocks), func(b *config.Block) bool { return !isKeyedCount(b) })
	})
	return m
}

// isKeyedCount reports whether a block, which may be nil, is a keyed_count.
func isKeyedCount(b *config.Block) bool {
	return b != nil && strings.HasPrefix(b.Address, "keyed_count.")
}

// OfCaller is Of, but knows the modules that it calls, from a tree whose root is the same folder.
func OfCaller(source *config.Module, tree *Tree) *Module {
	m := Of(source)
	m.callees = map[string]*Module{}
	for b, call := range tree.Calls[0].Children {
		m.callees[b.Address] = tree.modules[call.Module]
	}
	return m
}

// child returns the module that a block calls, or nil if that is not at hand.
func (m *Module) child(b *config.Block) *Module {
	if m.tree == nil {
		return m.callees[b.Address]
	}
	if m.Calls[0].Children[b] == nil {
		return nil
	}
	return m.tree.modules[m.Calls[0].Children[b].Module]
}

// HasTypedInstances reports whether a block calls a module whose outputs all declare their
// types. Under count its instances are then a list, where any other block's are a tuple.
func (m *Module) HasTypedInstances(b *config.Block) bool {
	child := m.child(b)
	if child == nil || len(child.Outputs) == 0 {
		return false
	}
	for _, output := range child.Outputs {
		if output.Argument("type") == nil {
			return false
		}
	}
	return true
}

// Families returns the module's families, in the order of their first members.
func (m *Module) Families() []*Family {
	all, _ := m.families()
	return all
}

// MemberFor returns the member of a family that a block is, or nil.
func (m *Module) MemberFor(b *config.Block) *Member {
	_, members := m.families()
	return members[b]
}

// VisitAll calls a function for each expression in the module.
func (m *Module) VisitAll(visit func(Expression)) {
	for _, file := range m.Files {
		Visit(file.Body, visit)
	}
}
