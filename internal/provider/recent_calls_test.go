package provider

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// callCounter asks recentCalls for answers, and counts those that had to be run.
type callCounter struct {
	calls recentCalls
	runs  atomic.Int64
}

func (c *callCounter) ask(t *testing.T, name string, arguments ...string) {
	t.Helper()
	req := &tfprotov6.CallFunctionRequest{Name: name}
	for _, argument := range arguments {
		req.Arguments = append(req.Arguments, &tfprotov6.DynamicValue{MsgPack: []byte(argument)})
	}
	want := fmt.Sprintf("%s%q", name, arguments)
	response := c.calls.answer(req, func() *tfprotov6.CallFunctionResponse {
		c.runs.Add(1)
		return &tfprotov6.CallFunctionResponse{Result: &tfprotov6.DynamicValue{MsgPack: []byte(want)}}
	})
	if got := string(response.Result.MsgPack); got != want {
		t.Errorf("%s got the answer for %s", want, got)
	}
}

func TestEqualCallsRunOnce(t *testing.T) {
	var c callCounter
	var callers sync.WaitGroup
	for range 50 {
		callers.Go(func() { c.ask(t, "keyed_set", "items", "name") })
	}
	callers.Wait()
	if runs := c.runs.Load(); runs != 1 {
		t.Errorf("ran %d times", runs)
	}
}

func TestDifferentCallsNeverShareAnAnswer(t *testing.T) {
	var c callCounter
	for _, arguments := range [][]string{{"ab"}, {"a", "b"}, {"ab", ""}, {"", "ab"}, {"b", "a"}, {"a 1:b"}, {}} {
		c.ask(t, "keyed_set", arguments...)
		c.ask(t, "stable_keys", arguments...)
	}
}

func TestTheLeastRecentlyUsedCallIsDropped(t *testing.T) {
	var c callCounter
	const others = 3 * callsKept
	for i := range others {
		c.ask(t, "keyed_set", "often")
		c.ask(t, "keyed_set", fmt.Sprint(i))
	}
	c.ask(t, "keyed_set", "0")
	if runs, want := c.runs.Load(), int64(1+others+1); runs != want {
		t.Errorf("ran %d times, want %d", runs, want)
	}
}
