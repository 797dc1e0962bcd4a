package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

const undoTheEdit = "Undo the edit, run fix and apply, then edit the list again"

// decide settles how each family is to be keyed. It does no I/O.
func (f Fix) decide(seen observation) decision.Set {
	return seen.decisions.Revised(func(d decision.Decision) decision.Decision {
		deployed := seen.deployed[d.ID()]
		d = d.With(seen.hintsFor(d))
		if d.Longest = deployed.longest; f.Keys == decision.Numbers {
			return withNumbers(d, "", deployed)
		}
		why := f.whyNoNames(d, seen)
		if why == "" {
			d.Naming, why = seen.naming(d, f.Keys != Auto)
		}
		switch {
		case why == "":
			d.To, d.Edited = cmp.Or(f.Keys, decision.Names), deployed.shifted || deployed.shrunk || deployed.grown
			return d
		case f.Keys != Auto:
			return d.Refused("it cannot have names: " + why)
		}
		return withNumbers(d, why, deployed)
	})
}

// whyNoNames rules names out where it can do so without the list's value.
func (f Fix) whyNoNames(d decision.Decision, seen observation) string {
	least := "1.8"
	if seen.dialect == config.OpenTofu {
		least = "1.7"
	}
	switch obstacle := seen.obstacles.ToNames[d.ID()]; {
	case !edit.IsIn(f.Stack.Dir, d.Module.Dir):
		return "its module is outside this folder, and may have other callers"
	case seen.workspaces == 0:
		return "the workspaces could not be listed"
	case seen.workspaces > 1:
		return "there are several workspaces, and moves to names fit only one state"
	case obstacle != "":
		return obstacle
	case d.Reading.HasPools():
		return "it picks from a pool, and only keyed_count can check an edit to that"
	case d.Reading.HasSecrets():
		return "what would name its items is masked in plans, and a key would show it"
	case f.Keys == decision.Plain && d.HasLabels():
		return "its index goes into a name or an address, and keeping that number takes keyed_slots, which --plain rules out"
	case f.Keys != decision.Plain && migrate.IsFromCLIBefore(seen.plan, least) && !d.IsMap():
		return "this CLI is too old for provider functions. --plain needs none"
	case f.Keys == Auto && d.Hints.Key == nil:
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
	case r.IsAnonymous || paths == nil:
		return "nothing in its items names an object, so any edit would look like a new item. To choose a key anyway, pass " + flag + "PATH"
	case paths[0] == "":
		return chooseAKey(d)
	}
	return "editing " + strings.Join(paths, " or ") + " would then make a new item. To accept that, pass " + flag + strings.Join(paths, ",")
}

func chooseAKey(d decision.Decision) string {
	return "no one attribute of its items names an object. To choose a key, pass --key " + d.Address(d.Members[0]) + "=PATH"
}

// withNumbers refuses a family whose list was edited since it was applied, because index i
// may no longer be item i. Appending an item is harmless.
func withNumbers(d decision.Decision, why string, deployed deployment) decision.Decision {
	if d.Reading.Refusal != "" {
		return d.Refused(d.Reading.Refusal)
	}
	if !deployed.shifted && !deployed.shrunk {
		d.To, d.WhyNumbers, d.Edited, d.Naming = decision.Numbers, why, false, decision.Naming{}
		return d
	}
	if why != "" {
		why = ". It cannot have names, because " + why
	}
	return d.Refused("its list was edited since it was applied, and numbers cannot tell which item was removed. " + undoTheEdit + why)
}

// decideFromSource is decide where there is no plan.
func decideFromSource(decisions decision.Set) decision.Set {
	return decisions.Revised(func(d decision.Decision) decision.Decision { return withNumbers(d, "", deployment{}) })
}
