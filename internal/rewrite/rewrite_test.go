package rewrite_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/config/configtest"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/lint"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
)

// A choice is an entry in an archive's decisions.json, which has them by the family's first
// block. A family with no entry gets numbers.
type choice struct {
	decision.Decision
	// Moves and Slots are for the planned state.
	Moves map[string]string
	Slots map[string]int
}

// Each archive has a configuration, and under want/ the files that change and a report.
func TestArchives(t *testing.T) {
	configtest.Golden(t, func(t *testing.T, source *config.Tree) (files []txtar.File) {
		scope := facts.Scope{Numbered: true, Named: true}
		if exists("terraform.tfstate") {
			scope.Deployed = []*config.Tree{source}
		}
		choices := readChoices(t)
		for block, c := range choices {
			if c.To == decision.Fleet {
				scope.Fleets = append(scope.Fleets, source.Root().Block(block))
			}
		}
		root := decide(t, facts.OfTrees([]*config.Tree{source}, scope)[0], choices)
		result, err := rewrite.Rewrite([]rewrite.Root{root}, rewrite.Options{UpTo: 1})
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range result.Changes {
			files = append(files, txtar.File{Name: change.Path, Data: change.After})
		}
		return append(files, txtar.File{Name: "report", Data: []byte(report(root.Set, result))})
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func readChoices(t *testing.T) (choices map[string]choice) {
	if text, err := os.ReadFile("decisions.json"); err == nil {
		if err := json.Unmarshal(text, &choices); err != nil {
			t.Fatal(err)
		}
	}
	return choices
}

func decide(t *testing.T, tree *facts.Tree, choices map[string]choice) (root rewrite.Root) {
	var all []decision.Decision
	obstacles := rewrite.FindObstacles(tree)
	for _, f := range tree.Families() {
		c := choices[f.ID().Block]
		c.Family, c.To = f, cmp.Or(c.To, decision.Numbers)
		if why := obstacles.ToAny[f.ID()]; why != "" {
			c.Decision = c.Refused(why)
		} else if why := cmp.Or(obstacles.ToNames[f.ID()], obstacles.ToPlannedNames[f.ID()]); why != "" && c.HasNames() {
			c.Decision = c.Refused(why)
		} else if c.Decision = c.With(c.Hints); c.Reading.Refusal != "" && c.To == decision.Numbers {
			c.Decision = c.Refused(c.Reading.Refusal)
		}
		all = append(all, c.Decision)
		for _, from := range slices.Sorted(maps.Keys(c.Moves)) {
			root.Moves = append(root.Moves, address.Move{From: parse(t, from), To: parse(t, c.Moves[from])})
		}
		if c.Slots != nil {
			root.Slots = append(root.Slots, rewrite.SlotsImport{Family: f.ID(), Indexes: c.Slots})
		}
	}
	root.Set = decision.NewSet(tree, all)
	return root
}

func parse(t *testing.T, text string) address.Address {
	at, err := address.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func report(decisions decision.Set, result rewrite.Result) string {
	var text strings.Builder
	for _, d := range decisions.All {
		if !d.Converts() {
			fmt.Fprintf(&text, "%s is left: %s\n", d.ID().Block, d.Refusal)
			continue
		}
		fmt.Fprintf(&text, "%s has keys from %s\n", d.ID().Block, result.Converted[d.ID()].Keys)
	}
	for _, m := range decisions.Tree.Modules {
		for _, finding := range lint.FollowingPosition(result.After(m.Module)) {
			fmt.Fprintf(&text, "%s:%d: %s\n", finding.File, finding.Line, finding.Message)
		}
	}
	return text.String() + strings.Join(result.Notes, "\n")
}
