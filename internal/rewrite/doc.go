// Package rewrite turns blocks whose instances are identified by position into
// blocks with keys that last. It reads facts and decisions, and returns new file
// contents; it does no I/O.
//
// The rewrite preserves meaning by construction. Each family of blocks gets a list
// of keys, one for each item and in the items' order, and a way back from a key to
// the item's position now. Then:
//
//   - count becomes for_each over the keys (repetition.go);
//   - count.index becomes the item's position, or a number that stays with the item
//     where it labels one (index.go);
//   - each reference to a converted block becomes the same instances in the same
//     order (references.go).
//
// The keys are numbers from a keyed_count, whose items are worked out in items.go,
// or else names, which the caller chooses. A family with anything that this cannot
// express is left whole, with the reason (obstacles.go).
//
// A family that has lasting keys already gets others by new definitions of those two
// things (rekey.go).
//
// Edits are byte ranges, so what is not rewritten keeps its bytes.
package rewrite
