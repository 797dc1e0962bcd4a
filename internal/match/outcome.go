package match

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

func (a *analysis) report() Report {
	written := newWrittenMoves(a.options.Existing)
	var report Report
	for _, c := range a.visited {
		if o := c.outcome(written); !o.IsEmpty() {
			report = append(report, o)
		}
	}
	return report
}

func (c *collection) outcome(written writtenMoves) Outcome {
	o := Outcome{Address: c.address}
	var blocked []Fate
	for _, old := range c.olds {
		switch old.verdict() {
		case stays:
		case shifts:
			o.Shifts = append(o.Shifts, c.shiftOf(old))
		case moves:
			move := moveOf(old.match)
			if rival, ok := written.rival(move.Move); ok {
				blocked = append(blocked, Fate{
					Address: move.From, Reason: fmt.Sprintf("it is %s, but a block already moves %s to %s",
						move.To, rival.From, rival.To),
				})
			} else {
				o.Moves = append(o.Moves, move)
			}
		case probablyMoves:
			o.Probable = append(o.Probable, moveOf(old.probable))
		case isDropped:
			o.Gone = append(o.Gone, Fate{old.address(), old.gone.evidence.Detail, !old.does(plan.Destroy)})
		case isUnresolved:
			o.Unresolved = append(o.Unresolved, Fate{Address: old.address(), Reason: whyUnresolved(old)})
		}
	}
	// After a shift, the key that is destroyed need not be the deleted item's.
	if len(o.Shifts) > 0 {
		o.Gone, o.Reindexing = nil, c.reindexing()
	}
	o.Remedies = c.remedies(o)
	if len(blocked) > 0 {
		o.Unresolved = append(o.Unresolved, blocked...)
		o.advise(
			"Correct the existing moved blocks. If they are for a workspace whose list differs, one file cannot serve both.")
	}
	// While anything is unsettled, an unmatched new instance may yet be an old one.
	if len(c.olds) > 0 && o.Unsettled() == 0 {
		for _, in := range c.unmatchedNew() {
			o.Created = append(o.Created, in.address())
		}
	}
	c.addReplaced(&o)
	c.addRenumbered(&o)
	c.addPassedOn(&o)
	c.addLeftovers(&o)
	c.addDeferred(&o)
	c.addRenameNote(&o)
	c.addProtected(&o)
	c.addLostMemory(&o)
	return o
}

func (o *Outcome) advise(advice string) { o.Remedies = append(o.Remedies, Remedy{Advice: advice}) }

func moveOf(c *claim) Move {
	return Move{address.Move{From: c.old.address(), To: c.new.address()}, c.evidence}
}

func whyUnresolved(old *instance) string {
	if doubt := old.doubt(); doubt != nil {
		return doubt.evidence.Detail
	}
	if _, positional := old.key.Position(); positional {
		return "its key is a position, and nothing shows which new instance it is"
	}
	return "nothing shows whether it is one of the new instances"
}

func (c *collection) remedies(o Outcome) []Remedy {
	var remedies []Remedy
	switch {
	case len(o.Shifts) == 0:
	case areNumbered(c.news, currentKey) && c.isInDownloadedModule():
		call := c.address[:1].Block()
		remedies = append(remedies, Remedy{
			Advice: "Its module is not yours to edit. " +
				"To rename the call, and move each object to its new index with moved blocks, run migrate with",
			Flag: "--rename-call " + message.ShellQuote(call.String()+"="+nextName(call[0].Name)),
		}, Remedy{Advice: "Or, for a script of state mv commands, with", Flag: "--commands"})
	case areNumbered(c.news, currentKey) && c.canFix():
		remedies = append(remedies,
			Remedy{Advice: "No moved block can shift a key that stays. Run fix, which gives the block lasting keys."})
	case areNumbered(c.news, currentKey):
		remedies = append(remedies, Remedy{Advice: "If the block has lasting keys, lint shows what still follows position. " +
			"If not, key it by hand and run migrate. Or, for a script that moves each object to its new index, run migrate with",
			Flag: "--commands"})
	default:
		remedies = append(remedies, Remedy{
			Advice: "No moved block can shift a key that stays. " +
				"Correct any moved block that put it there, or go through temporary keys, in two applies.",
		})
	}
	if len(o.Probable) > 0 {
		remedies = append(remedies,
			Remedy{Advice: "If the probable moves are right, run migrate with", Flag: "--trust-attributes"})
	}
	if len(o.Unresolved)+len(o.Probable) > 0 {
		advice := "To say what each old instance is now, fill in the blanks and run migrate with this."
		if candidates := c.candidates(); len(candidates) > 0 {
			advice += " The candidates are " + message.List(candidates) + "."
		}
		remedies = append(remedies, Remedy{Advice: advice, Flag: c.oldKeysFlag()})
	}
	return remedies
}

// nextName gives vpc_2 for vpc, and vpc_3 for vpc_2.
func nextName(name string) string {
	stem := strings.TrimRight(name, "0123456789")
	if number, err := strconv.Atoi(name[len(stem):]); err == nil && strings.HasSuffix(stem, "_") {
		return stem + strconv.Itoa(number+1)
	}
	return name + "_2"
}

// canFix goes by the plan alone if the source is not at hand: a module with a keyed_count
// has been through fix already.
func (c *collection) canFix() bool {
	if c.options.CanFix != nil {
		return c.options.CanFix(c.address)
	}
	return !c.news[0].key.IsName() || len(c.keyedResources) == 0
}

func (c *collection) isInDownloadedModule() bool {
	for module := c.address.Module().InConfiguration(); len(module) > 0; module = module.Module() {
		if c.plan.Blocks[module.String()].IsDownloaded {
			return true
		}
	}
	return false
}

// candidates returns the new keys that --old-keys could give the undecided instances.
func (c *collection) candidates() []string {
	var names []string
	seen := map[*instance]bool{}
	free := c.unmatchedNew()
	for _, old := range c.undecidedOld() {
		for _, about := range []*claim{old.probableMatch(), old.doubt()} {
			if about != nil && about.new != nil && about.new.collection != c && !seen[about.new] {
				for _, in := range c.ofOwnKind(about.new) {
					if !seen[in] {
						free, seen[in] = append(free, in), true
					}
				}
				seen[about.new] = true
			}
		}
	}
	for _, in := range free {
		names = append(names, jsonString(c.nameFor(in)))
	}
	return names
}

// ofOwnKind returns the unmatched instances beside a new one. For a module call, which can
// become only another call, it returns those of the new call that holds it.
func (c *collection) ofOwnKind(in *instance) []*instance {
	if !c.address.IsModule() || in.collection.address.IsModule() {
		return in.collection.unmatchedNew()
	}
	for module, contents := range c.contents {
		if slices.Contains(contents, in) {
			return module.collection.unmatchedNew()
		}
	}
	return nil
}

// writtenMoves finds existing moved blocks by either end.
type writtenMoves struct{ from, to map[string]address.Move }

func newWrittenMoves(moves []address.Move) writtenMoves {
	w := writtenMoves{from: map[string]address.Move{}, to: map[string]address.Move{}}
	for _, m := range moves {
		w.from[m.From.String()], w.to[m.To.String()] = m, m
	}
	return w
}

// rival returns an existing block that shares just one end with m. The CLI
// refuses such a pair as ambiguous.
func (w writtenMoves) rival(m address.Move) (address.Move, bool) {
	if other, ok := w.from[m.From.String()]; ok {
		return other, !slices.Equal(other.To, m.To)
	}
	other, ok := w.to[m.To.String()]
	return other, ok
}
