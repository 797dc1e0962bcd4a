// Package match decides what becomes of each instance in a plan: whether it
// stays, moves to another address, shifts to a key that belongs to something
// else, or is gone. It does no I/O, and serves check, migrate and fix.
//
// A wrong move is far worse than none, and "gone" destroys an object. So both
// need evidence, and an instance with none is unresolved.
//
// # Collections
//
// The instances of one block, in one instance of its module, are a collection.
// It has old instances, from the state, and new ones, from the configuration. An
// instance is described by its features: the known values of the attributes that
// the configuration sets. A module instance has those of everything inside it.
//
// # Evidence
//
// A source of evidence is a function that looks at a collection and returns
// claims: this old instance is that new one, may be that one, is gone, or is in
// doubt. A veto is a function that looks at a claim and returns a reason against
// it. Neither changes anything. The sources are in the files named
// *_evidence.go, old_keys.go and renamed_blocks.go; the vetoes are in vetoes.go.
//
// Some evidence misleads. With the new keys 1, 2, 4 and 5, the old label node-4
// was the fourth item and the new one is the third, so a label needs another
// value or the numbering to agree. A match is dropped if the two instances have
// different names, or if a third has the name or all the values of either. A
// move to another block needs an equal attribute that holds the key.
//
// # Shifts
//
// A plan does not say which attribute is an object's identity, so
// shift_evidence.go weighs the values that pass between instances against those
// that stay. A name counts for more than other text, and text for more than a
// size. A number that only one instance has, such as a port, counts as text. A
// value that forces replacement outweighs a label. A zone, or a value that is
// computed from the index or comes from a parallel list, is expected to stay and
// is not counted.
//
// # The resolver
//
// precedence.go lists the sources, strongest first, each with the vetoes that
// apply to it. resolver.go asks them in that order, and is the only code that
// records a decision. It passes over a claim on an instance that is already
// settled. Two claims on one instance cancel out, and those, like a vetoed claim,
// leave a doubt. A later source may still match an instance that is in doubt,
// but may not call it gone.
//
// The resolver works in three stages:
//
//  1. Inside each module instance, starting at the root. What one collection
//     shows is passed on to those that share its keys or hold its IDs. Then the
//     same is done inside each module instance that was matched.
//  2. Between blocks, for the instances that are left.
//  3. What is still left is gone, if something shows that.
//
// An old instance that nothing was claimed about stays, if its address does.
//
// # Verdicts
//
// verdict.go turns the decisions about an old instance into one verdict, and
// report.go words it. Some damage needs no change of address: replaced.go,
// hazards.go, protected.go and lost_memory.go look for that once the matches are known.
package match
