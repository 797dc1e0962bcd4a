package rewrite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
)

// findObstacles gives a reason to each family that cannot be converted everywhere.
func findObstacles(tree *config.Tree, families []*Family) {
	familyOf := map[*config.Block]*Family{}
	var modules []*config.Module
	for _, f := range families {
		for _, member := range f.Members {
			familyOf[member.Block] = f
		}
		if slices.ContainsFunc(f.Calls, func(call *config.Call) bool { return call.Downloaded }) {
			f.Left = "its module comes from a registry or a repository, so a change here would not last. Run fix --no-plan in that module's own source"
		} else if f.leave(f.ownObstacle()); !slices.Contains(modules, f.Module) {
			modules = append(modules, f.Module)
		}
	}
	for _, m := range modules {
		for _, file := range slices.Concat(m.Files, m.Companions) {
			findObstaclesIn(m, file, familyOf)
		}
	}
	for _, target := range importTargets(tree) {
		if f := familyOf[target.block]; f != nil {
			f.isImported = true
			if why := whyUneditable(tree.Root(), target.file); why != "" {
				f.leave("an import block names it in " + why)
			}
		}
	}
}

func (f *Family) leave(reason string) { f.Left = cmp.Or(f.Left, reason) }

// whyUneditable returns a file's name and the reason, if the rewrite may not edit it.
// Otherwise it returns "".
func whyUneditable(m *config.Module, file *config.File) string {
	switch {
	case slices.Contains(m.Companions, file):
		return file.Path + ", which is a test or is for the other CLI. Move that file away, run fix, and update it by hand"
	case file.IsJSON():
		return file.Path + ", which is JSON"
	case file.IsOverride():
		return file.Path + ", which is an override file"
	case file.IsLink:
		return file.Path + ", which is a link that other modules may share"
	default:
		return ""
	}
}

func (f *Family) ownObstacle() string {
	for _, member := range f.Members {
		if why := whyUneditable(f.Module, member.File); why != "" {
			return fmt.Sprintf("%s is declared in %s", member.Address, why)
		}
		if member.Overridden {
			return "an override file changes " + member.Address
		}
		for _, moved := range f.Module.Moves {
			if from := moved.From[0]; from.Type+"."+from.Name == member.Address && from.Key.IsName() && member.HasCount() {
				return fmt.Sprintf("a moved block takes %s from a key to an index. Delete that block once every state has applied it", member.Address)
			}
		}
	}
	_, obstacle := findProviderPlace(f.Module)
	return obstacle
}

// findObstaclesIn looks at each reference to a member, and each use of an index.
func findObstaclesIn(m *config.Module, file *config.File, familyOf map[*config.Block]*Family) {
	if file.Body == nil && file.Parse() != nil {
		return // The CLI cannot read it either.
	}
	uneditable := whyUneditable(m, file)
	for _, b := range file.Body.Blocks {
		if declared, _ := m.BlockOf(namesOf(b)); familyOf[declared] != nil && slices.Contains(m.Companions, file) {
			familyOf[declared].leave(fmt.Sprintf("%s is also declared in %s", declared.Address, uneditable))
		}
	}
	for _, site := range config.Sites(file.Body) {
		around := blockAround(m, site)
		target, steps := m.Target(site)
		own, f := familyOf[around], familyOf[target]
		argument, _ := site.Argument()
		isIndex := own != nil && own.MemberFor(around).IsIndex(site)
		switch {
		case isIndex && (site.Binds("each") || site.Binds("local")):
			own.leave(around.Address + " has a loop variable called each or local")
		case isIndex && argument == "replace_triggered_by":
			if lookup, ok := config.LookupAround(site); !ok || !lookup.IsPlain() || familyOf[blockNamedBy(m, lookup.Collection)] != own {
				own.leave(around.Address + " has replace_triggered_by on the same index of a block over another list")
			}
		case f == nil || isUnaffected(site, len(steps) > 0):
		case uneditable != "":
			f.leave(fmt.Sprintf("%s is referred to in %s", target.Address, uneditable))
		case argument == "replace_triggered_by" && len(steps) > 0:
			f.triggers = append(f.triggers, site)
		case argument == "replace_triggered_by" && f != own:
			f.leave(fmt.Sprintf("%s has replace_triggered_by on a computed index of %s, and that argument cannot look a key up", around.Address, target.Address))
		case site.Binds("local"):
			f.leave(target.Address + " is referred to inside a loop whose variable is called local")
		}
	}
}

// namesOf returns the names that refer to a top-level block.
func namesOf(b *hclsyntax.Block) []string {
	if b.Type == "resource" {
		return b.Labels
	}
	return append([]string{b.Type}, b.Labels...)
}

// topLevel returns the outermost block around a reference, or nil.
func topLevel(site config.Site) *hclsyntax.Block {
	for _, parent := range slices.Backward(site.Parents) {
		if b, ok := parent.(*hclsyntax.Block); ok {
			return b
		}
	}
	return nil
}

// blockAround returns the resource, data source or module call that a reference is
// in, or nil.
func blockAround(m *config.Module, site config.Site) *config.Block {
	if b := topLevel(site); b != nil {
		declared, _ := m.BlockOf(namesOf(b))
		return declared
	}
	return nil
}

func blockNamedBy(m *config.Module, e config.Expression) *config.Block {
	if b, rest := m.BlockOf(config.PlainReference(e)); len(rest) == 0 {
		return b
	}
	return nil
}

// isUnaffected reports whether a reference to a block means the same whatever its keys.
func isUnaffected(site config.Site, hasSteps bool) bool {
	argument, _ := site.Argument()
	around := topLevel(site)
	switch parent := site.Parent(0).(type) {
	case *hclsyntax.FunctionCallExpr:
		return parent.Name == "length" && !hasSteps
	case *hclsyntax.TupleConsExpr:
		return argument == "ignore_changes" || !hasSteps && (argument == "depends_on" || argument == "replace_triggered_by")
	}
	return around != nil && (around.Type == "moved" || around.Type == "removed" || around.Type == "import" && argument == "to")
}
