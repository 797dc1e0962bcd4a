// Package facts says what a module's source means: what each reference is to, the shape
// of a value, which blocks form a family, and what they do with their index.
//
// lint and rewrite both read these facts, so that they agree. Nothing here does I/O, and
// nothing that it returns may be changed.
package facts
