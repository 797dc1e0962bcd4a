package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// A palette colours text, where that is wanted.
type palette struct{ enabled bool }

func paletteFor(w io.Writer) palette { return palette{isTerminal(w) && os.Getenv("NO_COLOR") == ""} }

func (p palette) paint(code int, text string) string {
	if !p.enabled {
		return text
	}
	return fmt.Sprintf("\x1b[%dm%s\x1b[0m", code, text)
}

func (p palette) bold(text string) string { return p.paint(1, text) }

func (p palette) bad(text string) string { return p.paint(31, text) }

func (p palette) good(text string) string { return p.paint(32, text) }

func (p palette) unsure(text string) string { return p.paint(33, text) }

// showProgress names a slow step on a terminal. It does not redraw the line, because the
// CLI may prompt there, as for an MFA code.
func showProgress(w io.Writer, task string) {
	if isTerminal(w) {
		fmt.Fprintf(w, "%s...\n", message.Visible(task))
	}
}

func writeJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}
