package match

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// A Report has an Outcome for each collection whose instances come, go, shift or
// are damaged. Its text is safe to print: secrets are masked, and control
// characters escaped.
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
	// Replaced instances move, but are replaced all the same.
	Replaced []Replacement `json:"replaced,omitempty"`
	// Renumbered instances keep their keys, but take a value that another had.
	Renumbered []Fate `json:"renumbered,omitempty"`
	// Protected instances are destroyed or replaced in spite of a guard.
	Protected []Fate `json:"protected,omitempty"`
	// LostMemory lists this provider's resources that have lost their state, and so give
	// other results.
	LostMemory []Fate `json:"lost_memory,omitempty"`
	// Hazards are harm to objects that keep their addresses.
	Hazards []Hazard `json:"hazards,omitempty"`
	// Notes are worth a look, but are no findings.
	Notes []Note `json:"-"`
	// Remedies are the ways to settle all of that.
	Remedies []Remedy `json:"remedies,omitempty"`
	// Reindexing is set if there are shifts.
	Reindexing Reindexing `json:"-"`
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
	ByRename     EvidenceKind = "rename"
	ByAttributes EvidenceKind = "attributes"
	ByReference  EvidenceKind = "reference"
	ByID         EvidenceKind = "id"
	ByProvider   EvidenceKind = "provider"
)

// A Shift is an item that passes to another key in a way that no moved block can
// express.
type Shift struct {
	From address.Address `json:"from"`
	To   address.Address `json:"to"`
	// Identity is a quoted value that names the item that shifts, and Replaces names the
	// item that had the destination. Either may be empty.
	Identity string `json:"identity,omitempty"`
	Replaces string `json:"replaces,omitempty"`
	// InPlace is set when the object at the destination is updated, not replaced, and so
	// silently becomes another item's.
	InPlace  bool     `json:"in_place"`
	Evidence Evidence `json:"evidence"`
}

// A Replacement is a move that does not save its object.
type Replacement struct {
	address.Move
	// Attributes are those that force it.
	Attributes []string `json:"attributes"`
	Reason     string   `json:"reason"`
}

// A Fate is something that happens to an instance, and why.
type Fate struct {
	Address address.Address `json:"address"`
	Reason  string          `json:"reason"`
	// Forgotten marks a gone instance that the plan drops without destroying it.
	Forgotten bool `json:"forgotten,omitempty"`
}

// A Hazard is a finding on an object whose address stays.
type Hazard struct {
	Kind    HazardKind      `json:"kind"`
	Address address.Address `json:"address"`
	Reason  string          `json:"reason"`
}

// HazardKind names a kind of hazard for scripts.
type HazardKind string

// The kinds of hazard.
const (
	Leftover    HazardKind = "leftover"
	Deferred    HazardKind = "deferred"
	NestedShift HazardKind = "nested"
)

// A Note is something about an instance, and the flag that acts on it, if one does.
type Note struct {
	Address address.Address `json:"address"`
	Text    string          `json:"text"`
	Flag    string          `json:"flag,omitempty"`
}

// Notes returns those of every outcome.
func (r Report) Notes() []Note {
	notes := []Note{}
	for _, o := range r {
		notes = append(notes, o.Notes...)
	}
	return notes
}

// A Remedy is advice, and the flag or block that carries it out, if one does.
type Remedy struct {
	Advice string `json:"advice"`
	Flag   string `json:"flag,omitempty"`
	Block  string `json:"block,omitempty"`
}

// Damage counts the findings that no further move would settle.
func (o Outcome) Damage() int {
	return len(o.Replaced) + len(o.Renumbered) + len(o.Protected) + len(o.LostMemory) + len(o.Hazards)
}

// Unsettled counts what is left for a person to decide, once the moves are written.
func (o Outcome) Unsettled() int {
	return len(o.Probable) + len(o.Shifts) + len(o.Unresolved) + o.Damage()
}

// IsEmpty reports whether there is nothing to say of the collection.
func (o Outcome) IsEmpty() bool { return len(o.Moves)+len(o.Gone)+len(o.Created)+o.Unsettled() == 0 }

// Settled reports whether the plan is safe once the moves are written.
func (r Report) Settled() bool { return every(r, func(o Outcome) bool { return o.Unsettled() == 0 }) }

// Findings keeps what would be an accident if the plan were applied as it is.
func (r Report) Findings() Report {
	return filter(r, func(o Outcome) bool { return len(o.Moves)+o.Unsettled() > 0 })
}

// Accept drops the findings on the allowed instances, resources and modules, and
// counts them. A move is a finding only where it will not be written.
func (r Report) Accept(allowed []address.Address, movesToo bool) (rest Report, accepted int) {
	allows := func(ends ...address.Address) bool {
		found := slices.ContainsFunc(allowed, func(a address.Address) bool { return slices.ContainsFunc(ends, a.Contains) })
		if found {
			accepted++
		}
		return found
	}
	keepMove := func(m Move) bool { return !allows(m.From, m.To) }
	for _, o := range r {
		if movesToo {
			o.Moves = filter(o.Moves, keepMove)
		}
		o.Probable = filter(o.Probable, keepMove)
		o.Shifts = filter(o.Shifts, func(s Shift) bool { return !allows(s.From, s.To) })
		o.Replaced = filter(o.Replaced, func(r Replacement) bool { return !allows(r.From, r.To) })
		o.Hazards = filter(o.Hazards, func(h Hazard) bool { return !allows(h.Address) })
		for _, fates := range []*[]Fate{&o.Unresolved, &o.Renumbered, &o.Protected, &o.LostMemory} {
			*fates = filter(*fates, func(f Fate) bool { return !allows(f.Address) })
		}
		if o.Unsettled() == 0 {
			o.Remedies = nil
		}
		if !o.IsEmpty() {
			rest = append(rest, o)
		}
	}
	return rest, accepted
}
