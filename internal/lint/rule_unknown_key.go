package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

const keyByName = "Key by a name in the configuration and keep the ID in the value, " +
	"or pass the IDs through keyed_handles."

var unknownKey = Rule{
	ID:      "unknown-key",
	Summary: "A count or a for_each key is unknown at plan time, or changes on every plan",
	Help: "Keys from a resource's ID work only while it exists, and fail on a fresh state. " +
		"Keys from uuid or timestamp replace every instance in every run. " +
		"Key by a name in the configuration, or pass the IDs through keyed_handles.",
	check: func(m *module) (faults []fault) {
		m.forEachBlock(func(b *config.Block, forEach config.Expression) {
			f := fault{at: b.Body.Attributes["for_each"].SrcRange, block: b.Address}
			if m.Search().AnyKey(forEach, func(key config.Expression, loop *hclsyntax.ForExpr) bool {
				return m.Search().BuiltFrom(key, func(e config.Expression) bool {
					f.message, f.fix = m.whyUnknown(b, e, loop)
					return f.message != ""
				})
			}) {
				faults = append(faults, f)
			}
		})
		return append(faults, m.unknownRepetitions(faults)...)
	},
}

// unknownRepetitions finds the rest: counts, and values that cross a module call.
func (m *module) unknownRepetitions(known []fault) (faults []fault) {
	for _, use := range m.UnknownUses() {
		f := fault{at: use.At, block: use.Block.Address}
		repetition := "count"
		fix := "Switch it by a separate variable that is known, or by a list or object that holds the value."
		if use.Repeated.Argument("for_each") != nil {
			repetition = "for_each"
			fix = keyByName
		}
		f.message = fmt.Sprintf("The %s of %s depends on an ID from %s, which is unknown until that is created.",
			repetition, use.Block.Address, use.Source.Address)
		if use.Block != use.Repeated {
			f.code = use.Argument
			fix = "Pass a value that is known, such as a name, or apply its source first with -target. In the module: " +
				strings.ToLower(fix[:1]) + fix[1:]
			f.message = fmt.Sprintf(
				"%s of %s holds an ID from %s, which is unknown until that is created. The module needs it for the %s of %s.",
				use.Argument, use.Block.Address, use.Source.Address, repetition, use.Repeated.Address)
		}
		isSame := func(other fault) bool { return other.block == f.block && other.code == f.code }
		if f.fix = fix; !slices.ContainsFunc(known, isSame) && !slices.ContainsFunc(faults, isSame) {
			faults = append(faults, f)
		}
	}
	return faults
}

func (m *module) whyUnknown(b *config.Block, key config.Expression, loop *hclsyntax.ForExpr) (why, fix string) {
	if c, ok := key.(*hclsyntax.FunctionCallExpr); ok &&
		(c.Name == "uuid" || c.Name == "timestamp" || c.Name == "plantimestamp") {
		return fmt.Sprintf("The keys of %s come from %s(), which is different in every run.", b.Address, c.Name),
			"Build each key from something in the configuration that names the item."
	}
	if owner := m.ownerOfID(key, loop); owner != nil {
		return fmt.Sprintf("The keys of %s come from the IDs of %s, which are unknown until it is created.",
				b.Address, owner.Address),
			keyByName
	}
	return "", ""
}

// ownerOfID returns the resource whose ID or ARN e is, or nil.
func (m *module) ownerOfID(e config.Expression, loop *hclsyntax.ForExpr) (owner *config.Block) {
	var attributes []string
	names := facts.Spelling(e)
	overLoop := loop != nil && len(names) > 0 && names[0] == loop.ValVar
	switch splat, isSplat := e.(*hclsyntax.SplatExpr); {
	case isSplat:
		if each, ok := splat.Each.(*hclsyntax.RelativeTraversalExpr); ok {
			owner, attributes = m.instancesOf(splat.Source), facts.NamesIn(each.Traversal)
		}
	case overLoop && len(names) == 1:
		m.Search().AnyElement(loop.CollExpr, func(element config.Expression, inner *hclsyntax.ForExpr) bool {
			if inner == nil {
				m.Search().BuiltFrom(element, func(e config.Expression) bool { owner = m.ownerOfID(e, nil); return owner != nil })
			}
			return owner != nil
		})
		return owner
	case overLoop:
		owner, attributes = m.instancesOf(loop.CollExpr), names[1:]
	default:
		if owner = m.Block(strings.Join(names[:min(2, len(names))], ".")); owner != nil {
			attributes = names[2:]
		}
	}
	if owner == nil || owner.Type != "resource" || len(attributes) != 1 ||
		attributes[0] != "id" && attributes[0] != "arn" {
		return nil
	}
	return owner
}

// instancesOf returns the block whose instances e is a collection of, or nil.
func (m *module) instancesOf(e config.Expression) (owner *config.Block) {
	m.Search().MayBe(e, func(e config.Expression) bool {
		if arguments, ok := config.CallTo(e, "values"); ok {
			e = arguments[0]
		}
		owner = m.BlockIn(e)
		return owner != nil
	})
	return owner
}
