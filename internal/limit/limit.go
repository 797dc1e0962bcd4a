// Package limit states the sizes past which input is refused.
package limit

import "github.com/zclconf/go-cty/cty"

const (
	// Items bounds the items or rows of one call, and the keys of one resource.
	Items = 100_000
	// KeyBytes bounds the length of a key in UTF-8.
	KeyBytes = 1024
	// Depth bounds how deeply an item nests, and the levels of one expand.
	Depth = 64
	// ExpandedValues bounds the values in all the rows of one expand.
	ExpandedValues = 10_000_000
	// PlanBytes bounds the size of a plan as JSON.
	PlanBytes = 1 << 30
)

// IsTooLongNumber reports whether a known value is a number with more digits
// than a key can hold. It judges by the exponent, because writing out the
// digits of 1e1000000 takes seconds.
func IsTooLongNumber(v cty.Value) bool {
	if v.Type() != cty.Number {
		return false
	}
	const mostBits = KeyBytes * 10 / 3 // A decimal digit is under 10/3 bits.
	exponent := v.AsBigFloat().MantExp(nil)
	return exponent > mostBits || exponent < -mostBits
}
