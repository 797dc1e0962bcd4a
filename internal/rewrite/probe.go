package rewrite

import (
	"fmt"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/edit"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/plan"
)

// Probes returns temporary files that make a plan show each family's size, its items, and
// the length of each list that may be a pool, as the input of a terraform_data. It also
// returns the family of each such name.
func Probes(decisions []decision.Decision) ([]edit.Change, map[string]facts.FamilyID) {
	files, names := fileSet{}, map[string]facts.FamilyID{}
	for i, d := range decisions {
		text := func(e facts.Expression) string { return "(" + d.Module.Text(e) + ")" }
		items := "null"
		switch {
		case d.List == nil || d.Module.IsEphemeral(d.List):
		case d.IsMap():
			items = "keys" + text(d.List)
		default:
			items = text(d.List)
		}
		var sizes, lengths []string
		for _, member := range d.Widest {
			if member.HasCount() {
				sizes = append(sizes, text(member.Repeat.Expr))
			} else {
				sizes = append(sizes, "length"+text(member.Repeat.Expr))
			}
		}
		for _, list := range d.Reading.MayBePools {
			if d.Module.IsEphemeral(list.List) {
				lengths = append(lengths, "0")
			} else {
				lengths = append(lengths, "try(length"+text(list.List)+", 0)")
			}
		}
		// Using count, and not a conditional input, keeps the items' types and sensitive
		// marks.
		name := fmt.Sprint(plan.ProbePrefix, i)
		names[name] = d.ID()
		files.add(d.Module.Module, "keyed_probe.tf", fmt.Sprintf(`resource "terraform_data" %q {
  count = max(%s) > 0 ? 1 : 0
  input = { size = max(%[2]s), items = %s, lengths = [%s] }
}
`, name, strings.Join(sizes, ", "), items, strings.Join(lengths, ", ")))
	}
	return files.changes(), names
}
