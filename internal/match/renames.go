package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyedtf/terraform-provider-keyed/internal/message"
)

const givenAsRename = "given by --rename"

// renamedTo returns the new instance that a --rename flag, OLD=NEW, makes of an old one. A
// key may hold "=" too, so the flag is compared whole.
func (c *collection) renamedTo(old *instance, flag string) *instance {
	key, isOld := strings.CutPrefix(cty.NormalizeString(flag), old.key.Text()+"=")
	if in := c.newByKey[key]; isOld && in != nil && old.key.IsName() && old.sameAddress == nil && in.sameAddress == nil {
		return in
	}
	return nil
}

// findRenames makes the claims of --rename.
func findRenames(c *collection) []claim {
	var claims []claim
	for _, flag := range c.options.Renames {
		for _, old := range c.olds {
			if in := c.renamedTo(old, flag); in != nil {
				claims = append(claims, same(old, in, ByRename, givenAsRename))
			}
		}
	}
	return claims
}

// checkRenames reports a flag that fits no block, unless its moves are written already.
func (a *analysis) checkRenames() error {
	for _, flag := range a.options.Renames {
		if !slices.ContainsFunc(a.visited, func(c *collection) bool {
			return slices.ContainsFunc(c.olds, func(old *instance) bool {
				return c.renamedTo(old, flag) != nil || originalKey(old)+"="+currentKey(old) == flag
			})
		}) {
			return message.Error(fmt.Sprintf("--rename %s fits no block: none loses the first key and gains the second.",
				message.Quote(flag)),
				"Write it as OLD=NEW, with the keys as the plan shows them, and make the edit first.")
		}
	}
	return nil
}

// addRenameNote points out that one name leaves a collection as another arrives.
func (c *collection) addRenameNote(o *Outcome) {
	olds, news := filter(c.olds, (*instance).unmatched), c.unmatchedNew()
	if len(olds) != 1 || len(news) != 1 || !olds[0].key.IsName() ||
		!news[0].key.IsName() || isDigits(currentKey(olds[0])) && c.keyIssuer() != nil {
		return
	}
	o.Notes = append(o.Notes, Note{
		Address: olds[0].address(),
		Text: fmt.Sprintf(
			"it is destroyed as %s is created. If that is the same item, keep its objects by running migrate with", news[0].key),
		Flag: "--rename " + message.ShellQuote(message.Visible(currentKey(olds[0])+"="+currentKey(news[0]))),
	})
}
