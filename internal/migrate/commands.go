package migrate

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/match"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
	"github.com/keyedtf/terraform-provider-keyed/internal/script"
)

// CommandsResult is a script that edits the state, and what it does not cover.
type CommandsResult struct {
	// Collections has only the findings that remain once the script has run.
	Verdict
	Script string `json:"script"`
	// Commands counts the state mv commands in it.
	Commands int `json:"commands"`
}

// Commands writes a script that carries each object to its new index. It is for a
// module that the user cannot edit, and changes nothing itself.
func (m Migration) Commands(ctx context.Context, shell script.Shell) (CommandsResult, error) {
	s, err := m.startScript(ctx)
	if err != nil {
		return CommandsResult{}, err
	}
	p, err := m.Planner.plan(ctx, "Planning")
	if err != nil {
		return CommandsResult{}, err
	}
	dialect := m.Planner.dialect(ctx, p)
	if s.CLI == "" {
		s.CLI = map[config.Dialect]string{config.Terraform: "terraform", config.OpenTofu: "tofu"}[dialect]
	}
	m.Evidence.Source = m.Planner.Source(dialect)
	report, err := Analyse(ctx, p, m.Evidence)
	if err != nil {
		return CommandsResult{}, err
	}
	if m.Planner.PlansItself() || m.Planner.Program != "" {
		s.Arguments, s.Secrets = scriptVariables(m.Planner.VariablesForState(ctx), p.Secrets)
	}
	var rest match.Report
	for _, o := range report {
		s.Steps = append(s.Steps, stepsFor(o)...)
		if len(o.Shifts) > 0 {
			o.Unresolved, o.Remedies = append(o.Unresolved, o.Reindexing.Doubts...), nil
		}
		o.Moves, o.Shifts = nil, nil
		rest = append(rest, o)
	}
	result := CommandsResult{Verdict: Verdict{Partial: p.Partial}, Commands: len(s.Steps)}
	rest, result.Allowed = rest.Accept(m.Allowed, false)
	result.Collections = append(match.Report{}, rest.Findings()...)
	result.Clean = len(result.Collections) == 0
	if len(s.Steps) > 0 {
		s.Expected, err = expectedObjects(p, s.Steps)
		result.Script = s.For(shell)
	}
	return result, err
}

// startScript records where the script is to run, and on which version of the state. It
// runs before the plan, so the script also notices a change made while planning.
func (m Migration) startScript(ctx context.Context) (s script.Script, err error) {
	s.Workspace, s.DataDir = m.Planner.Workspace, os.Getenv("TF_DATA_DIR")
	if s.Dir, err = filepath.Abs(m.Planner.Dir); err != nil {
		return s, err
	}
	// A plan's JSON can be read with no CLI, and away from its state.
	if !m.Planner.PlansItself() && m.Planner.Program == "" {
		return s, nil
	}
	if s.CLI = m.Planner.Path; m.Planner.Missing != nil {
		return s, m.Planner.Missing
	}
	if s.Serial, s.Lineage, err = m.Planner.StateVersion(ctx); !m.Planner.PlansItself() && ctx.Err() == nil {
		err = nil
	}
	return s, err
}

// scriptVariables separates the variables that a script may hold from the names of those
// that are secret.
func scriptVariables(variables []string, secrets *plan.Secrets) (arguments, names []string) {
	for i := 0; i < len(variables); i++ {
		flag, value, isWhole := strings.Cut(variables[i], "=")
		if !isWhole && i+1 < len(variables) {
			i++
			value = variables[i]
		}
		if name, text, _ := strings.Cut(value, "="); strings.HasSuffix(flag, "-var") && secrets.In(text) {
			names = append(names, name)
		} else {
			arguments = append(arguments, flag+"="+value)
		}
	}
	return arguments, names
}

// stepsFor orders a collection's moves so that each goes to an address that is free.
func stepsFor(o match.Outcome) (steps []script.Step) {
	for _, m := range o.Moves {
		steps = append(steps, script.Step{Move: m.Move})
	}
	spare := o.Reindexing.Spare
	park := func(at address.Address) address.Address {
		key := address.Index(spare)
		if spare++; at.Last().Key.IsName() {
			key = address.Name(key.Text())
		}
		return at.WithKey(key)
	}
	for _, d := range o.Reindexing.Displaced {
		steps = append(steps, script.Step{
			Move: address.Move{From: d.Address, To: park(d.Address)}, Identity: d.Identity, Deleted: true,
		})
	}
	// arriving has the pending shift to each address. occupied holds the addresses whose
	// objects have yet to move away.
	arriving, occupied := map[string]*script.Step{}, map[string]bool{}
	var pending []*script.Step
	for _, s := range o.Shifts {
		step := &script.Step{Move: address.Move{From: s.From, To: s.To}, Identity: s.Identity}
		pending, arriving[s.To.String()], occupied[s.From.String()] = append(pending, step), step, true
	}
	// fill makes the move to a free address, then the move to the address that this
	// frees, and so on.
	fill := func(free string) {
		for step := arriving[free]; step != nil; step = arriving[free] {
			delete(arriving, free)
			steps, free = append(steps, *step), step.From.String()
			delete(occupied, free)
		}
	}
	for _, step := range pending {
		if !occupied[step.To.String()] {
			fill(step.To.String())
		}
	}
	// The remaining shifts form cycles. One move through a temporary address breaks
	// each.
	for _, step := range pending {
		if from := step.From; arriving[step.To.String()] != nil {
			step.From = park(from)
			steps = append(steps, script.Step{Move: address.Move{From: from, To: step.From}, Identity: step.Identity})
			fill(from.String())
		}
	}
	return steps
}

// expectedObjects returns, for each address that the script moves something from, one
// object there and its ID. The script checks those before it starts.
func expectedObjects(p *plan.Plan, steps []script.Step) (expected []script.Object, _ error) {
	touched := map[string]bool{}
	for _, step := range steps {
		touched[step.From.String()] = true
	}
	for _, o := range p.Objects {
		for depth := range o.Address {
			at := o.Address[:depth+1].String()
			if _, moves := touched[at]; !moves || !o.Existed() {
				continue
			}
			if o.Previous != nil {
				return nil, pendingMove(o)
			}
			if i := slices.IndexFunc(o.Before, func(v plan.Value) bool { return v.Path == "id" }); touched[at] &&
				i >= 0 && !p.Secrets.In(o.Before[i].Text) {
				expected, touched[at] = append(expected, script.Object{Address: o.Address, ID: o.Before[i].Text}), false
			}
		}
	}
	return expected, nil
}
