package migrate

import (
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// A Report has an Outcome for each collection whose instances come, go or
// shift. Its text is safe to print: secrets are masked, and control characters
// escaped.
type Report []Outcome

// An Outcome is what becomes of the instances of one resource or module call.
type Outcome struct {
	Address address.Address `json:"address"`
	Moves   []Move          `json:"moves,omitempty"`
	// Probable moves have only equal attributes for evidence.
	Probable   []Move            `json:"probable,omitempty"`
	Shifts     []Shift           `json:"shifts,omitempty"`
	Gone       []Fate            `json:"gone,omitempty"`
	Unresolved []Fate            `json:"unresolved,omitempty"`
	Created    []address.Address `json:"created,omitempty"`
	// Remedies are the ways to settle what is probable, shifted or unresolved.
	Remedies []Remedy `json:"remedies,omitempty"`
}

// A Move is an old instance that is a new one.
type Move struct {
	address.Move
	Evidence Evidence `json:"evidence"`
}

// Evidence is why two instances are held to be the same thing.
type Evidence struct {
	Kind   EvidenceKind `json:"kind"`
	Detail string       `json:"detail"`
}

// EvidenceKind names a kind of evidence for scripts.
type EvidenceKind string

// The kinds of evidence.
const (
	ByKey        EvidenceKind = "key"
	BySibling    EvidenceKind = "sibling"
	ByFlag       EvidenceKind = "old-keys"
	ByAttributes EvidenceKind = "attributes"
)

// A Shift is an identity that passes to another key, where no moved block can
// follow it.
type Shift struct {
	From address.Address `json:"from"`
	To   address.Address `json:"to"`
	// Identity and Replaces are quoted values that name who shifts, and who had
	// the destination. Either may be empty.
	Identity string `json:"identity,omitempty"`
	Replaces string `json:"replaces,omitempty"`
	// InPlace is set when the object at the destination is kept, and so quietly
	// passes to the new identity.
	InPlace  bool     `json:"in_place"`
	Evidence Evidence `json:"evidence"`
}

// A Fate is an old instance with no move, and why.
type Fate struct {
	Address address.Address `json:"address"`
	Reason  string          `json:"reason"`
	// Suspect is set when something suggests that it should be a move.
	Suspect bool `json:"-"`
}

// A Remedy is advice, and the flag that carries it out, if one does.
type Remedy struct {
	Advice string `json:"advice"`
	Flag   string `json:"flag,omitempty"`
}

// Settled reports whether nothing is left for a person to decide.
func (o Outcome) Settled() bool { return len(o.Probable)+len(o.Shifts)+len(o.Unresolved) == 0 }

func (o Outcome) isNews() bool { return len(o.Moves)+len(o.Gone)+len(o.Created) > 0 || !o.Settled() }

// Findings keeps what would be an accident if the plan were applied as it is.
func (r Report) Findings() Report {
	var findings Report
	for _, o := range r {
		o.Unresolved = filter(o.Unresolved, func(f Fate) bool { return f.Suspect })
		if len(o.Moves) > 0 || !o.Settled() {
			findings = append(findings, o)
		}
	}
	return findings
}

func (a *analysis) report() Report {
	written := newWrittenMoves(a.options.Existing)
	var report Report
	for _, c := range a.collections {
		if o := c.outcome(written); o.isNews() {
			report = append(report, o)
		}
	}
	return report
}

func (c *collection) outcome(written writtenMoves) Outcome {
	c.markLeftovers()
	o := Outcome{Address: c.address}
	shifted, blocked := slices.ContainsFunc(c.olds, (*instance).shifts), 0
	for _, old := range c.olds {
		switch {
		case old.shifts():
			o.Shifts = append(o.Shifts, c.shiftOf(old))
		case old.twin != nil:
		case old.partner != nil:
			move := address.Move{From: old.address(), To: old.partner.address()}
			if rival, ok := written.rival(move); ok {
				reason := fmt.Sprintf("it is %s, but a block already moves %s to %s", move.To, rival.From, rival.To)
				o.Unresolved, blocked = append(o.Unresolved, Fate{move.From, reason, true}), blocked+1
			} else {
				o.Moves = append(o.Moves, Move{move, old.evidence})
			}
		case old.probable != nil && old.probable.open():
			o.Probable = append(o.Probable, Move{address.Move{From: old.address(), To: old.probable.address()}, old.evidence})
		case old.gone != "" && shifted:
			// After a shift, the key that goes need not hold the item that went.
		case old.gone != "":
			o.Gone = append(o.Gone, Fate{Address: old.address(), Reason: old.gone})
		case old.doubt != "":
			o.Unresolved = append(o.Unresolved, Fate{old.address(), old.doubt, true})
		default:
			o.Unresolved = append(o.Unresolved, Fate{old.address(), "nothing shows whether it is one of the new instances", false})
		}
	}
	// While anything is in question, a newcomer may not be new.
	if len(c.olds) > 0 && o.Settled() {
		for _, in := range filter(c.news, (*instance).open) {
			o.Created = append(o.Created, in.address())
		}
	}
	o.Remedies = c.remedies(o, blocked)
	return o
}

func (c *collection) remedies(o Outcome, blocked int) []Remedy {
	var remedies []Remedy
	switch {
	case len(o.Shifts) == 0:
	case areNumbered(c.news):
		remedies = append(remedies, Remedy{Advice: "No moved block can shift a key that stays. Do not apply: switch to for_each with real keys, as from keyed_set, and run migrate."})
	default:
		remedies = append(remedies, Remedy{Advice: "No moved block can shift a key that stays. Correct any moved block that put it there, or go through temporary keys, in two applies."})
	}
	if len(o.Probable) > 0 {
		remedies = append(remedies, Remedy{"If the probable moves are right, run migrate with", "--trust-attributes"})
	}
	if blocked > 0 {
		remedies = append(remedies, Remedy{Advice: "Correct the existing moved blocks. If they are for a workspace whose list differs, one file cannot serve both."})
	}
	if len(o.Unresolved) > blocked && c.resembles != nil {
		remedies = append(remedies, Remedy{Advice: fmt.Sprintf("If it was renamed, add a moved block from %s to %s, and run migrate again.", c.address, c.resembles.address)})
	}
	if len(o.Unresolved) > blocked || len(o.Probable) > 0 {
		remedies = append(remedies, Remedy{"To say which new key each old instance has, run migrate with", c.oldKeysFlag()})
	}
	return remedies
}
