package migrate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
)

// findStrays looks for the instances of a block that was deleted among the
// newcomers anywhere in the plan: the block may only have been renamed, or moved
// into a module. Across blocks, nothing is better than probable.
func (a *analysis) findStrays() {
	var strays, arrivals []*instance
	for _, c := range a.collections {
		if _, declared := c.block(); !declared && len(c.news) == 0 {
			strays = append(strays, filter(c.olds, func(old *instance) bool { return old.gone == "" })...)
		}
	}
	if len(strays) == 0 {
		return
	}
	for _, c := range a.collections {
		for _, in := range filter(c.news, (*instance).open) {
			arrivals = append(append(arrivals, in), a.plan.leavesOf(in)...)
		}
	}
	pool := a.plan.newCollection(nil)
	original := map[*instance]*instance{}
	for _, in := range slices.Concat(strays, arrivals) {
		stand := pool.add(in.key, in.old)
		stand.sorted, original[stand] = a.plan.portable(in), in
	}
	for _, m := range undisputed(pool.lookalikes()) {
		match{original[m.old], original[m.new], m.evidence}.propose(a.options.TrustAttributes)
	}
	for _, stand := range pool.news {
		in, key := original[stand], textOf(stand)
		clues := [][]feature{stand.sorted}
		for _, f := range filter(stand.sorted, func(f feature) bool { return in.key.IsName() && key.isIn(f.value) }) {
			clues = append(clues, []feature{f})
		}
		for _, clue := range clues {
			for _, old := range pool.oldIndex().holders(clue, namesakes) {
				original[old].collection.resembles = cmp.Or(original[old].collection.resembles, in.collection)
			}
		}
	}
	for _, old := range strays {
		if other := old.collection.resembles; other != nil && old.open() && old.probable == nil {
			old.doubt = fmt.Sprintf("its block is gone, but looks like %s", other.address)
		}
	}
}

// leavesOf returns the resource instances inside a new module instance.
func (p *Plan) leavesOf(in *instance) []*instance {
	if !in.collection.address.IsModule() {
		return nil
	}
	var leaves []*instance
	for _, o := range in.objects {
		leaf := p.newCollection(o.address.WithKey(address.Key{})).add(o.address.Last().Key, false)
		leaf.objects = []*object{o}
		leaves = append(leaves, leaf)
	}
	return leaves
}

// portable returns an instance's features as they would be in any block of the
// same kind.
func (p *Plan) portable(in *instance) []feature {
	kind := in.collection.address.Last().Type
	features := []feature{}
	for _, o := range in.objects {
		for _, f := range in.side(o) {
			features = append(features, feature{p.attribute(kind+" "+o.address.Last().Type, f.attribute.path), f.value})
		}
	}
	return sortFeatures(features)
}
