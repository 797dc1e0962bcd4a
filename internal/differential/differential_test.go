package differential

import (
	"errors"
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
)

var histories = flag.Uint64("histories", 400, "how many histories are simulated")

const (
	historiesPerModule = 4
	editsPerHistory    = 4
)

func parse(source string) *config.Module {
	return config.NewModule(".", []*config.File{{Path: "main.tf", Source: []byte(source)}})
}

// convert rewrites a module as fix --no-plan does. With tryNames, it gives names where fix
// would. They are plain ones, which need no function of the provider.
func convert(t *testing.T, m module, original *config.Module, tryNames bool) (converted *config.Module, hasNames bool) {
	t.Helper()
	tree := facts.OfTree(&config.Tree{Calls: []*config.Call{{Module: original}}})
	var all []decision.Decision
	for _, f := range tree.Families() {
		d := decision.Decision{Family: f, To: decision.Numbers}.With(facts.Hints{})
		if d.Reading.Refusal != "" {
			t.Fatalf("left because %s:\n%s", d.Reading.Refusal, m.source)
		}
		if r := d.Reading; tryNames && !m.repeats && f.List != nil &&
			r.IsName() && !r.HasCompanions && !r.IsMasked && !f.HasLabels() {
			d.To, d.Paths, hasNames = decision.Plain, r.Paths()[0], true
		}
		all = append(all, d)
	}
	result, err := rewrite.Rewrite([]rewrite.Root{{Set: decision.NewSet(tree, all)}}, rewrite.Options{UpTo: 1})
	if err != nil || len(all) == 0 {
		t.Fatalf("%d families, %v:\n%s", len(all), err, m.source)
	}
	return result.After(original), hasNames
}

// A tally counts the edits of each kind, and what became of them.
type tally struct{ edits, stops, excuses map[string]int }

func TestConvertedCodeIsNeverWorseThanCount(t *testing.T) {
	all := tally{map[string]int{}, map[string]int{}, map[string]int{}}
	for seed := uint64(0); seed*historiesPerModule < *histories && !t.Failed(); seed++ {
		r := rand.New(rand.NewPCG(seed, 1))
		m := generateModule(r)
		original := parse(m.source)
		converted, hasNames := convert(t, m, original, r.IntN(2) == 0)
		for range historiesPerModule {
			simulate(t, &editor{Rand: r, module: m}, original, converted, hasNames, all)
		}
		if t.Failed() {
			t.Logf("seed %d:\n%s", seed, converted.FileOf(converted.Outputs["host"].Range()).Source)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(all.edits)) {
		t.Logf("%-36s %7d edits, %5.1f%% stop", kind, all.edits[kind], 100*float64(all.stops[kind])/float64(all.edits[kind]))
	}
	t.Log("Edits that read as other edits:", all.excuses)
}

func simulate(t *testing.T, e *editor, original, converted *config.Module, hasNames bool, all tally) {
	t.Helper()
	s := step{module: e.module, hasNames: hasNames}
	count, keyed := &simulator{Module: original, ids: new(int)}, &simulator{Module: converted, ids: new(int)}
	opening := e.opening()
	for i := range 2 + editsPerHistory {
		kind := pick(e.Rand, allEdits...)
		if s.after = e.edit(s.before, kind); i < 2 {
			s.after, kind = opening[i], []string{"create", "delete"}[i]
		} else if len(s.before.items) < 2 {
			kind = "insert"
		}
		nextCount, counted, err := count.apply(s.after.variables(e.module))
		if err != nil {
			t.Fatalf("the original fails: %v\n%s", err, e.source)
		}
		nextKeyed, found, err := keyed.apply(s.after.variables(e.module))
		s.count[1], s.converted[1] = counted, found
		report := func(what ...any) {
			t.Helper()
			t.Errorf("%s: %v\nfrom %s\nto   %s", kind, what, s.before.json(e.module), s.after.json(e.module))
		}
		isSingle, row := slices.Contains(singleEdits, kind) && !e.hasParallel, kind
		if e.hasParallel {
			row += ", with parallel lists"
		}
		if all.edits[row]++; errors.Is(err, errStopped) && !isSingle {
			all.stops[row]++
			continue // The user undoes the edit.
		} else if err != nil {
			report(err)
			return
		}
		losses, excuses := s.losses()
		if isResize := kind == "insert" || kind == "delete"; isResize && !e.repeats {
			losses = append(losses, s.disturbed()...)
		}
		for _, excuse := range slices.Compact(excuses) {
			all.excuses[excuse]++
		}
		if leaks := slices.Concat(secretsAdded(nextCount.printed, nextKeyed.printed),
			secretsAdded(nextCount.stored, nextKeyed.stored)); leaks != nil || losses != nil {
			report("loses", losses, "and gives away", leaks)
			return
		}
		count, keyed, s.before, s.count[0], s.converted[0] = nextCount, nextKeyed, s.after, counted, found
	}
}

// secretsAdded returns the secrets that one text has and another lacks.
func secretsAdded(original, converted string) (added []string) {
	known := secret.FindAllString(original, -1)
	for _, found := range secret.FindAllString(converted, -1) {
		if !slices.Contains(known, found) {
			added = append(added, found)
		}
	}
	return added
}
