package provider

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// callsKept bounds the memory that old results hold. The CLI works on ten
// instances at a time unless it is told otherwise.
const callsKept = 10

// recentCalls answers a repeated function call without running it again. The
// functions are pure, and the CLI repeats a call in for_each for every instance.
type recentCalls struct {
	mutex sync.Mutex
	// calls has the most recently used last.
	calls []recentCall
}

type recentCall struct {
	digest   [sha256.Size]byte
	response func() *tfprotov6.CallFunctionResponse
}

// answer returns what run does for the request. Equal requests that arrive
// together wait for one run.
func (r *recentCalls) answer(
	req *tfprotov6.CallFunctionRequest, run func() *tfprotov6.CallFunctionResponse,
) *tfprotov6.CallFunctionResponse {
	return r.use(recentCall{digestOf(req), sync.OnceValue(run)}).response()
}

// use returns the kept call that has the same digest, or else keeps this one.
func (r *recentCalls) use(call recentCall) recentCall {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if i := slices.IndexFunc(r.calls, func(kept recentCall) bool { return kept.digest == call.digest }); i >= 0 {
		call = r.calls[i]
		r.calls = slices.Delete(r.calls, i, i+1)
	} else if len(r.calls) == callsKept {
		r.calls = slices.Delete(r.calls, 0, 1)
	}
	r.calls = append(r.calls, call)
	return call
}

func digestOf(req *tfprotov6.CallFunctionRequest) [sha256.Size]byte {
	digest := sha256.New()
	digest.Write([]byte(req.Name))
	for _, argument := range req.Arguments {
		// The length marks where one argument ends and the next begins.
		digest.Write(fmt.Appendf(nil, " %d:", len(argument.MsgPack)))
		digest.Write(argument.MsgPack)
	}
	return [sha256.Size]byte(digest.Sum(nil))
}
