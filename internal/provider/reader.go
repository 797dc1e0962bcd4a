package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/keyedtf/terraform-provider-keyed/internal/ledger"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A reader turns a resource's attributes into Go values for the ledger. It
// records each null or unknown that cannot be planned with, by position.
type reader struct {
	object   cty.Value
	problems message.Problems
}

func newReader(raw tftypes.Value) (*reader, error) {
	object, err := fromFramework(raw)
	return &reader{object: object}, err
}

func (r *reader) get(name string) cty.Value {
	if r.object.IsNull() {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return r.object.GetAttr(name)
}

// present reports whether v is known and not null, and records a problem if it is not.
func (r *reader) present(v cty.Value, place func() string) bool {
	switch {
	case !v.IsKnown():
		r.problems.Add(place()+" is not known until apply.",
			"Build it from values in the configuration, or apply what it depends on first, with -target.")
	case v.IsNull():
		r.problems.Add(place()+" is null.", "Give it a value, or remove it.")
	default:
		return true
	}
	return false
}

// attribute returns an attribute, and whether it is set and known.
func (r *reader) attribute(name string) (cty.Value, bool) {
	v := r.get(name)
	return v, !v.IsNull() && r.present(v, func() string { return name })
}

// A conversion reads one value at a place.
type conversion[T any] func(r *reader, v cty.Value, place func() string) T

func asText(r *reader, v cty.Value, place func() string) string {
	if !r.present(v, place) {
		return ""
	}
	return v.AsString()
}

func asMaybe(r *reader, v cty.Value, place func() string) ledger.Maybe {
	if !v.IsKnown() {
		return ledger.Maybe{}
	}
	return ledger.Known(asText(r, v, place))
}

func asInteger(r *reader, v cty.Value, place func() string) (n int64) {
	if r.present(v, place) && gocty.FromCtyValue(v, &n) != nil {
		r.problems.Add(place()+" is not a whole number that fits in 64 bits.",
			"Correct it. floor() rounds the result of a division down.")
	}
	return n
}

func maybeValue(m ledger.Maybe) cty.Value {
	if !m.Known {
		return cty.UnknownVal(cty.String)
	}
	return cty.StringVal(m.Text)
}

func readList[T any](r *reader, name string, as conversion[T]) []T {
	list, ok := r.attribute(name)
	if !ok {
		return nil
	}
	elements := make([]T, list.LengthInt())
	for i, v := range list.AsValueSlice() {
		elements[i] = as(r, v, func() string { return fmt.Sprintf("%s[%d]", name, i) })
	}
	return elements
}

func readMap[T any](r *reader, name string, as conversion[T]) map[string]T {
	m, ok := r.attribute(name)
	if !ok {
		return nil
	}
	entries := make(map[string]T, m.LengthInt())
	for key, v := range m.Elements() {
		entries[key.AsString()] = as(r, v, func() string { return name + "[" + message.Quote(key.AsString()) + "]" })
	}
	return entries
}

func (r *reader) integer(name string, otherwise int64) int64 {
	v, ok := r.attribute(name)
	if !ok {
		return otherwise
	}
	return asInteger(r, v, func() string { return name })
}

func (r *reader) flag(name string) bool {
	v, ok := r.attribute(name)
	return ok && v.True()
}

// err reports what could not be read from the state, or else from the plan.
func (c change) err() error {
	if err := c.prior.problems.Err(); err != nil {
		return corrupt(err)
	}
	return c.wanted.problems.Err()
}

func (c change) renames() ledger.Renames {
	return ledger.Renames{Now: readMap(c.wanted, "renamed", asText), Applied: readMap(c.prior, "renamed", asText)}
}
