package fix

import (
	"cmp"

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
		if d.Longest = deployed.longest; f.Keys == decision.Numbers {
			return withNumbers(d, "", deployed)
		}
		why := f.whyNoNames(d.Family, seen)
		if why == "" {
			d.Naming, why = seen.naming(d.Family)
		}
		if why != "" {
			return f.withoutNames(d, why, seen)
		}
		d.To, d.Edited = cmp.Or(f.Keys, decision.Names), deployed.shifted || deployed.shrunk || deployed.grown
		return d
	})
}

// whyNoNames rules names out where it can do so without the list's value.
func (f Fix) whyNoNames(family *facts.Family, seen observation) string {
	least := "1.8"
	if seen.dialect == config.OpenTofu {
		least = "1.7"
	}
	switch obstacle := seen.obstacles.ToNames[family.ID()]; {
	case !edit.IsIn(f.Stack.Dir, family.Module.Dir):
		return "its module is outside this folder, and may have other callers"
	case seen.workspaces == 0:
		return "the workspaces could not be listed"
	case seen.workspaces > 1:
		return "there are several workspaces, and moves to names fit only one state"
	case obstacle != "":
		return obstacle
	case f.Keys == decision.Plain && family.HasLabels():
		return "its index goes into a name or an address, and keeping that number takes keyed_slots, which --plain rules out"
	case f.Keys != decision.Plain && migrate.IsFromCLIBefore(seen.plan, least) && !family.IsMap():
		return "this CLI is too old for provider functions. --plain needs none"
	}
	return ""
}

// withoutNames falls back on numbers, unless names were asked for.
func (f Fix) withoutNames(d decision.Decision, why string, seen observation) decision.Decision {
	if f.Keys != Auto {
		return d.Refused("it cannot have names: " + why)
	}
	return withNumbers(d, why, seen.deployed[d.ID()])
}

// withNumbers refuses a family whose list was edited since it was applied, because index i
// may no longer be item i. Appending an item is harmless.
func withNumbers(d decision.Decision, why string, deployed deployment) decision.Decision {
	if !deployed.shifted && !deployed.shrunk {
		return decision.Decision{Family: d.Family, To: decision.Numbers, WhyNumbers: why, Longest: d.Longest}
	}
	if why != "" {
		why = ". It cannot have names, because " + why
	}
	return d.Refused("its list was edited since it was applied, and numbers cannot tell which item was removed. " + undoTheEdit + why)
}
