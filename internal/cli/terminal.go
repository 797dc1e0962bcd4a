package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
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

// showProgress keeps a line with the task and its time on a terminal, until the
// returned function is called.
func showProgress(w io.Writer, task string) (done func()) {
	if !isTerminal(w) {
		return func() {}
	}
	var shown sync.WaitGroup
	stop, start := make(chan struct{}), time.Now()
	shown.Go(func() {
		for tick := time.Tick(time.Second); ; {
			width, _ := fmt.Fprintf(w, "\r%s... %s", task, time.Since(start).Round(time.Second))
			select {
			case <-tick:
			case <-stop:
				fmt.Fprintf(w, "\r%*s\r", width, "")
				return
			}
		}
	})
	return func() {
		close(stop)
		shown.Wait()
	}
}

func writeJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// orEmpty makes a nil list [] in JSON.
func orEmpty[S ~[]E, E any](list S) S { return append(S{}, list...) }
