package finding

import "flag"

// A Level says how much reason there is to expect harm from a finding. The levels
// are ordered: a user who asks for one gets the findings of those before it too.
type Level int

const (
	// Default findings are those that a maintainer would fix.
	Default Level = iota
	// Review findings are those that a careful colleague would ask about.
	Review
	// Strict findings show only that map order can reach a result or an effect.
	Strict
)

// String returns the level's name, which is that of its flag if it has one.
func (l Level) String() string { return [...]string{"default", "review", "strict"}[l] }

// LevelFlags are the switches by which a user asks for a level.
type LevelFlags struct{ Review, Strict bool }

// Level returns the level that the switches ask for.
func (f LevelFlags) Level() Level {
	switch {
	case f.Strict:
		return Strict
	case f.Review:
		return Review
	}
	return Default
}

// Register adds -review and -strict to flags, with the present values as their defaults.
func (f *LevelFlags) Register(flags *flag.FlagSet) {
	flags.BoolVar(&f.Review, "review", f.Review, "also report the loops that a careful reviewer would ask about")
	flags.BoolVar(&f.Strict, "strict", f.Strict, "report every loop that is not proved harmless")
}
