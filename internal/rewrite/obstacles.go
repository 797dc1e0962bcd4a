package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// Obstacles are what in the source rules a scheme out, by family. Each completes the
// sentence "It is left because ...".
type Obstacles struct {
	// ToNames rules out any names, and ToPlannedNames those that depend on the inputs.
	ToAny, ToNames, ToPlannedNames reasons
}

type reasons map[facts.FamilyID]string

// add keeps a family's first reason.
func (r reasons) add(f *facts.Family, reason string) { r[f.ID()] = cmp.Or(r[f.ID()], reason) }

// FindObstacles finds what keeps a family from being converted everywhere.
func FindObstacles(trees ...*facts.Tree) Obstacles {
	o, seen := Obstacles{reasons{}, reasons{}, reasons{}}, map[*facts.Module]bool{}
	for _, tree := range trees {
		for _, m := range filter(tree.Modules, func(m *facts.Module) bool { return !seen[m] }) {
			seen[m] = true
			o.findInModule(m)
			for _, target := range fixedAddresses(tree, m) {
				o.findInAddress(m, target)
			}
		}
	}
	return o
}

func (o Obstacles) findInModule(m *facts.Module) {
	if len(m.Families()) == 0 {
		return
	}
	shared := moduleObstacle(m)
	for _, f := range m.Families() {
		o.ToAny.add(f, cmp.Or(shared, ownObstacle(f)))
		o.ToNames.add(f, ownObstacleToNames(f))
	}
	for _, file := range slices.Concat(m.Files, m.Companions) {
		o.findIn(m, file, file.Body.Blocks)
	}
	for _, test := range m.Tests {
		o.findIn(m, test.File, test.Blocks)
	}
}

func (o Obstacles) findInAddress(m *facts.Module, target fixedAddress) {
	f := target.member.Family
	if f.NamingCalls != nil {
		return // Its keys stay.
	}
	o.ToPlannedNames.add(f, target.what+" in "+target.file.Path+" names one of its instances")
	if why := whyUneditable(m.Module, target.file); why != "" {
		o.ToAny.add(f, target.what+" names it in "+why)
	}
	if target.isComputed && target.member.HasCount() {
		o.ToAny.add(f, target.what+" in "+target.file.Path+
			" computes its index, and cannot turn that into a key. Apply the import, and delete the block")
	} else if target.isComputed {
		o.ToNames.add(f, target.what+" in "+target.file.Path+" computes its key")
	}
}

// CanConvert returns a test for whether the source lets a block be converted.
func CanConvert(source *config.Tree) func(address.Address) bool {
	tree := sync.OnceValue(func() *facts.Tree {
		return facts.OfTrees([]*config.Tree{source}, facts.Scope{Deployed: []*config.Tree{source}})[0]
	})
	obstacles := sync.OnceValue(func() Obstacles { return FindObstacles(tree()) })
	return func(at address.Address) bool {
		f := tree().FamilyAt(at)
		return f != nil && obstacles().ToAny[f.ID()] == "" && f.Read(facts.Hints{}).Refusal == ""
	}
}

// whyUneditable returns a file's name and the reason, if the rewrite may not edit it.
// Otherwise it returns "".
func whyUneditable(m *config.Module, file *config.File) string {
	switch {
	case slices.Contains(m.Companions, file):
		return file.Path +
			", which is for the other CLI or for one Terragrunt unit. Move that file away, run fix, and update it by hand"
	case file.IsJSON():
		return file.Path + ", which is JSON"
	case file.IsOverride():
		return file.Path + ", which is an override file"
	case file.IsLink:
		return file.Path + ", which is a link that other modules may share"
	case file.LinkedFrom != "":
		return file.Path + ", which " + file.LinkedFrom + " is a link to. That module would not get the moves"
	default:
		return ""
	}
}

// moduleObstacle is one for all of a module's families.
func moduleObstacle(m *facts.Module) string {
	switch {
	case slices.ContainsFunc(m.Calls, func(call *config.Call) bool { return call.Downloaded && call.HasComputedSource() }):
		return "its module's source is built from a variable, and is not a local folder. " +
			"Run fix --no-plan in that module's own source"
	case slices.ContainsFunc(m.Calls, func(call *config.Call) bool { return call.Downloaded }):
		return "its module comes from a registry or a repository, so a change here would not last. " +
			"Run fix --no-plan in that module's own source"
	}
	return providerObstacle(m.Module)
}

func ownObstacle(f *facts.Family) string {
	switch {
	case f.IsConverted():
		return convertedObstacle(f)
	case f.Size == nil:
		return "its keys are made from positions, but may not be just 0, 1, 2 and so on. Key it by hand, and run migrate"
	}
	for _, member := range f.Members {
		if why := whyUneditable(f.Module.Module, member.File); why != "" {
			return fmt.Sprintf("%s is declared in %s", member.Address, why)
		}
		if member.Overridden {
			return "an override file changes " + member.Address
		}
		for _, moved := range f.Module.Moves {
			if from := moved.From[0]; from.Type+"."+from.Name == member.Address && from.Key.IsName() && member.HasCount() {
				return fmt.Sprintf(
					"a moved block takes %s from a key to an index. Delete that block once every state has applied it", member.Address)
			}
		}
	}
	if f.IsFleet {
		return fleetObstacle(f)
	}
	if f.PicksUnseen != nil {
		return f.PicksUnseen.Address + " takes the whole list and its index, so the source does not show which item is " +
			"its own. Give it the item itself, as LIST[count.index], and run fix again"
	}
	if member, lookup := f.ReorderedIdentity(); member != nil {
		return fmt.Sprintf("the objects of %s are told apart by %s, "+
			"which may not follow the order of the list that it counts. "+
			"Put the items in one list in the order that is read, count over that, and read it at just the index",
			member.Address, f.Module.Bare(lookup))
	}
	return ""
}

func ownObstacleToNames(f *facts.Family) string {
	if f.List == nil || f.IsNumberedMap() {
		return "it does not count over just one list"
	}
	for _, member := range f.Members {
		if member.IndexKeyed != nil && !member.IndexKeyed.HoldsItems && !member.Follows() {
			return "the for_each of " + member.Address + " holds something other than the list's items"
		}
		if slices.ContainsFunc(member.Indexes, member.RunsAtDestroy) {
			return member.Address + " uses its index when it is destroyed"
		}
	}
	return ""
}

// findIn looks at each reference to a member, and each use of an index.
func (o Obstacles) findIn(m *facts.Module, file *config.File, blocks []*hclsyntax.Block) {
	uneditable := whyUneditable(m.Module, file)
	var sites []facts.Site
	for _, b := range blocks {
		sites = append(sites, m.Sites(b)...)
		if declared := m.MemberFor(m.Block(config.AddressOf(b))); declared != nil && slices.Contains(m.Companions, file) {
			o.ToAny.add(declared.Family, declared.Address+" is also declared in "+uneditable)
		}
	}
	for _, site := range sites {
		own, target := m.MemberFor(m.BlockAround(site)), m.MemberFor(m.Target(site.Ref))
		argument, _ := site.Argument()
		isIndex, isTrigger := own != nil && own.IsIndex(site.Ref), argument == "replace_triggered_by"
		switch {
		case isIndex && (site.Binds("each") || site.Binds("local")):
			o.ToAny.add(own.Family, own.Address+" has a loop variable called each or local")
		case isIndex && slices.Contains([]string{"actions", "provider", "providers"}, argument):
			o.ToAny.add(own.Family, own.Address+" has its index in "+argument+
				", which cannot look a position up. Key it by hand, and run migrate")
		case isIndex && isTrigger:
			lookup, ok := facts.LookupAround(site)
			if other := m.MemberFor(m.BlockIn(lookup.Collection)); !ok ||
				!lookup.IsPlain() || other == nil || other.Family != own.Family {
				o.ToAny.add(own.Family, own.Address+" has replace_triggered_by on the same index of a block over another list")
			}
		case target == nil || isUnaffected(site) || target.Family.NamingCalls != nil:
		case target.Family.Numbering != nil:
			if len(site.Steps) > 0 {
				o.ToNames.add(target.Family,
					fmt.Sprintf("%s, line %d, names one of its instances by number", file.Path, site.SrcRange.Start.Line))
			}
		case uneditable != "":
			o.ToAny.add(target.Family, target.Address+" is referred to in "+uneditable)
		case site.IsFixedTrigger():
			o.ToNames.add(target.Family, "replace_triggered_by names one of its instances")
		case isTrigger && (own == nil || own.Family != target.Family):
			o.ToAny.add(target.Family,
				fmt.Sprintf("%s has replace_triggered_by on a computed index of %s, and that argument cannot look a key up",
					config.AddressOf(site.TopLevel()), target.Address))
		case site.Binds("local"):
			o.ToAny.add(target.Family, target.Address+" is referred to inside a loop whose variable is called local")
		}
	}
}

// isUnaffected reports whether a reference to a block means the same whatever its keys.
func isUnaffected(site facts.Site) bool {
	argument, _ := site.Argument()
	around, hasSteps := site.TopLevel().Type, len(site.Steps) > 0
	if config.IsTest(site.SrcRange.Filename) && slices.Contains(addressArguments, argument) {
		return true // See fixedAddresses.
	}
	switch parent := site.Parent(0).(type) {
	case *hclsyntax.FunctionCallExpr:
		return parent.Name == "length" && !hasSteps
	case *hclsyntax.TupleConsExpr:
		return argument == "ignore_changes" || !hasSteps && (argument == "depends_on" || argument == "replace_triggered_by")
	}
	return around == "moved" || around == "removed" || around == "import" && argument == "to"
}
