package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

// A page is text for a person, about a report.
type page struct {
	strings.Builder
	palette
}

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// entry writes one line about an instance, after a label such as "shift".
func (p *page) entry(paint func(string) string, class, format string, args ...any) {
	p.line("  %s %s", paint(fmt.Sprintf("%-10s", class)), fmt.Sprintf(format, args...))
}

// short writes an instance of the collection without the address above it.
func short(collection, instance address.Address) string {
	if !slices.Equal(instance.Block(), collection) {
		return instance.String()
	}
	return message.Visible(instance.Last().Name) + instance.Last().Key.String()
}

const nothingFound = "No object that is still wanted is lost because of its address."

func (p *page) check(result migrate.CheckResult) {
	p.findings(result.Collections)
	p.breaches(result.Breaches)
	p.notes(result.Notes)
	p.checkCaveats(result)
	if result.Clean {
		p.line("%s", p.good(nothingFound))
		return
	}
	p.line("%s", p.bad("Do not apply this plan as it is."))
	p.line("To accept a finding that you know to be harmless, add --allow ADDRESS.")
}

func (p *page) findings(report match.Report) {
	for _, o := range report {
		p.line("%s", p.bold(o.Address.String()))
		for _, m := range o.Moves {
			p.entry(p.bad, "not moved", "%s is destroyed, and created again as %s: %s.",
				short(o.Address, m.From), short(o.Address, m.To), m.Evidence.Detail)
		}
		if len(o.Moves) > 0 {
			o.Remedies = slices.Concat([]match.Remedy{{Advice: "Run migrate to write the moved blocks."}}, o.Remedies)
		}
		p.unsettled(o)
	}
}

// notes gives the flag once, however many blocks it fits.
func (p *page) notes(notes []match.Note) {
	for _, alike := range groupBy(notes, func(n match.Note) string { return cmp.Or(n.Flag, n.Address.String()+n.Text) }) {
		if note := alike[0]; note.Flag == "" {
			p.line("%s %s: %s.\n", p.unsure("Note:"), note.Address, note.Text)
		} else {
			p.line("%s %s: %s\n    %s\n", p.unsure("Note:"), note.Address, note.Text, note.Flag)
		}
	}
}

func (p *page) breaches(breaches []migrate.Breach) {
	for _, b := range breaches {
		p.line("%s: the plan destroys or replaces %s.",
			p.bold(b.Flag), message.Count(len(b.Destroyed)+len(b.Replaced), "object"))
		for _, at := range b.Destroyed {
			p.entry(p.bad, "destroy", "%s", at)
		}
		for _, at := range b.Replaced {
			p.entry(p.bad, "replace", "%s", at)
		}
		p.line("")
	}
}

func (p *page) checkCaveats(result migrate.CheckResult) {
	p.caveats(result.Verdict)
	for _, pattern := range result.UnusedPatterns {
		p.line("%s", p.unsure("--protect "+pattern+" matches no object in this plan."))
	}
}

func (p *page) commands(result migrate.CommandsResult) {
	p.findings(result.Collections)
	p.caveats(result.Verdict)
	if result.Commands == 0 {
		p.line("No object needs moving, so there is no script.")
	} else {
		p.line("The script has %s. Nothing was run: read it, run it, and then run check.",
			message.Count(result.Commands, "state mv command"))
	}
	if !result.Clean {
		p.line("%s", p.bad("It does not cover the findings above. Do not apply until you have settled them."))
	}
}

// caveats says what a verdict does not cover.
func (p *page) caveats(verdict migrate.Verdict) {
	if verdict.Partial {
		p.line("%s", p.unsure("This plan is partial, as with -target. What it leaves out was not checked."))
	}
	if verdict.Allowed > 0 {
		p.line("%s accepted by --allow.", message.Count(verdict.Allowed, "finding"))
	}
}

func (p *page) migration(result migrate.Result) {
	fates := map[string]int{}
	var moves, probable, unresolved, damage int
	for _, o := range result.Collections {
		p.line("%s", p.bold(o.Address.String()))
		for _, m := range o.Moves {
			p.entry(p.good, "move", "%s to %s: %s.", short(o.Address, m.From), short(o.Address, m.To), m.Evidence.Detail)
		}
		for _, g := range o.Gone {
			fate := "destroy"
			if result.Forget || g.Forgotten {
				fate = "forget"
			}
			fates[fate]++
			p.entry(p.bad, fate, "%s: %s.", short(o.Address, g.Address), g.Reason)
		}
		for _, created := range o.Created {
			p.entry(p.good, "create", "%s", short(o.Address, created))
		}
		p.unsettled(o)
		moves += len(o.Moves)
		probable += len(o.Probable)
		unresolved += len(o.Shifts) + len(o.Unresolved)
		damage += o.Damage()
	}
	if result.Blocks != "" && !result.Written {
		p.line("%s", result.Blocks)
	}
	var counts []string
	count := func(n int, what string, always bool) {
		if n > 0 || always {
			counts = append(counts, message.Number(n)+" "+what)
		}
	}
	count(moves, "to move", true)
	count(fates["destroy"], "to destroy", !result.Forget)
	count(fates["forget"], "to forget", result.Forget)
	count(probable, "probable", false)
	count(unresolved, "unresolved", true)
	count(damage, message.Plural(damage, "other finding", "other findings"), false)
	p.line("%s.", strings.Join(counts, ", "))
	p.line("%s", whatWasWritten(result))
	p.renamedCall(result)
	if !result.Replanned && moves > 0 && probable+unresolved > 0 {
		p.line("A real run may find more moves: it plans again with these in place, when more values are known.")
	}
	p.caveats(result.Verdict)
	if !result.Collections.Settled() {
		p.line("%s", p.bad("Do not apply yet: objects that are still wanted would be destroyed, replaced or renamed."))
	}
}

func (p *page) renamedCall(result migrate.Result) {
	call, files := result.RenamedCall, message.List(result.Edited)
	if call == nil {
		return
	}
	switch {
	case files != "" && result.Written:
		p.line("Renamed module.%s to module.%s in %s. Everybody must run init again.", call.From, call.To, files)
	case files != "":
		p.line("A real run also renames module.%s to module.%s in %s.", call.From, call.To, files)
	}
	p.line("Each other object of the call has a block that only renames it. The blocks fit this state alone: " +
		"in any other workspace, they would be wrong.")
}

func whatWasWritten(result migrate.Result) string {
	switch {
	case result.Blocks == "":
		return fmt.Sprintf("Nothing to add to %s.", result.File)
	case !result.Written:
		return fmt.Sprintf("This was a dry run: %s is unchanged. Only a real run shows whether the moved objects are kept.",
			result.File)
	case result.Unread:
		return fmt.Sprintf("Wrote %s, which the CLI does not read. "+
			"Do not apply until the blocks are in a .tf file of the root module.", result.File)
	case result.Proven:
		return fmt.Sprintf("Wrote %s, and proved the moves with another plan.", result.File)
	case result.Replanned:
		return fmt.Sprintf("Wrote %s. The CLI makes the moves, but some objects would still be lost.", result.File)
	default:
		return fmt.Sprintf("Wrote %s. The moves are not proven: plan again, and run check on that plan.", result.File)
	}
}

// unsettled writes what a person has to decide, and ends the collection.
func (p *page) unsettled(o match.Outcome) {
	for _, s := range o.Shifts {
		p.entry(p.bad, "shift", "%s", shiftSentence(o.Address, s))
	}
	for _, r := range o.Replaced {
		p.entry(p.bad, "replaced", "%s is moved, but replaced: %s.", short(o.Address, r.To), r.Reason)
	}
	p.fates(p.bad, "renumbered", o.Address, o.Renumbered)
	p.fates(p.bad, "protected", o.Address, o.Protected)
	p.fates(p.bad, "no memory", o.Address, o.LostMemory)
	for _, h := range o.Hazards {
		p.entry(p.bad, string(h.Kind), "%s: %s.", short(o.Address, h.Address), h.Reason)
	}
	for _, m := range o.Probable {
		p.entry(p.unsure, "probable", "%s to %s: %s.", short(o.Address, m.From), short(o.Address, m.To), m.Evidence.Detail)
	}
	p.fates(p.unsure, "unresolved", o.Address, o.Unresolved)
	for _, remedy := range o.Remedies {
		p.line("  %s", remedy.Advice)
		for text := range strings.Lines(remedy.Flag + remedy.Block) {
			p.line("    %s", strings.TrimSuffix(text, "\n"))
		}
	}
	p.line("")
}

func (p *page) fates(paint func(string) string, class string, collection address.Address, fates []match.Fate) {
	for _, f := range fates {
		p.entry(paint, class, "%s: %s.", short(collection, f.Address), f.Reason)
	}
}

func shiftSentence(collection address.Address, s match.Shift) string {
	if (s.Evidence.Kind == match.BySibling || s.Evidence.Kind == match.ByReference) && s.Identity != "" {
		s.Identity = "What belongs to " + s.Identity
		if s.Replaces != "" {
			s.Replaces = "what belongs to " + s.Replaces
		}
	}
	sentence := fmt.Sprintf("%s moves from %s to %s", cmp.Or(s.Identity, "An item"),
		short(collection, s.From), short(collection, s.To))
	if s.Replaces != "" {
		sentence += ", replacing " + s.Replaces
	}
	if s.InPlace {
		return sentence + ". The object there is kept, and passes to another item."
	}
	return sentence + "."
}
