package message

import (
	"errors"
	"fmt"
	"strings"
)

const shownAtMost = 20

// Problems gathers everything that is wrong with an input, so that one run
// shows it all. The zero value is ready for use.
type Problems struct {
	shown []problem
	count int
}

type problem struct{ fact, remedy string }

// Add records a problem: the fact, which names its place, and what to do
// about it. Both are whole sentences.
func (p *Problems) Add(fact, remedy string) {
	p.count++
	if len(p.shown) < shownAtMost {
		p.shown = append(p.shown, problem{fact, remedy})
	}
}

// Len is the number of problems recorded.
func (p *Problems) Len() int { return p.count }

// Err returns the report, or nil when there are no problems.
func (p *Problems) Err() error {
	switch p.count {
	case 0:
		return nil
	case 1:
		return report{p.shown[0].fact + "\n\n" + p.shown[0].remedy, p.shown[0].fact}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s problems.", Number(p.count))
	for i, shown := range p.shown {
		fmt.Fprintf(&b, "\n\n%d. %s %s", i+1, shown.fact, shown.remedy)
	}
	if hidden := p.count - len(p.shown); hidden > 0 {
		fmt.Fprintf(&b, "\n\nAnd %s more.", Number(hidden))
	}
	return report{b.String(), p.shown[0].fact}
}

type report struct{ text, firstFact string }

func (r report) Error() string { return r.text }

// FirstFact returns the first thing that an error says is wrong, without its remedy
// or its full stop.
func FirstFact(err error) string {
	text, _, _ := strings.Cut(err.Error(), "\n")
	if r, ok := errors.AsType[report](err); ok {
		text = r.firstFact
	}
	return strings.TrimSuffix(text, ".")
}

// Error returns the report of a single problem.
func Error(fact, remedy string) error {
	var p Problems
	p.Add(fact, remedy)
	return p.Err()
}

// Full reports whether further problems will only be counted, so that a caller can skip
// the work of wording them.
func (p *Problems) Full() bool { return len(p.shown) == shownAtMost }
