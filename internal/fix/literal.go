package fix

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// literalNaming returns the names of a family whose keys the source alone determines. They
// are the same in every state, so its moves can go in its own module.
func (f Fix) literalNaming(d decision.Decision, s survey) (naming decision.Naming, ok bool) {
	r := d.Reading
	// With one member, whatever is part of the identity would replace the object anyway.
	isKey := r.IsName() || d.Hints.Key != nil || len(d.Members) == 1 && !r.IsAnonymous && r.IsWhole()
	if f.Keys == decision.Numbers || d.IsConverted() || s.obstacles.ToNames[d.ID()] != "" ||
		!isKey || len(r.Items) != 1 || r.Items[0].List != d.List || r.HasCompanions || r.HasSecrets() || d.HasLabels() {
		return naming, false
	}
	list := d.Module.Constant(d.List)
	if !list.IsKnown() || list.IsNull() || !list.CanIterateElements() {
		return naming, false
	}
	for _, part := range r.Items[0].Parts {
		if slices.ContainsFunc(part.Path, func(step string) bool { return !hclsyntax.ValidIdentifier(step) }) {
			return naming, false
		} else if len(part.Path) > 0 {
			naming.Paths = append(naming.Paths, strings.Join(part.Path, "."))
		}
	}
	seen := map[string]bool{}
	for mapKey, item := range list.Elements() {
		if d.IsMap() {
			item = mapKey
		}
		key, hasNumber, ok := keyOf(item, r.Items[0].Parts)
		// A key that is a number could be one that an instance has now.
		isTaken := hasDigitsOnly(key) &&
			slices.ContainsFunc(d.Members, func(member *facts.Member) bool { return !member.HasCount() })
		if !ok || seen[key] || isTaken {
			return naming, false
		}
		seen[key], naming.Literal, naming.HasNumbers = true, append(naming.Literal, key), naming.HasNumbers || hasNumber
	}
	return naming, naming.Literal != nil
}

func hasDigitsOnly(text string) bool { return strings.Trim(text, "0123456789") == "" }

// keyOf joins the parts of an item as a plain for expression would.
func keyOf(item cty.Value, parts []facts.Part) (key string, hasNumber, ok bool) {
	var texts []string
	for _, part := range parts {
		value := item
		for _, name := range part.Path {
			value, _ = hcl.GetAttr(value, name, nil) // What is absent comes back unknown.
		}
		text, err := convert.Convert(value, cty.String)
		if err != nil || !text.IsKnown() || text.IsNull() || text.AsString() == "" {
			return "", false, false
		}
		texts, hasNumber = append(texts, text.AsString()), hasNumber || value.Type() != cty.String
	}
	return strings.Join(texts, "/"), hasNumber, true
}
