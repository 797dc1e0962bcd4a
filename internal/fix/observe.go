package fix

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// An observation is a survey, and what the CLI says of the configuration as it is.
type observation struct {
	survey
	plan     *plan.Plan
	deployed map[facts.FamilyID]deployment
	// workspaces is 0 if they could not be listed.
	workspaces int
	masked     map[*facts.Module][]string
	// probes show a family's lists in each instance of its module. probed is their plan,
	// or nil if that failed.
	probes map[facts.FamilyID][]probe
	probed *plan.Plan
}

func (f Fix) observe(ctx context.Context, s survey) (seen observation, err error) {
	var report match.Report
	seen.survey = s
	switch seen.plan, report, err = f.planAndAnalyse(ctx, "Planning", s.dialect); {
	case errors.Is(err, tfcli.ErrNotInitialised):
		return seen, fmt.Errorf("This folder is not initialised, so no file was changed. "+
			"Run init first, or use --no-plan for a module with no state.\n\n%w", err)
	case errors.Is(err, tfcli.ErrFailed):
		return seen, fmt.Errorf("The configuration does not plan as it is, so no file was changed. Arguments for plan go after --. "+
			"For a module with no state or credentials, use --no-plan.\n\n%w", err)
	case err != nil:
		return seen, err
	case seen.plan.Partial:
		return seen, message.Error("The plan is partial, as with -target, so it could not prove that nothing else changes.",
			"Run fix without -target or -exclude. To convert only some blocks, use --only.")
	}
	if slices.ContainsFunc(seen.plan.Objects, (*plan.Object).Existed) {
		if seen.survey, err = f.surveyOf(facts.OfDeployedTree(s.decisions.Tree.Tree), s.dialect); err != nil {
			return seen, err
		}
	}
	seen.deployed, seen.masked = deploymentsIn(seen.plan, report, seen.decisions.Tree), maskedArguments(seen.plan, seen.decisions.Tree)
	if f.Keys != decision.Numbers {
		workspaces, err := f.Stack.Workspaces(ctx)
		if seen.workspaces = len(workspaces); errors.Is(err, tfcli.ErrInterrupted) {
			return seen, err
		}
	}
	return f.withProbes(ctx, seen)
}

func (f Fix) withProbes(ctx context.Context, seen observation) (observation, error) {
	candidates := slices.DeleteFunc(seen.decisions.Converted(), func(d decision.Decision) bool {
		mayHaveNames := f.Keys != decision.Numbers && f.whyNoNames(d, seen) == ""
		return !mayHaveNames && len(d.Reading.MayBePools) == 0 && (d.Reading.IsAnonymous || !d.Reading.HasMore)
	})
	if len(candidates) == 0 {
		return seen, nil
	}
	changes, families := rewrite.Probes(candidates)
	err := f.temporarily(changes, func() (err error) {
		seen.probed, err = f.Stack.Plan(ctx, "Reading the lists", "-refresh=false")
		return err
	})
	if errors.Is(err, tfcli.ErrFailed) {
		return seen, nil
	} else if err != nil {
		return seen, err
	}
	seen.probes = map[facts.FamilyID][]probe{}
	for _, o := range seen.probed.Objects {
		if id := families[o.Address.Last().Name]; o.Input != nil {
			seen.probes[id] = append(seen.probes[id], probeOf(o))
		}
	}
	return seen, nil
}

// A deployment is what the first plan shows about a family's existing objects.
type deployment struct {
	// existing holds the members' instances that are in the state and stay declared.
	existing []address.Address
	// These say how the list seems to have been edited since it was applied.
	shifted, shrunk, grown bool
	// longest is the most instances that a member has.
	longest int
}

func deploymentsIn(p *plan.Plan, report match.Report, tree *facts.Tree) map[facts.FamilyID]deployment {
	type collection struct {
		at        address.Address
		old, kept map[address.Key]bool
	}
	collections := map[string]*collection{}
	for _, o := range p.Objects {
		for depth := range o.Address {
			at := o.Address[:depth+1]
			if _, indexed := at.Last().Key.Position(); !indexed || tree.FamilyAt(at) == nil {
				continue
			}
			name := at.Block().String()
			if collections[name] == nil {
				collections[name] = &collection{at, map[address.Key]bool{}, map[address.Key]bool{}}
			}
			if o.Existed() {
				collections[name].old[at.Last().Key] = true
			}
			if o.Remains() || at.IsModule() && o.LeavesItsModule() {
				collections[name].kept[at.Last().Key] = true
			}
		}
	}
	shifted := map[*facts.Family]bool{}
	for _, o := range report {
		if f := tree.FamilyAt(o.Address); f != nil && len(o.Shifts) > 0 {
			shifted[f] = true
		}
	}
	deployed := map[facts.FamilyID]deployment{}
	for _, name := range slices.Sorted(maps.Keys(collections)) {
		c := collections[name]
		id := tree.FamilyAt(c.at).ID()
		d := deployed[id]
		d.longest = max(d.longest, len(c.old), len(c.kept))
		for _, key := range slices.SortedFunc(maps.Keys(c.old), address.Key.Compare) {
			if c.kept[key] {
				d.existing = append(d.existing, c.at.WithKey(key))
			}
			d.shrunk = d.shrunk || len(c.kept) > 0 && !c.kept[key]
		}
		d.grown = d.grown || len(c.old) > 0 && len(c.kept) > len(c.old)
		// When module instances shift, each gets another's inputs, so the lists inside
		// them count as shifted too.
		for depth := range c.at {
			d.shifted = d.shifted || shifted[tree.FamilyAt(c.at[:depth+1])]
		}
		deployed[id] = d
	}
	return deployed
}
