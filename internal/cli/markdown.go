package cli

import (
	"fmt"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

// longestComment leaves room under GitHub's limit of 65,536 characters.
const longestComment = 60_000

// markdown writes a check as a pull-request comment. All that comes from the user's
// configuration is inside code blocks, where it cannot link, mention or format anything.
func markdown(result migrate.CheckResult) string {
	var comment strings.Builder
	if result.Clean {
		comment.WriteString("### keyed check: passed\n\n" + nothingFound + "\n")
	} else {
		comment.WriteString("### keyed check: do not apply this plan as it is\n")
	}
	section := func(title string, write func(*page)) {
		var p page
		if write(&p); p.Len() == 0 {
			return
		}
		text := strings.TrimRight(p.String(), "\n")
		if room := max(0, longestComment-comment.Len()); len(text) > room {
			kept := text[:strings.LastIndexByte(text[:room], '\n')+1]
			text = kept + fmt.Sprintf("And %s. Run check for all of them.", message.Count(strings.Count(text[len(kept):], "\n")+1, "more line"))
		}
		fence := "```"
		for strings.Contains(text, fence) {
			fence += "`"
		}
		fmt.Fprintf(&comment, "\n**%s**\n\n%stext\n%s\n%[2]s\n", title, fence, text)
	}
	section("Not covered by this verdict", func(p *page) { p.checkCaveats(result) })
	section("Objects that the plan may not destroy or replace", func(p *page) { p.breaches(result.Breaches) })
	section("Objects that are still wanted, and would be lost", func(p *page) { p.findings(result.Collections) })
	section("Notes", func(p *page) { p.notes(result.Notes) })
	if !result.Clean {
		comment.WriteString("\nTo accept a finding that you know to be harmless, add `--allow ADDRESS` to the check.\n")
	}
	return comment.String()
}
