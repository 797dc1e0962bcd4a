package rewrite

import (
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// fleetNumbers writes a fleet's numbers, less the retired ones, as key => number.
func (c *conversion) fleetNumbers() string {
	retired := c.keptLocal("retired", func() string {
		return "[] # Add a number to remove that instance, and keep the others."
	}, "retired", "retired_"+c.name)
	return fmt.Sprintf("{ for i in range(%s) : i => i if !contains(%s, i) }", c.unmarked(c.size(), c.Size), retired)
}

// fleetObstacle finds what counts on the instances having no gaps.
func fleetObstacle(f *facts.Family) string {
	for _, member := range f.Members {
		for _, l := range member.Lookups {
			if f.Has(f.Module.Target(facts.RefIn(facts.SplatSource(l.Collection)))) {
				if l.IsPlain() {
					continue
				}
			} else if !f.Module.DependsOn(l.Collection, f.Has) {
				continue
			}
			return member.Address + " reads a list of the fleet's instances by index, which would shift when one is retired. " +
				"Refer to the instance itself, as in TYPE.NAME[count.index]"
		}
	}
	for _, b := range f.Module.Blocks {
		if count := b.Argument("count"); count != nil && !f.Has(b) &&
			slices.ContainsFunc(f.Module.Sites(b.Body), func(s facts.Site) bool {
				return s.Name == "count.index"
			}) && (f.Module.Bare(count) == f.Module.Bare(f.Members[0].Repeat.Expr) || f.Module.DependsOn(count, f.Has)) &&
			f.Module.DependsOn(b.Body, f.Has) {
			return b.Address +
				" reads the fleet's instances by index, and would still ask for a retired one. Give it a for_each over them first"
		}
	}
	return ""
}
