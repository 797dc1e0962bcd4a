package facts

import (
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// A Module is the facts of one module. Each is worked out when it is first needed.
type Module struct {
	*config.Module
	// Calls are its places in the tree. There are none for a module read on its own.
	Calls []*config.Call

	families     func() ([]*Family, map[*config.Block]*Member)
	usedAsLists  func() map[string]bool
	packedRanges func() map[string]bool
	sites        map[hclsyntax.Node][]Site
}

// Of returns the facts of a module.
func Of(source *config.Module, calls ...*config.Call) *Module {
	m := &Module{Module: source, Calls: calls, sites: map[hclsyntax.Node][]Site{}}
	m.families, m.usedAsLists = sync.OnceValues(m.findFamilies), sync.OnceValue(m.findUsedAsLists)
	m.packedRanges = sync.OnceValue(m.findPackedRanges)
	return m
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
