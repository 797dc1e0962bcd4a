package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/repository"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/stack"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// A survey is what the source and the states say, with no plan.
type survey struct {
	dialect    config.Dialect
	roots      []*root
	repository *repository.Repository
	// known has the folders of the roots, and of those of their modules that are no roots too.
	known     map[string]bool
	obstacles rewrite.Obstacles
	// choices gives numbers to each family that was asked for, unless it has an obstacle.
	choices choices
}

// A root is a stack, and what is known of it.
type root struct {
	stack.Stack
	tree    *facts.Tree
	modules map[*facts.Module]bool
	// states is empty if isUnread.
	states   stack.States
	isUnread bool
	// sizes has the most instances that each member has in any state. It is nil if some
	// state cannot be seen.
	sizes map[*facts.Member]int
	// severalStates says what shows that the folder is used with other backends too.
	severalStates string
}

func (r *root) has(m *facts.Module) bool { return r.modules[m] }

func (s survey) rootsOf(f *facts.Family) []*root {
	return slices.DeleteFunc(slices.Clone(s.roots), func(r *root) bool { return !r.has(f.Module) })
}

// locate finds the code of each stack.
func (f Fix) locate(ctx context.Context) (stacks []stack.Stack, err error) {
	for _, s := range f.Stacks {
		if info, err := os.Stat(s.Dir); err != nil || !info.IsDir() {
			return nil, message.Error(message.Visible(s.Dir)+" is not a folder.",
				"Give the folders of root modules. Arguments for plan go after --.")
		}
		if s.Missing != nil && !f.NoPlan {
			return nil, s.Missing
		}
		if s, err = s.FollowSource(ctx); err != nil {
			return nil, err
		}
		stacks = append(stacks, s)
	}
	return stacks, nil
}

func (f Fix) survey(ctx context.Context) (s survey, err error) {
	if s.dialect = f.Stacks[0].FolderDialect(); !f.NoPlan {
		s.dialect = f.Stacks[0].Dialect(ctx)
	}
	sources, err := f.load(s.dialect)
	if err != nil {
		return s, err
	}
	s.findUsers(f.Stacks, sources)
	scope := facts.Scope{Numbered: f.Keys == decision.Names || f.Keys == decision.Plain, Named: f.Keys == decision.Plain}
	for i, source := range sources {
		states, err := f.hold.States[i]()
		if errors.Is(err, tfcli.ErrInterrupted) {
			return s, err
		}
		s.roots = append(s.roots,
			&root{Stack: f.Stacks[i], states: states, isUnread: err != nil, modules: map[*facts.Module]bool{}})
		if len(states.Instances) > 0 && s.repository.OtherUser(source.Root().Dir, s.isKnown) == "" {
			scope.Deployed = append(scope.Deployed, source)
		}
		for _, at := range f.Only {
			if _, b := source.Find(at); b != nil {
				scope.Fleets = append(scope.Fleets, b)
			}
		}
	}
	trees := facts.OfTrees(sources, scope)
	var families []*facts.Family
	for i, r := range s.roots {
		r.tree = trees[i]
		for _, m := range r.tree.Modules {
			if r.modules[m] = true; !slices.ContainsFunc(s.roots[:i], func(earlier *root) bool { return earlier.has(m) }) {
				families = append(families, m.Families()...)
			}
		}
		r.severalStates = severalStates(r)
		r.sizes = sizesIn(r)
	}
	s.obstacles = rewrite.FindObstacles(trees...)
	s.choices, err = f.firstChoices(s, families)
	return s, err
}

func (f Fix) firstChoices(s survey, families []*facts.Family) (all choices, _ error) {
	var problems message.Problems
	keys, chosen := map[*facts.Family][][]string{}, map[*facts.Family]bool{}
	for _, given := range f.KeyPaths {
		for _, family := range s.familiesNamed("--key", given.Block, &problems) {
			keys[family] = given.Paths
		}
	}
	for _, at := range f.Only {
		for _, family := range s.familiesNamed("--only", at, &problems) {
			chosen[family] = true
		}
	}
	checkPools(f.Pools, families, &problems)
	for _, family := range families {
		d := decision.Decision{Family: family, To: decision.Numbers}
		switch why := s.obstacles.ToAny[d.ID()]; {
		case !chosen[family] && len(f.Only) > 0:
			continue
		case why != "":
			d = d.Refused(why)
		case family.NamingCalls != nil:
			d.To = decision.Plain
		default:
			d = d.With(facts.Hints{Key: keys[family], Pools: f.Pools})
		}
		all = append(all, choice{Decision: d})
	}
	return all, problems.Err()
}

// load refuses a configuration in which a file that might have to change cannot be read.
func (f Fix) load(dialect config.Dialect) ([]*config.Tree, error) {
	var roots []config.Root
	for _, s := range f.Stacks {
		roots = append(roots, s.Root())
	}
	sources, err := config.LoadAll(roots, dialect)
	if err != nil {
		return nil, err
	}
	var problems message.Problems
	seen := map[*config.Module]bool{}
	for i, source := range sources {
		if dir := cmp.Or(roots[i].Source, roots[i].Dir); len(source.Root().Files) == 0 && dir == "." {
			problems.Add("There is no configuration in this folder.",
				"Run fix in the folder of a module, or give the folders of root modules.")
		} else if len(source.Root().Files) == 0 {
			problems.Add("There is no configuration in "+message.Visible(dir)+".", "Give the folders of root modules.")
		}
		for _, call := range source.Calls {
			if !seen[call.Module] && !call.Downloaded {
				for _, p := range call.Module.Problems {
					line := call.Module.FileOf(p.At).Place(p.At.Start).Line
					problems.Add(fmt.Sprintf("%s, line %d: %s", p.At.Filename, line, p.Fact), p.Remedy+" No file was changed.")
				}
			}
			seen[call.Module] = true
		}
	}
	return sources, problems.Err()
}
