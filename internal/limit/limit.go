// Package limit states the sizes past which input is refused.
package limit

const (
	// Items bounds the items or rows of one call, and the keys of one resource.
	Items = 100_000
	// KeyBytes bounds the length of a key in UTF-8.
	KeyBytes = 1024
	// Depth bounds how deeply an item nests, and the levels of one expand.
	Depth = 64
	// PlanBytes bounds the size of a plan as JSON.
	PlanBytes = 1 << 30
)
