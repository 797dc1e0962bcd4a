package fix

import (
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/lint"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// A Remark is a note about a line of the rewritten code.
type Remark struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// remarks lists what still follows position, which is what lint will find in the new code.
func (d draft) remarks() (remarks []Remark) {
	converted, modules := map[*facts.Family]bool{}, []*facts.Module{}
	for _, c := range d.choices.converted() {
		if converted[c.Family] = true; !slices.Contains(modules, c.Module) {
			modules = append(modules, c.Module)
		}
	}
	for _, m := range modules {
		after := d.After(m.Module)
		rewritten := facts.Of(after)
		for _, finding := range lint.FollowingPosition(after) {
			if rewritten.MemberFor(after.Block(finding.Block)) == nil {
				remarks = append(remarks,
					Remark{message.Visible(finding.File), finding.Line, strings.TrimSuffix(finding.Message, ".")})
			}
		}
		for _, file := range after.Files {
			for _, site := range rewritten.Sites(file.Body) {
				if member := m.MemberFor(m.Target(site.Ref)); member != nil && site.IsFixedTrigger() && converted[member.Family] {
					text := "replace_triggered_by now names one key of " +
						member.Address + ", so correct it before you delete that item"
					remarks = append(remarks, Remark{message.Visible(file.Path), site.SrcRange.Start.Line, text})
				}
			}
		}
	}
	return remarks
}
