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
	for _, m := range d.decisions.Tree.Modules {
		if !slices.ContainsFunc(m.Families(), func(f *facts.Family) bool { return d.decisions.For(f).Converts() }) {
			continue
		}
		after := d.After(m.Module)
		rewritten := facts.Of(after)
		for _, finding := range lint.FollowingPosition(after) {
			if rewritten.MemberFor(after.Block(finding.Block)) == nil {
				remarks = append(remarks, Remark{message.Visible(finding.File), finding.Line, strings.TrimSuffix(finding.Message, ".")})
			}
		}
		for _, file := range after.Files {
			for _, site := range rewritten.Sites(file.Body) {
				if member := m.MemberFor(m.Target(site.Ref)); member != nil && site.IsFixedTrigger() && d.decisions.For(member.Family).Converts() {
					text := "replace_triggered_by now names one key of " + member.Address + ", so correct it before you delete that item"
					remarks = append(remarks, Remark{message.Visible(file.Path), site.SrcRange.Start.Line, text})
				}
			}
		}
	}
	return remarks
}
