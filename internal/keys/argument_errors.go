package keys

import (
	"github.com/zclconf/go-cty/cty/function"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

// argumentProblems gathers problems from several arguments. The CLI can underline only
// one argument, so the error points at the first that had a problem.
type argumentProblems struct {
	message.Problems
	argument int
	assigned bool
}

// assignTo points the error at an argument, if there are problems and it does not point
// at an earlier argument yet.
func (b *argumentProblems) assignTo(argument int) {
	if !b.assigned && b.Len() > 0 {
		b.argument, b.assigned = argument, true
	}
}

func (b *argumentProblems) err() error {
	if err := b.Err(); err != nil {
		return function.NewArgError(b.argument, err)
	}
	return nil
}
