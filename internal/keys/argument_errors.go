package keys

import (
	"github.com/zclconf/go-cty/cty/function"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// blamed gathers problems from several arguments. The CLI can underline only
// one, which is the first to have had any.
type blamed struct {
	message.Problems
	argument int
	settled  bool
}

// blame names the argument that the problems so far belong to.
func (b *blamed) blame(argument int) {
	if !b.settled && b.Len() > 0 {
		b.argument, b.settled = argument, true
	}
}

func (b *blamed) err() error {
	if err := b.Err(); err != nil {
		return function.NewArgError(b.argument, err)
	}
	return nil
}
