package match

import (
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// findExistingMoves records the moves of the moved blocks that are already written, so
// that siblings can follow them.
func findExistingMoves(c *collection) []claim {
	var claims []claim
	for _, old := range c.olds {
		if old.originalKey != old.key && old.sameAddress != nil {
			claims = append(claims, same(old, old.sameAddress, "", "a moved block says so"))
		}
	}
	return claims
}

// findImports pairs an instance that is imported with the old one that has its
// ID. Without a move, the plan imports that object and destroys it.
func findImports(c *collection) []claim { return pairImports(c.olds, c.news) }

func findImportsElsewhere(a *analysis) []claim {
	undecidedOld, unmatchedNew := a.unaccountedFor()
	return pairImports(undecidedOld, unmatchedNew)
}

func pairImports(olds, news []*instance) []claim {
	imported := map[string][]*instance{}
	for _, in := range news {
		for _, o := range filter(in.objects, func(o *plan.Object) bool { return o.Imported }) {
			if id := in.identityOf(o); id != "" {
				imported[id] = append(imported[id], in)
			}
		}
	}
	var claims []claim
	for _, old := range olds {
		for _, o := range filter(old.objects, func(o *plan.Object) bool { return len(imported) > 0 && !o.Remains() }) {
			for _, in := range imported[old.identityOf(o)] {
				claims = append(claims, same(old, in, ByID, "it has the ID that is imported there"))
			}
		}
	}
	return claims
}

// identityOf names a real object by its type and ID, or is empty.
func (in *instance) identityOf(o *plan.Object) string {
	i := slices.IndexFunc(o.Before, func(v plan.Value) bool { return v.Path == "id" })
	if i < 0 {
		return ""
	}
	return o.Address.Last().Type + " " + in.resourceOf(o) + " " + o.Before[i].Text
}
