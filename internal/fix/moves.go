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
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
	"github.com/keyedtf/terraform-provider-keyed/internal/tfcli"
)

// evidence has, for each root and each family whose list was already edited there, what
// became of its objects.
type evidence map[*root]map[facts.FamilyID]match.Report

// findEvidence works out the edits as migrate would: from a plan in which the families
// have their names, and no moves. It refuses a family whose edit stays in doubt.
func (f Fix) findEvidence(ctx context.Context, decided choices, seen observation) (choices, evidence, error) {
	edited := slices.DeleteFunc(slices.Clone(seen.roots), func(r *root) bool {
		return !slices.ContainsFunc(decided, func(c choice) bool { return c.edited[r] })
	})
	if len(edited) == 0 {
		return decided, nil, nil
	}
	// That plan needs no provider, so nothing has to be installed for it.
	plain, err := f.rewrite(ctx, decided.revised(func(c choice) choice {
		if !c.HasNames() || c.IsConverted() {
			return refused(c, "")
		}
		c.To = decision.Plain
		return c
	}), seen, nil)
	if err != nil {
		return decided, nil, err
	}
	found, inDoubt := evidence{}, map[facts.FamilyID]bool{}
	err = f.temporarily(plain.Changes, func() error {
		for _, r := range edited {
			_, report, err := seen.planAndAnalyse(ctx, r, "Finding out which items were edited")
			if err != nil {
				return inFolder(r.Stack, err)
			}
			found[r] = map[facts.FamilyID]match.Report{}
			decisions := decided.in(r)
			for _, o := range report {
				if d := decisions.At(o.Address); d.Edited {
					found[r][d.ID()] = append(found[r][d.ID()], o)
					inDoubt[d.ID()] = inDoubt[d.ID()] || len(o.Probable)+len(o.Shifts)+len(o.Unresolved) > 0
				}
			}
		}
		return nil
	})
	if errors.Is(err, tfcli.ErrFailed) {
		err = fmt.Errorf("The list was edited, and the plan to find out how has failed, so every file is left as it was. "+
			"Undo the edit, and run fix again.\n\n%w", err)
	}
	if err != nil || !slices.Contains(slices.Collect(maps.Values(inDoubt)), true) {
		return decided, found, err
	}
	return f.findEvidence(ctx, decided.revised(func(c choice) choice {
		if inDoubt[c.ID()] {
			return refused(c,
				"its list was edited since it was applied, and nothing in the plan shows which item each instance is. "+undoTheEdit)
		}
		return c
	}), seen)
}

// withMoves adds what takes a root's objects to their names. The root may not have been planned.
func (p planned) withMoves(decisions decision.Set, found map[facts.FamilyID]match.Report) rewrite.Root {
	root := rewrite.Root{Set: decisions}
	for _, d := range decisions.All {
		if !d.HasNames() || d.Literal != nil {
			continue
		}
		imports := map[string]rewrite.SlotsImport{}
		remember := func(old address.Address, key string) {
			module := decisions.Numbered(old.Module())
			if imports[module.String()].Indexes == nil {
				imports[module.String()] = rewrite.SlotsImport{Family: d.ID(), Module: module, Indexes: map[string]int{}}
			}
			imports[module.String()].Indexes[key], _ = old.Last().Key.Position()
		}
		if d.Edited {
			for _, outcome := range found[d.ID()] {
				for _, m := range outcome.Moves {
					root.Moves = append(root.Moves, address.Move{From: decisions.Numbered(m.From), To: decisions.Numbered(m.To)})
					remember(m.From, m.To.Last().Key.Text())
				}
				// Reserve the deleted item's number, so that no new item gets it in the
				// apply that frees it.
				for _, gone := range outcome.Gone {
					remember(gone.Address, "(deleted item "+gone.Address.Last().Key.Text()+")")
				}
			}
		} else {
			// The list is as it was applied, so index i goes to the name of item i.
			for _, at := range p.deployed[d.ID()].existing {
				to := decisions.Rekeyed(at)
				if to.Last().Key == at.Last().Key {
					continue
				}
				from := to.WithKey(at.Last().Key)
				root.Moves = append(root.Moves, address.Move{From: from, To: to})
				if d.Numbering != nil {
					remember(from, to.Last().Key.Text())
				}
			}
		}
		for _, module := range slices.Sorted(maps.Keys(imports)) {
			root.Slots = append(root.Slots, imports[module])
		}
	}
	if len(root.Moves) > 0 {
		root.Moves = migrate.WithImplied(p.plan, root.Moves, migrate.MovesOfRoot(decisions.Tree.Root()))
	}
	return root
}
