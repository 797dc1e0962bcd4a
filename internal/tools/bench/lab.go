//go:build unix

package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/keyedtf/terraform-provider-keyed/internal/keys/keystest"
	"github.com/keyedtf/terraform-provider-keyed/internal/testbed"
)

// A lab holds the CLI with the provider installed in three ways.
type lab struct {
	dir string
	// timed has the provider as users install it.
	timed testbed.Bed
	// watched runs it under the watcher, which would add to the times.
	watched testbed.Bed
	watcher watcher
	// replayed has a provider that computes nothing.
	replayed testbed.Bed
}

type measurement struct {
	seconds float64
	usage
}

func newLab(ctx context.Context) (*lab, error) {
	cli, err := testbed.ObtainCLI(ctx)
	if err != nil {
		return nil, err
	}
	l := &lab{}
	if l.dir, err = testbed.Scratch(ctx, "bench"); err != nil {
		return nil, err
	}
	if l.timed, err = testbed.New(ctx, cli, l.dir); err != nil {
		return nil, err
	}
	if l.replayed, err = newReplayBed(ctx, cli, filepath.Join(l.dir, "replayed")); err != nil {
		return nil, err
	}
	dir := filepath.Join(l.dir, "watched")
	if l.watcher, err = newWatcher(dir, l.timed.Provider); err != nil {
		return nil, err
	}
	l.watched, err = testbed.Installing(cli, dir, l.watcher.script)
	return l, err
}

// compare runs the two sides in turn, so that a busy moment costs both alike.
func (l *lab) compare(ctx context.Context, c comparison, rounds int) (ours, baseline measurement, err error) {
	var runs [2]func() error
	var results [2]measurement
	for i, work := range []workload{c.ours, c.baseline} {
		if results[i].usage, err = l.usageOf(ctx, work); err != nil {
			return ours, baseline, err
		}
		bed := l.timed
		if work.replayed {
			bed = l.replayed
		}
		if runs[i], err = l.prepare(ctx, bed, work); err != nil {
			return ours, baseline, err
		}
	}
	var seconds [2][]float64
	for range rounds {
		for i, run := range runs {
			start := time.Now()
			if err := run(); err != nil {
				return ours, baseline, err
			}
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
		}
	}
	for i := range results {
		slices.Sort(seconds[i])
		results[i].seconds = seconds[i][rounds/2]
	}
	return results[0], results[1], nil
}

func (l *lab) usageOf(ctx context.Context, work workload) (usage, error) {
	if !usesProduct(work) {
		return usage{}, nil
	}
	run, err := l.prepare(ctx, l.watched, work)
	if err != nil {
		return usage{}, err
	}
	return l.watcher.usageDuring(run)
}

// prepare sets up a workload, and returns the function that runs it once.
func (l *lab) prepare(ctx context.Context, bed testbed.Bed, work workload) (func() error, error) {
	dir, err := os.MkdirTemp(l.dir, "work-")
	if err != nil {
		return nil, err
	}
	w := testbed.Workspace{Bed: bed, Dir: dir}
	command := func(args ...string) error { return testbed.Run(ctx, dir, nil, bed.Provider, args...) }
	withoutCLI := func() error { return command("fix", "--no-plan", "--cli", "none") }
	switch {
	case work.saved != nil:
		// Some of these plans have findings, which is no failure here.
		return func() error {
			return command("migrate", "--plan", "plan.json", "--dry-run", "--allow", "t.server", "--allow", "t.policy")
		}, w.Write("plan.json", work.saved(work.items).JSON())
	case work.source != nil:
		return func() error {
			return errors.Join(os.RemoveAll(dir), w.Write("main.tf", []byte(work.source(work.items))),
				w.Write("m/main.tf", []byte(`resource "t" "u" { count = length(["a", "b"]) }`)), withoutCLI())
		}, nil
	}
	preamble := "locals {\n items = jsondecode(file(\"items.json\"))\n}\n"
	// A baseline does not even start the provider.
	if usesProduct(work) || work.replayed {
		preamble = testbed.Requirements + preamble
	}
	items, err := ctyjson.SimpleJSONValue{Value: keystest.Items(work.items)}.MarshalJSON()
	err = errors.Join(err, w.Write("items.json", items),
		w.Write("main.tf", []byte(preamble+cmp.Or(work.applied, work.config))))
	if work.replayed && err == nil {
		err = storeAnswers(w, keystest.Items(work.items))
	}
	if work.fixed && err == nil {
		err = withoutCLI()
	}
	if err == nil {
		_, err = w.Run(ctx, "init")
	}
	if work.upgradeTo != "" && err == nil {
		_, before := w.Run(ctx, "apply", "-auto-approve")
		fixed := testbed.Run(ctx, dir, bed.Env, bed.Provider, "fix", "--cli", bed.CLI, "--keys", work.upgradeTo)
		_, after := w.Run(ctx, "apply", "-auto-approve")
		err = errors.Join(before, fixed, after)
	}
	if work.applied != "" && err == nil {
		_, err = w.Run(ctx, "apply", "-auto-approve")
		err = errors.Join(err, w.Write("main.tf", []byte(preamble+work.config)))
	}
	return func() error { _, err := w.Run(ctx, "plan"); return err }, err
}
