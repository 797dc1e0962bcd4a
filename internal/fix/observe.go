package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// An observation is a survey, and what the CLI says of each root as it is.
type observation struct {
	survey
	// plans is empty under --no-plan.
	plans map[*root]planned
}

// planned is what the plans of one root show.
type planned struct {
	plan     *plan.Plan
	deployed map[facts.FamilyID]deployment
	masked   map[*facts.Module][]string
	// probes show a family's lists in each instance of its module. probed is their plan,
	// or nil if that failed.
	probes map[facts.FamilyID][]probe
	probed *plan.Plan
}

func (f Fix) observe(ctx context.Context, s survey) (observation, error) {
	seen := observation{s, map[*root]planned{}}
	for _, r := range s.roots {
		if m := r.tree.Modules[0]; len(r.states.Instances) == 0 &&
			slices.ContainsFunc(m.Calls, func(call *config.Call) bool { return call.Parent != nil }) {
			return seen, message.Error(
				message.Visible(r.Dir)+" is no root: it has no state, and another of the folders calls it.",
				"Leave it out. It is rewritten with its callers.")
		}
	}
	for _, r := range s.roots {
		p, report, err := s.planAndAnalyse(ctx, r, "Planning")
		switch {
		case errors.Is(err, tfcli.ErrNotInitialised):
			err = fmt.Errorf("This folder is not initialised, so no file was changed. "+
				"Run init first, or use --no-plan for a module with no state.\n\n%w", err)
		case errors.Is(err, tfcli.ErrFailed):
			err = fmt.Errorf(
				"The configuration does not plan as it is, so no file was changed. Arguments for plan go after --. "+
					"For a module with no state or credentials, use --no-plan.\n\n%w", err)
		case err == nil && p.Partial:
			err = message.Error("The plan is partial, as with -target, so it could not prove that nothing else changes.",
				"Run fix without -target or -exclude. To convert only some blocks, use --only.")
		}
		if err != nil {
			return seen, inFolder(r.Stack, err)
		}
		seen.plans[r] = planned{plan: p, deployed: deploymentsIn(p, report, r.tree), masked: maskedArguments(p, r.tree)}
	}
	return seen, f.addProbes(ctx, seen)
}

// needsProbe reports whether the value of a family's lists could change what becomes of it.
func (f Fix) needsProbe(c choice, seen observation) bool {
	if c.NamingCalls != nil || c.IsFleet {
		return false
	}
	if _, isLiteral := f.literalNaming(c.Decision, seen.survey); isLiteral && !seen.isEdited(c) {
		return false
	}
	mayHaveNames := f.Keys != decision.Numbers && f.whyNoNames(c.Decision, seen) == ""
	return mayHaveNames || len(c.Reading.MayBePools) > 0 || !c.Reading.IsAnonymous && c.Reading.HasMore
}

func (f Fix) addProbes(ctx context.Context, seen observation) error {
	var candidates []decision.Decision
	for _, c := range seen.choices.converted() {
		if f.needsProbe(c, seen) {
			candidates = append(candidates, c.Decision)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	changes, families := rewrite.Probes(candidates)
	return f.temporarily(changes, func() error {
		for _, r := range seen.roots {
			if !slices.ContainsFunc(candidates, func(d decision.Decision) bool { return r.has(d.Module) }) {
				continue
			}
			probed, err := r.Plan(ctx, "Reading the lists", "-refresh=false")
			if errors.Is(err, tfcli.ErrFailed) {
				continue
			} else if err != nil {
				return inFolder(r.Stack, err)
			}
			p := seen.plans[r]
			p.probed, p.probes = probed, map[facts.FamilyID][]probe{}
			for _, o := range probed.Objects {
				if id := families[o.Address.Last().Name]; o.Input != nil {
					p.probes[id] = append(p.probes[id], probeOf(o))
				}
			}
			seen.plans[r] = p
		}
		return nil
	})
}
