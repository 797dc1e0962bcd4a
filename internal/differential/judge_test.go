package differential

import (
	"cmp"
	"fmt"
	"slices"
)

// Objects has the IDs of each block's instances, in the items' order.
type objects map[string][]string

// A step is one edit, and what it did under count and in the converted code.
type step struct {
	module
	hasNames      bool
	before, after inputs
	// halfway is set if an edit between those was applied only in part.
	halfway          *inputs
	count, converted [2]objects
}

// losses returns the objects that count kept with their items, and the converted code did
// not. It also returns why any such loss could not have been avoided.
func (s step) losses() (losses, excuses []string) {
	for to, it := range s.after.items {
		from := slices.IndexFunc(s.before.items, func(old item) bool { return old.serial == it.serial })
		for _, block := range s.blocks {
			kept := func(o [2]objects) bool { return from >= 0 && o[0][block][from] == o[1][block][to] }
			if !kept(s.count) || kept(s.converted) {
				continue
			}
			if excuse := s.anyExcuse(s.before.items[from], it); excuse != "" {
				excuses = append(excuses, excuse)
			} else {
				losses = append(losses, fmt.Sprintf("%s of item %d", block, it.serial))
			}
		}
	}
	return losses, excuses
}

func (s step) identities(in inputs) (all []string) {
	for _, it := range in.items {
		all = append(all, s.identityOf(it))
	}
	return all
}

func (s step) anyExcuse(old, now item) string {
	if s.halfway == nil {
		return s.excuse(old, now)
	}
	first, second := s, s
	first.after, second.before = *s.halfway, *s.halfway
	between := s.halfway.items[slices.IndexFunc(s.halfway.items, func(it item) bool { return it.serial == now.serial })]
	return cmp.Or(first.excuse(old, between), second.excuse(between, now))
}

// excuse allows for a rename under names, and for the edits that nobody could tell from
// another edit, for which the result is right.
func (s step) excuse(old, now item) string {
	olds, news, was, is := s.identities(s.before), s.identities(s.after), s.identityOf(old), s.identityOf(now)
	isResized := isSubsequence(olds, news) || isSubsequence(news, olds)
	isReordered := slices.Equal(slices.Sorted(slices.Values(olds)), slices.Sorted(slices.Values(news)))
	switch {
	case s.hasNames && was != is:
		return "a rename under names"
	case was != is && (slices.Contains(olds, is) || slices.Contains(news, was)) &&
		(s.identity != "nothing" || isResized || isReordered):
		return "one item became what another had been"
	case was == is && isResized && max(copies(olds, was), copies(news, was)) > 1:
		return "one of several equal items came or went"
	}
	return ""
}

func copies(all []string, one string) int {
	return len(slices.DeleteFunc(slices.Clone(all), func(other string) bool { return other != one }))
}

func isSubsequence(shorter, longer []string) bool {
	for _, one := range longer {
		if len(shorter) > 0 && shorter[0] == one {
			shorter = shorter[1:]
		}
	}
	return len(shorter) == 0
}

// disturbed returns the objects that an insertion or deletion took from the other items.
func (s step) disturbed() (taken []string) {
	for to, it := range s.after.items {
		from := slices.IndexFunc(s.before.items, func(old item) bool { return old.serial == it.serial })
		for _, block := range []string{"host", "mount"} {
			if from >= 0 && s.converted[0][block][from] != s.converted[1][block][to] {
				taken = append(taken, fmt.Sprintf("%s of item %d", block, it.serial))
			}
		}
	}
	return taken
}
