package rewrite

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/keyedtf/terraform-provider-keyed/internal/address"
	"github.com/keyedtf/terraform-provider-keyed/internal/config"
	"github.com/keyedtf/terraform-provider-keyed/internal/facts"
)

// The CLI takes quadratic time over a module's moved blocks, so their number is
// kept near blocksPerModule.
const (
	blocksPerModule = 400
	mostIndexes     = 32
	fewestIndexes   = 8
)

// defaultOut is the file for the moves, unless the user names another.
const defaultOut = "moved.tf"

// addMovedBlocks writes the moves that are the same in every state: each index to the key
// that keyed_count starts it with, or to the name that a literal list has there.
func (m *moduleRewrite) addMovedBlocks(options Options) {
	var unknown int
	for _, c := range m.conversions {
		if !c.HasNames() && c.Existing == nil {
			unknown += len(filter(c.Members, (*facts.Member).HasCount))
		}
	}
	guess := min(mostIndexes, max(fewestIndexes, blocksPerModule/max(1, unknown)))
	older := map[string]bool{}
	for _, b := range m.Moves {
		older[b.From.String()] = true
	}
	var blocks []address.MovedBlock
	for _, c := range m.conversions {
		for _, member := range c.Members {
			for _, b := range c.movesOf(member, options.UpTo, guess) {
				if !older[b.From.String()] {
					blocks = append(blocks, b)
				}
			}
		}
	}
	if len(blocks) > 0 {
		m.needs(movedBlocks)
		m.files.addMoves(m.Module.Module, cmp.Or(options.Out, defaultOut), blocks,
			"These blocks take objects that were created under count to their keys.\n"+
				"Keep them until every state that uses this module has applied them.")
	}
}

func (c *conversion) movesOf(member *facts.Member, upTo, guess int) (blocks []address.MovedBlock) {
	keys := c.Literal
	if !c.HasNames() && member.HasCount() {
		covers := cmp.Or(upTo, guess)
		if c.Existing != nil {
			covers = max(upTo, c.Existing[member.Address])
		} else {
			covers = max(covers, c.Longest)
		}
		c.covers = max(c.covers, covers)
		for i := range covers {
			keys = append(keys, fmt.Sprint(i))
		}
	}
	kind, name, _ := strings.Cut(member.Address, ".")
	for i, key := range keys {
		from := address.Index(i)
		if !member.HasCount() {
			from = address.Name(fmt.Sprint(i))
		}
		blocks = append(blocks, address.MovedBlock{
			From: address.Relative{{Type: kind, Name: name, Key: from}},
			To:   address.Relative{{Type: kind, Name: name, Key: address.Name(key)}},
		})
	}
	return blocks
}

// addMoves appends moved blocks to a file of a module, and returns its path.
func (s fileSet) addMoves(m *config.Module, name string, blocks []address.MovedBlock, comment string) string {
	if !strings.HasSuffix(name, ".json") {
		path := s.add(m, name, indentedBy("# ", comment+"\n")+address.Format(blocks))
		s[path].moves += len(blocks)
		return path
	}
	path := s.open(m, name)
	f := s[path]
	f.comments = append(f.comments, strings.ReplaceAll(comment, "\n", " "))
	for i, b := range blocks {
		// In JSON these are addresses, and not templates, so nothing more is escaped.
		text, _ := json.Marshal(map[string]string{"from": b.From.String(), "to": b.To.String()})
		if i > 0 && slices.Equal(address.Address(b.From).Block(), address.Address(blocks[i-1].From).Block()) {
			f.jsonMoves[len(f.jsonMoves)-1] += ", " + string(text)
		} else {
			f.jsonMoves = append(f.jsonMoves, string(text))
		}
	}
	return path
}

// withJSONMoves returns a JSON file with a line of moves for each block. It may have moves
// already, and nothing else.
func (f *changedFile) withJSONMoves() string {
	lines := "  " + strings.Join(f.jsonMoves, ",\n  ") + "\n"
	if f.original == nil {
		comment, _ := json.Marshal(strings.Join(f.comments, " "))
		return `{"//": ` + string(comment) + `, "moved": [` + "\n" + lines + "]}\n"
	}
	source := string(f.original)
	end := strings.LastIndexByte(source, ']')
	return strings.TrimRight(source[:end], " \t\r\n") + ",\n" + lines + source[end:]
}

// holdsOnlyMoves reports whether a JSON file is a list of moves, with at most a comment.
func holdsOnlyMoves(source []byte) bool {
	var file struct {
		Comment string `json:"//"`
		Moved   []json.RawMessage
	}
	decoder := json.NewDecoder(strings.NewReader(string(source)))
	decoder.DisallowUnknownFields()
	return decoder.Decode(&file) == nil && len(file.Moved) > 0 && !strings.Contains(file.Comment, "]")
}
