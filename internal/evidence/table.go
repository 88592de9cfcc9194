package evidence

import (
	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
)

// Evidence holds the reasons to expect harm. A row stays while two thirds of its findings
// on unseen code are worth fixing, unless it is right by construction or is about a sweep.
var Evidence = []*Row{
	{
		"delete-or-stop", "One condition on the entry chooses between deleting it and leaving the loop.",
		on(hazard.PartialSweep), unless(deletesOrStops, isRolledBack),
	},
	{
		"stops-for-state", "The loop stops because of an entry's state, and does not report which entry that was.",
		on(hazard.PartialSweep, hazard.OneOfMany), unless(stopsForState, isRolledBack, startsAgain),
	},
	{
		"key-grows", "The new key extends the old one, so a second visit changes it again.",
		on(hazard.Rekeying), unless(keyGrows, maySkipNewValues),
	},
	{
		"stored-then-deleted", "The old key is deleted after the new one is stored, so an entry is lost if a second visit leaves its key unchanged.",
		on(hazard.Rekeying), unless(storedThenDeleted, maySkipNewValues),
	},
	{
		"entries-clash", "Two entries of a map literal overlap or collide.",
		on(hazard.PatternTable, hazard.Replacer, hazard.ChainedReplacement, hazard.CollidingKeys), unless(entriesClash, mayHaveOneOrder),
	},
	{
		"filled-at-run-time", "The patterns are added at run time, so two of them may match one string.",
		on(hazard.PatternTable), filledAtRunTime,
	},
	{
		"stops-after-first", "The loop stops once its slice has one element, although it has code to append more.",
		on(hazard.AnyExit), startsSlice,
	},
	{
		"yes-or-no", "The function returns a bool, and the first entry that qualifies decides it.",
		on(hazard.ConflictingVerdicts), answersYesOrNo,
	},
	{
		"fixes-one", "The loop updates one entry, and does not report which.",
		on(hazard.FirstDifference), tellsNothing,
	},
	{
		"hashed", "Equal contents are expected to have equal hashes.",
		on(hazard.Hash), unless(always, mayHaveOneOrder, travelsAlong),
	},
	{
		"kept-in-step", "The function compares the data with a saved copy, and saves it if they differ.",
		on(hazard.Comparison), unless(otherPartyIsKept, mayHaveOneOrder),
	},
	{
		"key-outlives-call", "The string is a key of a map that other calls also use.",
		on(hazard.Key), unless(keyOutlivesCall, mayHaveOneOrder),
	},
	{
		"paired-with-kept", "The other slice of the pair was stored by an earlier call.",
		on(hazard.Position), unless(pairedWithKept, mayHaveOneOrder, travelsAlong),
	},
	{
		"page", "Each call builds the slice again and cuts it at the caller's offset, so pages overlap or have gaps.",
		on(hazard.Position), unless(isPage, mayHaveOneOrder),
	},
	{
		"source-file", "The output is source code, which people commit and review. Imports do not count, since gofmt sorts them; this goes by name too.",
		on(hazard.Generated), unless(always, mayHaveOneOrder, listsImports),
	},
	{
		"ranked-by-count", "The slice is sorted only by a count, a flag or a coarse time, which often tie. This goes by name, to tell a count from an ID or a priority.",
		on(hazard.TiedRanking), unless(rankedByCount, mayNotArrive, (*hazard.Hazard).IsInherited),
	},
	{
		"ranked-and-cut", "The slice is sorted only by a score and then cut, so a tie decides which entries are kept.",
		on(hazard.TiedRanking), unless(rankedAndCut, mayNotArrive, (*hazard.Hazard).IsInherited),
	},
	{
		"best-by-count", "The score is a count, and counts tie. This goes by name, to tell a count from a serial number.",
		on(hazard.TiedMaximum), unless(bestByCount, weighsBest),
	},
	{
		"on-screen", "A person sees it in a table, a prompt or a user interface.",
		on(hazard.Listing), unless(endsAt(known.Displayed), isSortedLater, mayNotArrive, (*hazard.Hazard).IsInherited),
	},
	{
		"in-template", "The slice is passed to a template, which probably ranges over it.",
		on(hazard.Listing), unless(endsAt(known.Template), listsImports, mayNotArrive, (*hazard.Hazard).IsInherited),
	},
	{
		"line-per-entry", "Each entry makes a line of the file, and people read and compare lines.",
		on(hazard.Stored), unless(hasStep(flow.Lines), listsImports, mayNotArrive, (*hazard.Hazard).IsInherited),
	},
	{
		"numbers-shown", "The function writes the numbers into a string or an output.",
		on(hazard.Numbering), numbersShown,
	},
	{
		"sweep-cut-short", "The test expects one state after a partial sweep, and its data does not rule out the others.",
		on(hazard.MapState), unless(sweepCutShort, isRetried, isConditional, isLenient),
	},
	{
		"sweep-fails", "The test fills the map with several entries, makes the sweep fail, and expects one of the states that it can leave.",
		on(hazard.MapState), unless(sweepFailsInTest, isRetried, isLenient),
	},
	{
		"two-in-order", "The test expects parts from two entries in one order.",
		on(hazard.Ordered), unless(twoInOrder, mayHaveOneOrder, isBehindInterface, isTied, isConditional, isLenient),
	},
	{
		"position-named", "The test expects, at one index, a value that only one entry has. This goes by name: a field called ID tells entries apart.",
		on(hazard.Indexed), unless(positionNamed, mayHaveOneOrder, isBehindInterface, isTied, isConditional),
	},
	{
		"two-candidates", "Two entries of the fixture would each end the loop, and the test accepts only one.",
		on(hazard.ExactPick), twoCandidates,
	},
	{
		"output-shows-two", "The expected output shows two entries.",
		on(hazard.Example), unless(outputShowsTwo, mayHaveOneOrder, isTied),
	},
}
