package match

// A verdict is what becomes of an old instance.
type verdict int

const (
	// stays at its address, as far as anything shows.
	stays verdict = iota
	// moves to an address that a moved block can take it to.
	moves
	// shifts in a way that no moved block can express: from a key that is still
	// declared, or to one that is occupied.
	shifts
	// probablyMoves has only equal attributes for evidence.
	probablyMoves
	isDropped
	isUnresolved
)

func (in *instance) verdict() verdict {
	switch to := in.matched(); {
	case to != nil && to != in.sameAddress && (in.sameAddress != nil || to.sameAddress != nil):
		return shifts
	case in.sameAddress != nil:
		return stays
	case to != nil:
		return moves
	case in.gone != nil:
		return isDropped
	case in.probableMatch() != nil:
		return probablyMoves
	default:
		return isUnresolved
	}
}

// probableMatch returns the claim that an old instance may be a new one, unless that new
// one has since been matched.
func (in *instance) probableMatch() *claim {
	if in.probable != nil && in.probable.new.unmatched() {
		return in.probable
	}
	return nil
}
