package cli

import (
	"fmt"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/migrate"
)

// These leave room under GitHub's limits of 65,536 characters and of 1 MiB.
const (
	longestComment    = 60_000
	longestJobSummary = 1_000_000
)

// A markdownText is Markdown. All that comes from the user's configuration is inside code
// blocks, where it cannot link, mention or format anything.
type markdownText struct {
	strings.Builder
	longest int
}

// section adds what write prints, if anything, cut to fit.
func (d *markdownText) section(title string, write func(*page)) {
	var p page
	if write(&p); p.Len() == 0 {
		return
	}
	text := strings.TrimRight(p.String(), "\n")
	if room := max(0, d.longest-d.Len()); len(text) > room {
		kept := text[:strings.LastIndexByte(text[:room], '\n')+1]
		omitted := message.Count(strings.Count(text[len(kept):], "\n")+1, "more line")
		text = kept + fmt.Sprintf("And %s. Run the command yourself for all of them.", omitted)
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	fmt.Fprintf(d, "\n**%s**\n\n%stext\n%s\n%[2]s\n", title, fence, text)
}

// lintMarkdown writes findings as a job's summary.
func lintMarkdown(result lintResult) string {
	summary := markdownText{longest: longestJobSummary}
	summary.WriteString("### keyed lint\n")
	summary.section("Findings", func(p *page) { p.lint(result) })
	return summary.String()
}

// markdown writes a check as a pull-request comment.
func markdown(result migrate.CheckResult) string {
	comment := markdownText{longest: longestComment}
	if result.Clean {
		comment.WriteString("### keyed check: passed\n\n" + nothingFound + "\n")
	} else {
		comment.WriteString("### keyed check: do not apply this plan as it is\n")
	}
	comment.section("Not covered by this verdict", func(p *page) { p.checkCaveats(result) })
	comment.section("Objects that the plan may not destroy or replace", func(p *page) { p.breaches(result.Breaches) })
	comment.section("Objects that are still wanted, and would be lost", func(p *page) { p.findings(result.Collections) })
	comment.section("Notes", func(p *page) { p.notes(result.Notes) })
	if !result.Clean {
		comment.WriteString("\nTo accept a finding that you know to be harmless, add `--allow ADDRESS` to the check.\n")
	}
	return comment.String()
}
