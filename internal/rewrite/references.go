package rewrite

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A reference is one to a converted block. It must go on giving the same instances,
// in the same order and as the same type.
type reference struct {
	*conversion
	target *facts.Member
	site   facts.Site
	// sibling is the member of the same family that the reference is in, if any.
	sibling *facts.Member
	index   string
}

func (r reference) replacements() []replacement {
	whole := replacement{r.site.SrcRange, r.instances}
	argument, _ := r.site.Argument()
	switch parent := r.site.Parent(0).(type) {
	case *hclsyntax.TupleConsExpr:
		// The CLI waits for the whole resource whichever instance is named.
		if argument == "depends_on" {
			return []replacement{{r.site.SrcRange, func() string { return r.target.Address }}}
		}
	case *hclsyntax.IndexExpr:
		if len(r.site.Steps) == 0 && parent.Collection == config.Expression(r.site.ScopeTraversalExpr) {
			return []replacement{{parent.Range(), func() string { return r.instanceAt(parent.Key) }}, whole}
		}
	case *hclsyntax.SplatExpr:
		if len(r.site.Steps) == 0 && parent.Source == config.Expression(r.site.ScopeTraversalExpr) && r.target.HasCount() {
			return append(r.ownElementOf(parent, 1, r.afterMarker(parent)),
				replacement{parent.Range(), func() string { return r.splat(parent) }}, whole)
		}
	}
	if len(r.site.Steps) == 0 {
		return append(r.ownElementOf(r.site.ScopeTraversalExpr, 0, hcl.Range{}), whole)
	}
	if index, ok := r.site.Steps[0].(hcl.TraverseIndex); ok {
		return []replacement{
			{hcl.RangeBetween(r.site.SrcRange, index.SrcRange), func() string { return r.instanceAtLiteral(index) }},
		}
	}
	// Taking an attribute of a list was an error before, and stays one.
	return []replacement{
		{
			hcl.RangeBetween(r.site.SrcRange,
				r.site.Traversal[len(r.site.Traversal)-len(r.site.Steps)-1].SourceRange()), r.instances,
		},
	}
}

// instances writes the whole block, as the list or the map by position that it was.
func (r reference) instances() string {
	if r.target.HasCount() {
		return r.inOrder("")
	}
	return fmt.Sprintf("{ for i, key in %s : i => %s[key] if contains(keys(%[2]s), key) }", r.keys(), r.target.Address)
}

// inOrder writes a list of the instances, with some steps taken into each. Like a splat, it
// skips those that are switched off, or are missing from the state in a refresh.
func (r reference) inOrder(steps string) string {
	list := fmt.Sprintf("[for %s in %s : %s[%[1]s]%[4]s if contains(keys(%[3]s), %[1]s)]",
		unusedName(steps, "key"), r.keys(), r.target.Address, steps)
	if r.Module.HasTypedInstances(r.target.Block) {
		return "tolist(" + list + ")"
	}
	return list
}

func (r reference) isOwnIndex(index config.Expression) bool {
	return r.sibling != nil && r.sibling.IsIndex(facts.RefIn(facts.Unwrap(index))) &&
		!r.site.Binds("count") && !r.site.Binds("each")
}

func (r reference) instanceAt(index config.Expression) string {
	if r.isOwnIndex(index) {
		return r.target.Address + "[each.key]"
	}
	return r.instanceAtPosition(r.module.renderRange(index.Range(), r.index))
}

func (r reference) instanceAtPosition(position string) string {
	if r.To == decision.Fleet {
		return r.target.Address + "[" + position + "]"
	}
	return fmt.Sprintf("%s[%s[%s]]", r.target.Address, r.keys(), position)
}

func (r reference) instanceAtLiteral(index hcl.TraverseIndex) string {
	position := literalText(index)
	if argument, _ := r.site.Argument(); argument == "replace_triggered_by" {
		return r.target.Address + "[" + message.Quote(position) + "]"
	}
	if strings.Trim(position, "0123456789") != "" || position == "" {
		position = message.Quote(position)
	}
	// Older CLIs make try unknown if anything that it refers to is. With a computed
	// key that would be the whole block, so the lookup goes through a local.
	if r.site.InCallTo("try", "can") && r.To != decision.Fleet {
		list := r.keptLocal("instances of "+r.target.Address, r.instances, shortName(r.target.Block)+"_instances")
		return list + "[" + position + "]"
	}
	return r.instanceAtPosition(position)
}

func literalText(index hcl.TraverseIndex) string {
	if text, err := convert.Convert(index.Key, cty.String); err == nil && !text.IsNull() {
		return text.AsString()
	}
	return ""
}

// afterMarker is the range of ".id" in r[*].id.
func (r reference) afterMarker(splat *hclsyntax.SplatExpr) hcl.Range {
	return hcl.Range{Filename: splat.SrcRange.Filename, Start: splat.MarkerRange.End, End: splat.SrcRange.End}
}

func (r reference) splat(splat *hclsyntax.SplatExpr) string {
	return r.inOrder(r.module.renderRange(r.afterMarker(splat), r.index))
}

// ownElementOf turns element(r[*].id, count.index) into r[each.key].id, in a block of
// the same family. level is the index of the element call in the site's Parents, and
// each is the range of ".id".
func (r reference) ownElementOf(list config.Expression, level int, each hcl.Range) []replacement {
	parent, _ := r.site.Parent(level).(config.Expression)
	if collection, index, ok := facts.SplitLookup(parent); !ok || collection != list || !r.isOwnIndex(index) {
		return nil
	}
	return []replacement{{parent.Range(), func() string {
		if each.Empty() {
			return r.target.Address + "[each.key]"
		}
		return r.target.Address + "[each.key]" + r.module.renderRange(each, "")
	}}}
}
