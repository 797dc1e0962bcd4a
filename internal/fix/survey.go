package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/decision"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
	"github.com/keyedtf/terraform-provider-keyed/internal/message"
	"github.com/keyedtf/terraform-provider-keyed/internal/rewrite"
)

// A survey is what the source alone says.
type survey struct {
	dialect   config.Dialect
	obstacles rewrite.Obstacles
	// decisions gives numbers to each family that was asked for, unless it has an obstacle.
	decisions decision.Set
}

func (f Fix) survey(ctx context.Context) (survey, error) {
	dialect := f.Stack.FolderDialect()
	if !f.NoPlan {
		if f.Stack.Missing != nil {
			return survey{}, f.Stack.Missing
		}
		dialect = f.Stack.Dialect(ctx)
	}
	tree, err := load(f.Stack.Dir, dialect)
	if err != nil {
		return survey{}, err
	}
	return f.surveyOf(tree, dialect)
}

func (f Fix) surveyOf(tree *facts.Tree, dialect config.Dialect) (survey, error) {
	var problems message.Problems
	s, keys := survey{dialect: dialect}, map[*facts.Family][][]string{}
	for _, given := range f.KeyPaths {
		keys[familyNamed(tree, "--key", given.Block, &problems)] = given.Paths
	}
	f.checkPools(tree, &problems)
	chosen := map[*facts.Family]bool{}
	for _, at := range f.Only {
		chosen[familyNamed(tree, "--only", at, &problems)] = true
	}
	s.obstacles = rewrite.FindObstacles(tree)
	var all []decision.Decision
	for _, family := range tree.Families() {
		d := decision.Decision{Family: family, To: decision.Numbers}
		if why := s.obstacles.ToAny[d.ID()]; why != "" {
			d = d.Refused(why)
		} else {
			d = d.With(facts.Hints{Key: keys[family], Pools: f.Pools})
		}
		if chosen[family] || len(f.Only) == 0 {
			all = append(all, d)
		}
	}
	s.decisions = decision.NewSet(tree, all)
	return s, problems.Err()
}

func (f Fix) checkPools(tree *facts.Tree, problems *message.Problems) {
	for _, pool := range f.Pools {
		var lists []string
		for _, family := range tree.Families() {
			lists = append(lists, family.ListsBeside()...)
		}
		if !slices.Contains(lists, pool) {
			problems.Add(fmt.Sprintf("--pool names %s, which no block reads by index beside the list that it counts.%s", message.Quote(pool), message.DidYouMean(pool, lists)),
				"Give the list as its module writes it, such as var.zones.")
		}
	}
}

// load refuses a configuration in which a file that might have to change cannot be read.
func load(dir string, dialect config.Dialect) (*facts.Tree, error) {
	source, err := config.Load(dir, dialect)
	if err != nil {
		return nil, err
	}
	if len(source.Root().Files) == 0 {
		return nil, message.Error("There is no configuration in this folder.", "Run fix in the folder of a module.")
	}
	tree := facts.OfTree(source)
	var problems message.Problems
	for _, m := range tree.Modules {
		for _, p := range m.Problems {
			if line := m.FileOf(p.At).Place(p.At.Start).Line; !m.Calls[0].Downloaded {
				problems.Add(fmt.Sprintf("%s, line %d: %s", p.At.Filename, line, p.Fact), p.Remedy+" No file was changed.")
			}
		}
	}
	return tree, problems.Err()
}

func familyNamed(tree *facts.Tree, flag string, at address.Address, problems *message.Problems) *facts.Family {
	if f := tree.FamilyAt(at); f != nil {
		return f
	}
	var names []string
	for _, f := range tree.Families() {
		names = append(names, blocksOf(f)...)
	}
	if _, block := tree.Find(at); block != nil {
		problems.Add(fmt.Sprintf("%s names %s, whose instances do not stand for a list's items.", flag, at), "Leave the flag out, or name another block.")
	} else {
		problems.Add(fmt.Sprintf("%s names %s, which is not in the configuration.%s", flag, at, message.DidYouMean(at.String(), names)),
			"Give a block's address from the root module, such as module.network.aws_subnet.this.")
	}
	return nil
}

// wholeItem is the path to an item itself.
const wholeItem = "*"

// KeyPaths are the attributes to name one block's family by.
type KeyPaths struct {
	Block address.Address
	Paths [][]string
}

// ParseKeyPaths reads the value of --key.
func ParseKeyPaths(text string) (KeyPaths, error) {
	cut := strings.LastIndexByte(text, '=')
	block, err := address.Parse(text[:max(cut, 0)])
	given := KeyPaths{Block: block}
	for path := range strings.SplitSeq(text[cut+1:], ",") {
		steps := strings.Split(path, ".")
		if text[cut+1:] == wholeItem {
			steps = nil
		}
		if err != nil || slices.ContainsFunc(steps, func(step string) bool { return !hclsyntax.ValidIdentifier(step) }) {
			return KeyPaths{}, errors.New("write it as ADDRESS=PATH or ADDRESS=PATH,PATH, as in aws_iam_user.this=team,name")
		}
		given.Paths = append(given.Paths, steps)
	}
	return given, nil
}
