// Package differential tests the promise that converted code is never worse than count.
//
// It generates a module, converts it, and takes the original and the converted code through
// the same edits. The generator knows which item is which, and shares no code with the
// analysis. The package has only tests.
package differential
