package evidence

import (
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
)

// Assumptions holds the reasons to expect no harm. Each is true of most code, and of
// none for certain. They are few and broad: a hazard that one covers is left to -strict.
var Assumptions = []*Row{
	{
		"any-error", "It does not matter which of several errors is returned, or how far a failed or cancelled loop got.",
		nil, concernsFailure,
	},
	{
		"separate-entries", "Calls for different entries are independent, and different entries share no memory.",
		nil, entriesAreSeparate,
	},
	{
		"one-match", "The loop looks for an entry that equals a given value, and only one does.",
		nil, isLookup,
	},
	{
		"unique-names", "No two entries have the same ID, name or time, so sorting by one has no ties, and using one as a key has no collisions.",
		nil, namesAreUnique,
	},
	{
		"any-may-go", "The loop evicts from a full map before the new entry is stored, and any entry may go.",
		nil, makesRoom,
	},
	{
		"leftovers-dropped", "The function discards what the loop left in the map, or only checks whether it is empty.",
		nil, isDiscarded,
	},
	{
		"new-keys-skipped", "A condition on the key skips the keys that the loop has added.",
		on(hazard.Rekeying, hazard.OtherEntry, hazard.Conflict), skipsNewKeys,
	},
	{
		"rounding", "Nobody minds the last digits of a floating-point sum.",
		on(hazard.Conflict), onlyRounds,
	},
	{
		"sorted-elsewhere", "The function sorts the slice on another path, and callers that need an order take that path.",
		nil, hasStep(flow.AlsoSorted),
	},
	{
		"diagnostics", "Nobody minds the order of a log, a warning or a progress report. This also goes by names such as Infof, dump and debug.",
		nil, isDiagnostic,
	},
	{
		"environment", "The order of a process's environment variables does not matter. This goes by names such as Env.",
		on(hazard.Escape), isEnvironment,
	},
	{
		"not-the-product", "Order does not matter in tests, examples and scripts, except in assertions. This also goes by folder names such as e2e and hack.",
		nil, isSideProject,
	},
	{
		"in-dependency", "Order inside another module does not matter, unless it returns a slice that this code could sort.",
		nil, isInDependency,
	},
}
