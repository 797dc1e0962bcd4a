package migrate

import "slices"

// After joins r with the report on a later plan, in which r's moves are written.
// The later plan has the last word on everything else, but forgotten instances
// are no longer in it.
func (r Report) After(later Report, forgot bool) Report {
	var joined Report
	places := map[string]int{}
	for _, o := range r {
		done := Outcome{Address: o.Address, Moves: o.Moves}
		if forgot {
			done.Gone = o.Gone
		}
		places[o.Address.String()], joined = len(joined), append(joined, done)
	}
	for _, o := range later {
		if i, ok := places[o.Address.String()]; ok {
			o.Moves, o.Gone = slices.Concat(joined[i].Moves, o.Moves), slices.Concat(joined[i].Gone, o.Gone)
			joined[i] = o
		} else {
			joined = append(joined, o)
		}
	}
	return filter(joined, Outcome.isNews)
}
