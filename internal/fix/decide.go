package fix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

const undoTheEdit = "Undo the edit, run fix and apply, then edit the list again"

// decide settles how each family is to be keyed. It does no I/O.
func (f Fix) decide(seen observation) choices {
	return seen.choices.revised(func(c choice) choice {
		if c.NamingCalls != nil {
			return c
		}
		c.Decision = c.With(seen.hintsFor(c.Decision))
		c.Longest, c.Existing = seen.deployed(c.Family).longest, seen.existing(c.Family)
		literal, isLiteral := f.literalNaming(c.Decision, seen.survey)
		switch {
		case c.IsFleet:
			c.To = decision.Fleet
			return c
		case isLiteral && !seen.isEdited(c):
			c.To, c.Naming = decision.Plain, literal
			return c
		case f.NoPlan || f.Keys == decision.Numbers:
			return seen.withNumbers(c, "")
		}
		named, why := choice{}, f.whyNoNames(c.Decision, seen)
		if why == "" {
			named, why = seen.withNames(c, f.Keys != Auto)
		}
		switch {
		case why == "":
			if named.To = cmp.Or(f.Keys, decision.Names); isLiteral {
				named.To = decision.Plain
			}
			return named
		case c.Numbering != nil:
			return refused(c, "it needs its numbers: "+why)
		case f.Keys != Auto:
			return refused(c, "it cannot have names: "+why)
		}
		return seen.withNumbers(c, why)
	})
}

// isEdited reports whether index i may no longer be item i in some state. Appending an item
// is harmless.
func (seen observation) isEdited(c choice) bool {
	deployed, fixed := seen.deployed(c.Family), c.FixedSize()
	return deployed.shifted || deployed.shrunk ||
		fixed >= 0 && slices.ContainsFunc(slices.Collect(maps.Values(c.Existing)), func(size int) bool {
			return size > fixed
		})
}

// whyNoNames rules names out where it can do so without the list's value.
func (f Fix) whyNoNames(d decision.Decision, seen observation) string {
	least := "1.8"
	if seen.dialect == config.OpenTofu {
		least = "1.7"
	}
	if why := seen.otherUsers(d.Family); why != "" {
		return why
	}
	for _, r := range seen.rootsOf(d.Family) {
		if why, isCertain := r.otherStates(); isCertain || why != "" && f.Keys == Auto {
			return why
		}
		if f.Keys != decision.Plain && migrate.IsFromCLIBefore(seen.plans[r].plan, least) && !d.IsMap() {
			return "this CLI is too old for provider functions. --plain needs none"
		}
	}
	switch obstacle := cmp.Or(seen.obstacles.ToNames[d.ID()], seen.obstacles.ToPlannedNames[d.ID()]); {
	case obstacle != "":
		return obstacle
	case d.Reading.HasPools():
		return "it picks from a pool, and only keyed_count can check an edit to that"
	case d.Reading.HasSecrets():
		return "what would name its items is masked in plans, and a key would show it"
	case f.Keys == decision.Plain && d.HasLabels():
		return "its index goes into a name or an address, and keeping that number takes keyed_slots, which --plain rules out"
	case d.Hints.Key == nil && (f.Keys == Auto || f.Keys == decision.Plain && d.Numbering != nil):
		return whyNotByItself(d)
	}
	return ""
}

// whyNotByItself says why a family gets names only if the user asks for them.
func whyNotByItself(d decision.Decision) string {
	var paths []string
	for _, path := range d.Reading.Paths() {
		paths = append(paths, strings.Join(path, "."))
	}
	flag := "--key " + d.Address(d.Members[0]) + "="
	switch r := d.Reading; {
	case r.HasCompanions:
		return "it reads another list by position, and only keyed_count can check that the two are edited together"
	case r.IsName():
		return ""
	case slices.ContainsFunc(r.Items, facts.Column.HasSecrets):
		return "what names its items may be secret, and a key would show it"
	case !r.IsAnonymous && !r.IsWhole():
		return "only a piece of each item's text names an object, so an edit to the rest would look like a new item"
	case r.IsAnonymous || paths == nil:
		return "nothing in its items names an object, so any edit would look like a new item. To choose a key anyway, pass " +
			flag + "PATH"
	case paths[0] == "" || slices.ContainsFunc(r.Items[0].Parts, func(p facts.Part) bool { return p.IsOptional }):
		return chooseAKey(d)
	}
	return "an edit to " + message.Alternatives(paths) +
		" would then make a new item. To accept that, pass " + flag + strings.Join(paths, ",")
}

func chooseAKey(d decision.Decision) string {
	return "no one attribute of its items names an object. To choose a key, pass --key " +
		d.Address(d.Members[0]) + "=PATH"
}

// withNumbers refuses a family whose list was edited since it was applied.
func (seen observation) withNumbers(c choice, why string) choice {
	if c.Reading.Refusal != "" {
		return refused(c, c.Reading.Refusal)
	}
	if !seen.isEdited(c) {
		c.To, c.WhyNumbers, c.Naming = decision.Numbers, why, decision.Naming{}
		return choice{Decision: c.Decision}
	}
	if why != "" {
		why = ". It cannot have names, because " + why
	}
	return refused(c,
		"its list was edited since it was applied, and numbers cannot tell which item was removed. "+undoTheEdit+why)
}
