// Package address reads and writes the addresses of resources and modules, and
// the moved and removed blocks that name them.
package address

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// Module is the Type of a step that is a module call.
const Module = "module"

// An Address is a series of module calls from the root module, which may end in
// a managed resource.
type Address []Step

// A Step is one module call or resource, with the key of one of its instances.
type Step struct {
	Type, Name string
	Key        Key
}

var (
	errMalformed  = errors.New("is not the address of a resource or a module")
	errDataSource = errors.New("is a data source, which has no state to move")
)

// Parse reads an address. The error's text, such as "is a data source", is meant to
// follow the name of what was read.
func Parse(text string) (Address, error) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, errMalformed
	}
	return FromTraversal(traversal)
}

// FromTraversal is Parse for an address that HCL has already read.
func FromTraversal(rest hcl.Traversal) (Address, error) {
	var a Address
	for len(rest) > 0 {
		if len(rest) < 2 || len(a) > 0 && !a.IsModule() {
			return nil, errMalformed
		}
		step := Step{Type: nameOf(rest[0]), Name: nameOf(rest[1])}
		if step.Type == "data" {
			return nil, errDataSource
		}
		if slices.Contains([]string{"", "var", "local", "each", "count"}, step.Type) || step.Name == "" {
			return nil, errMalformed
		}
		if rest = rest[2:]; len(rest) > 0 {
			if index, ok := rest[0].(hcl.TraverseIndex); ok {
				if step.Key, ok = keyOf(index.Key); !ok {
					return nil, errMalformed
				}
				rest = rest[1:]
			}
		}
		a = append(a, step)
	}
	return a, nil
}

func nameOf(traverser hcl.Traverser) string {
	switch t := traverser.(type) {
	case hcl.TraverseRoot:
		return t.Name
	case hcl.TraverseAttr:
		return t.Name
	default:
		return ""
	}
}

func keyOf(v cty.Value) (Key, bool) {
	if v.Type() == cty.String {
		return Name(v.AsString()), true
	}
	var index int
	err := gocty.FromCtyValue(v, &index)
	return Index(index), err == nil
}

// Last is the step that the address ends in.
func (a Address) Last() Step { return a[len(a)-1] }

// IsModule reports whether the address ends in a module call.
func (a Address) IsModule() bool { return a.Last().Type == Module }

// Child returns the address of something inside the module a.
func (a Address) Child(step Step) Address { return append(slices.Clip(a), step) }

// WithKey returns the address of another instance of the same thing.
func (a Address) WithKey(key Key) Address {
	other := slices.Clone(a)
	other[len(other)-1].Key = key
	return other
}

// Module returns the module instance that holds what the address names.
func (a Address) Module() Address { return a[:len(a)-1] }

// Block returns the address without its last key.
func (a Address) Block() Address { return a.WithKey(Key{}) }

// Contains reports whether other is a, or lies inside it. A step with no key
// stands for all of its instances.
func (a Address) Contains(other Address) bool {
	return len(a) <= len(other) && slices.EqualFunc(a, other[:len(a)], func(outer, inner Step) bool {
		return outer.Type == inner.Type && outer.Name == inner.Name && (outer.Key.IsNone() || outer.Key == inner.Key)
	})
}

// InConfiguration drops every key, which leaves the address of the block.
func (a Address) InConfiguration() Address {
	block := slices.Clone(a)
	for i := range block {
		block[i].Key = Key{}
	}
	return block
}

// String writes the address as HCL reads it, with control characters escaped.
func (a Address) String() string {
	steps := make([]string, len(a))
	for i, step := range a {
		steps[i] = message.Visible(step.Type+"."+step.Name) + step.Key.String()
	}
	return strings.Join(steps, ".")
}

// MarshalText makes an address a string in JSON.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }
