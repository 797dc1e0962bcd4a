package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

// A page is text for a person, about a report.
type page struct {
	strings.Builder
	palette
}

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// entry writes one line about an instance, under a word that classes it.
func (p *page) entry(paint func(string) string, class, format string, args ...any) {
	p.line("  %s %s", paint(fmt.Sprintf("%-10s", class)), fmt.Sprintf(format, args...))
}

// short writes an instance of the collection without the address above it.
func short(collection, instance address.Address) string {
	if !slices.Equal(instance.WithKey(address.Key{}), collection) {
		return instance.String()
	}
	return message.Visible(instance.Last().Name) + instance.Last().Key.String()
}

func renderCheck(findings migrate.Report, colours palette) string {
	p := &page{palette: colours}
	if len(findings) == 0 {
		p.line("%s", p.good("No identity shifts, and no destroy should be a move."))
		return p.String()
	}
	for _, o := range findings {
		p.line("%s", p.bold(o.Address.String()))
		for _, m := range o.Moves {
			p.entry(p.bad, "not moved", "%s is destroyed, and created again as %s: %s.", short(o.Address, m.From), short(o.Address, m.To), m.Evidence.Detail)
		}
		if len(o.Moves) > 0 {
			o.Remedies = slices.Concat([]migrate.Remedy{{Advice: "Run migrate to write the moved blocks."}}, o.Remedies)
		}
		p.unsettled(o)
	}
	p.line("%s", p.bad(fmt.Sprintf("Findings in %s. Do not apply this plan as it is.", message.Count(len(findings), "collection"))))
	return p.String()
}

func renderMigrate(result migrateResult, colours palette) string {
	p := &page{palette: colours}
	var moves, gone, open int
	for _, o := range result.Collections {
		p.line("%s", p.bold(o.Address.String()))
		for _, m := range o.Moves {
			p.entry(p.good, "move", "%s to %s: %s.", short(o.Address, m.From), short(o.Address, m.To), m.Evidence.Detail)
		}
		for _, g := range o.Gone {
			p.entry(p.bad, fateOfGone(result), "%s: %s.", short(o.Address, g.Address), g.Reason)
		}
		for _, created := range o.Created {
			p.entry(p.good, "create", "%s", short(o.Address, created))
		}
		p.unsettled(o)
		moves, gone, open = moves+len(o.Moves), gone+len(o.Gone), open+len(o.Probable)+len(o.Shifts)+len(o.Unresolved)
	}
	if result.Blocks != "" && !result.Written {
		p.line("%s", result.Blocks)
	}
	p.line("%s to move, %s to %s, %s unresolved.", message.Number(moves), message.Number(gone), fateOfGone(result), message.Number(open))
	switch {
	case result.Blocks == "":
		p.line("Nothing to add to %s.", result.File)
	case !result.Written:
		p.line("This was a dry run: %s is unchanged.", result.File)
	case result.Proven:
		p.line("Wrote %s, and proved the moves with another plan.", result.File)
	default:
		p.line("Wrote %s. The moves are not proven: plan again, and read the plan.", result.File)
	}
	if open > 0 {
		p.line("%s", p.bad("Do not apply yet: what is unresolved would be destroyed or renamed."))
	}
	return p.String()
}

func fateOfGone(result migrateResult) string {
	if result.Forget {
		return "forget"
	}
	return "destroy"
}

// unsettled writes what a person has to decide, and ends the collection.
func (p *page) unsettled(o migrate.Outcome) {
	for _, s := range o.Shifts {
		p.entry(p.bad, "shift", "%s", shiftSentence(o.Address, s))
	}
	for _, m := range o.Probable {
		p.entry(p.unsure, "probable", "%s to %s: %s.", short(o.Address, m.From), short(o.Address, m.To), m.Evidence.Detail)
	}
	for _, u := range o.Unresolved {
		p.entry(p.unsure, "unresolved", "%s: %s.", short(o.Address, u.Address), u.Reason)
	}
	for _, remedy := range o.Remedies {
		p.line("  %s", remedy.Advice)
		if remedy.Flag != "" {
			p.line("    %s", remedy.Flag)
		}
	}
	p.line("")
}

func shiftSentence(collection address.Address, s migrate.Shift) string {
	if s.Evidence.Kind == migrate.BySibling && s.Identity != "" {
		s.Identity = "What belongs to " + s.Identity
		if s.Replaces != "" {
			s.Replaces = "what belongs to " + s.Replaces
		}
	}
	sentence := fmt.Sprintf("%s moves from %s to %s", cmp.Or(s.Identity, "An item"), short(collection, s.From), short(collection, s.To))
	if s.Replaces != "" {
		sentence += ", replacing " + s.Replaces
	}
	if s.InPlace {
		return sentence + ". The object there is kept, and changes hands."
	}
	return sentence + "."
}
