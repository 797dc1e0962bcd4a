package rewrite_test

import (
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
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
)

type choice struct {
	To                         string
	Paths                      []string
	HasSecrets, SometimesEmpty bool
	Longest                    int
	Moves                      map[string]string
	Slots                      map[string]int
}

func TestArchives(t *testing.T) {
	configtest.Golden(t, func(t *testing.T, tree *config.Tree) (files []txtar.File) {
		choices := map[string]choice{}
		if text, err := os.ReadFile("decisions.json"); err == nil {
			if err := json.Unmarshal(text, &choices); err != nil {
				t.Fatal(err)
			}
		}
		families, options := rewrite.Survey(tree), rewrite.Options{UpTo: 1}
		for _, f := range families {
			c := choices[f.Members[0].Address]
			if f.Longest = c.Longest; c.To != "" && f.WhyNoNames() != "" {
				f.Left = f.WhyNoNames()
			} else if c.To != "" {
				f.Naming = &rewrite.Naming{Paths: c.Paths, HasSecrets: c.HasSecrets, Plain: c.To == "plain", SometimesEmpty: c.SometimesEmpty}
			}
			for _, from := range slices.Sorted(maps.Keys(c.Moves)) {
				a, _ := address.Parse(from)
				b, _ := address.Parse(c.Moves[from])
				options.Moves = append(options.Moves, address.Move{From: a, To: b})
			}
			if c.Slots != nil {
				options.Slots = append(options.Slots, rewrite.SlotsImport{Family: f, Indexes: c.Slots})
			}
		}
		result := rewrite.Rewrite(tree, families, options)
		var report strings.Builder
		for _, f := range families {
			if f.Left != "" {
				fmt.Fprintf(&report, "%s is left: %s\n", f.Members[0].Address, f.Left)
				continue
			}
			fmt.Fprintf(&report, "%s has keys from %s\n", f.Members[0].Address, result.Converted[f].Keys)
			for _, remark := range result.Converted[f].FollowsPosition {
				fmt.Fprintf(&report, "  %s:%d: %s\n", remark.File, remark.Line, remark.Text)
			}
		}
		for _, change := range result.Changes {
			files = append(files, txtar.File{Name: change.Path, Data: change.After})
		}
		return append(files, txtar.File{Name: "report", Data: []byte(report.String())})
	})
}
