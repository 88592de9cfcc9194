package evidence

import (
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/flow"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
)

// Witnesses holds the rows that speak for a default finding.
var Witnesses = []*Row{
	{
		"delete-or-stop", "One test of the entry chooses between deleting it and leaving the loop.",
		on(hazard.PartialSweep), deletesOrStops,
	},
	{
		"stops-for-state", "The loop stops because of the state that an entry is in, and tells nothing of that entry.",
		on(hazard.PartialSweep, hazard.OneOfMany), stopsForState,
	},
	{
		"key-grows", "The new key extends the old one, so a second visit changes it again.",
		on(hazard.Rekeying), keyGrows,
	},
	{
		"stored-then-deleted", "The old key is deleted after the new one is stored, so a second visit loses an entry whose key stays as it is.",
		on(hazard.Rekeying), storedThenDeleted,
	},
	{
		"entries-clash", "Two entries of the constant table cannot both have their way.",
		on(hazard.PatternTable, hazard.Replacer, hazard.ChainedReplacement, hazard.CollidingKeys), entriesClash,
	},
	{
		"filled-at-run-time", "The patterns come from outside, so nothing keeps two of them from matching one text.",
		on(hazard.PatternTable), filledAtRunTime,
	},
	{
		"stops-after-first", "The loop is left once its list has one element, although it has the code to add more.",
		on(hazard.AnyExit), startsList,
	},
	{
		"first-to-succeed", "The entries are functions that are tried until one succeeds, so their order is a priority.",
		on(hazard.AnyExit), firstToSucceed,
	},
	{
		"yes-or-no", "The function answers yes or no, and the first entry to have a say decides which.",
		on(hazard.ConflictingVerdicts), answersYesOrNo,
	},
	{
		"mends-one", "The loop brings one entry up to date, and does not tell which.",
		on(hazard.FirstDifference), tellsNothing,
	},
	{
		"hashed", "A sum is there to be the same for the same contents.",
		on(hazard.Hash), always,
	},
	{
		"kept-in-step", "The function compares the data with what it kept last time, and keeps it if they differ.",
		on(hazard.Comparison), otherPartyIsKept,
	},
	{
		"key-outlives-call", "The text is a key of a map that other calls look in, with their own order.",
		on(hazard.Key), keyOutlivesCall,
	},
	{
		"paired-with-kept", "The other list of the pair was stored by an earlier call.",
		on(hazard.Position), pairedWithKept,
	},
	{
		"page", "The list is made anew for each call and cut from a start that the caller gives, so the pages do not fit.",
		on(hazard.Position), isPage,
	},
	{
		"source-file", "The text is source code, which people commit and review.",
		on(hazard.Generated), always,
	},
	{
		"ranked-by-count", "The list is sorted by a count, a flag or a coarse time alone, and those tie. This reads a name, to tell a count from an ID or a priority.",
		on(hazard.TiedRanking), rankedByCount,
	},
	{
		"ranked-and-cut", "The list is sorted by a score alone and then cut, so a tie decides which entries are kept.",
		on(hazard.TiedRanking), rankedAndCut,
	},
	{
		"no-ordering", "The comparator can put each of two elements first, so the list is not sorted at all.",
		on(hazard.TiedRanking), isNoOrdering,
	},
	{
		"best-by-count", "The score is a count, and counts tie. This reads a name, to tell a count from a serial number.",
		on(hazard.TiedMaximum), bestByCount,
	},
	{
		"printed", "A person reads it on standard output.",
		on(hazard.Listing), endsAt(known.Printed),
	},
	{
		"on-screen", "A person sees it in a table, a prompt or a user interface.",
		on(hazard.Listing), endsAt(known.Displayed),
	},
	{
		"help-text", "It is part of the help. On standard error this reads a name, such as usage.",
		on(hazard.Listing), isHelp,
	},
	{
		"in-reply", "The list is what a client has asked for. One member of a larger reply, or lines written one by one, are mostly for programs and diagnostics.",
		on(hazard.Listing), isListInReply,
	},
	{
		"in-template", "A template that is given a list goes through it.",
		on(hazard.Listing), endsAt(known.Template),
	},
	{
		"line-per-entry", "Each entry makes a line of the file, and people read and compare lines.",
		on(hazard.Stored), hasStep(flow.Lines),
	},
	{
		"written-to-output", "It is written to a writer that stands for standard output. This reads a name, such as that of a field called Out.",
		on(hazard.Escape), isWrittenToOutput,
	},
	{
		"defines-schema", "The statement makes a table, a view or an index, which keeps the order of its columns.",
		on(hazard.SQL), definesSchema,
	},
	{
		"drawn", "Each entry is styled for a table or a user interface on its way.",
		on(hazard.Escape), hasStep(flow.Drawn),
	},
	{
		"two-keys-one-place", "The branches for two keys assign to one variable, so the later key wins.",
		on(hazard.Conflict), hasTwin,
	},
	{
		"numbers-shown", "The function writes the numbers into a text.",
		on(hazard.Numbering), numbersShown,
	},
	{
		"sweep-cut-short", "The test has entries that are swept and one that blocks, and expects one of the states that this can leave.",
		on(hazard.MapState), sweepCutShort,
	},
	{
		"state-pinned", "The test fills the map with several entries, and expects one of the states that the loop can leave.",
		on(hazard.MapState), statePinned,
	},
	{
		"two-in-order", "The test expects parts from two entries in one order.",
		on(hazard.Ordered), twoInOrder,
	},
	{
		"position-named", "The test expects at one position what only one entry has. This reads a name: a field called ID tells entries apart.",
		on(hazard.Indexed), positionNamed,
	},
	{
		"two-candidates", "Two entries of the fixture would each end the loop, and the test accepts only one.",
		on(hazard.ExactPick), twoCandidates,
	},
	{
		"output-shows-two", "The expected output shows two entries.",
		on(hazard.Example), outputShowsTwo,
	},
}

// Idioms holds the rows that speak against one.
var Idioms = []*Row{
	{
		"lookup", "The entry has to equal something that was given, and such code takes it that only one does.",
		on(hazard.PartialSweep, hazard.OneOfMany, hazard.FirstDifference, hazard.ConflictingVerdicts), isLookup,
	},
	{
		"argument-rejected", "The loop fails with an error on a map that it was given, which the caller then throws away.",
		on(hazard.PartialSweep), rejectsArgument,
	},
	{
		"makes-room", "The loop runs only when the map is full, and any entry may go.",
		on(hazard.OneOfMany), makesRoom,
	},
	{
		"guarded-store", "A test of the entry comes before the store, and is there to tell old keys from new.",
		on(hazard.Rekeying), isGuarded,
	},
	{
		"failure-is-no-answer", "One of the two answers follows an error.",
		on(hazard.ConflictingVerdicts), answerFollowsFailure,
	},
	{
		"serves-tests", "The code is part of a test, which minds the order only where it asserts on it.",
		outsideTests, servesTests,
	},
	{
		"sorted-by-name", "The list is sorted by something other than a score, such as a name or an ID, which no two entries share.",
		slices.Concat(travelling, shown), sortedByName,
	},
	{
		"sorted-elsewhere", "The function sorts the list on another way, and callers that mind the order take that one.",
		slices.Concat(travelling, shown), hasStep(flow.AlsoSorted),
	},
	{
		"other-value", "On other ways the function gives something else, and code that minds the order and works takes those.",
		travelling, hasStep(flow.Optional, flow.Dispatched),
	},
	{
		"one-match", "An entry is listed only if it equals something given, and only one does.",
		travelling, hasStep(flow.Selected),
	},
	{
		"list-per-group", "Each entry picks a list, and most lists get one.",
		slices.Concat(leaks, on(hazard.Indexed, hazard.Example)), hasStep(flow.Grouped),
	},
	{
		"unseen-step", "On its way the order passes through code that cannot be read, and may not come out.",
		slices.Concat(travelling, shown), hasStep(flow.Assumed),
	},
	{
		"error-text", "It is part of an error, which people read once. This also reads a name, such as that of a function called validate.",
		shown, isAboutErrors,
	},
	{
		"progress-report", "The loop prints as it works, or when the work fails, which makes a log.",
		on(hazard.Listing, hazard.Escape), hasStep(flow.Progress),
	},
	{
		"developer-tool", "The program is one of the project's own scripts. This reads a name, that of a folder such as hack or scripts.",
		on(hazard.Listing, hazard.Escape), isDeveloperTool,
	},
	{
		"sorted-for-work", "The sort only settles in which order some work is done, and entries that tie are independent.",
		on(hazard.TiedRanking), isWorkedThrough,
	},
	{
		"for-debugging", "It is for a developer. This reads a name, such as that of a function called dump, or a flag or a package called debug.",
		slices.Concat(shown, on(hazard.PatternTable)), isForDebugging,
	},
	{
		"harm-done-before", "A callee has printed or ranked the list already, and only there can it be mended.",
		shown, (*hazard.Hazard).IsInherited,
	},
	{
		"in-dependency", "The loop is in another module, and the caller gets no list from it that it could sort.",
		slices.Concat(shown, on(hazard.Key)), isOutOfReach,
	},
	{
		"formatter-sorts-imports", "The text is an import block, and gofmt sorts those.",
		on(hazard.Generated), hasStep(flow.ImportBlock),
	},
	{
		"travels-along", "The data is also handed on as it is, so its checksum or the reply to it fits its order.",
		on(hazard.Hash, hazard.Position), travelsAlong,
	},
	{
		"server-sorts", "The list is from a Kubernetes client. Outside a controller that asks the API server, which sorts.",
		on(hazard.Position, hazard.Key, hazard.Generated), mayAskServer,
	},
	{
		"faked-in-tests", "The list comes from an interface, behind which a test has a fake that keeps its order.",
		on(hazard.Ordered, hazard.Indexed), isBehindInterface,
	},
	{
		"fixture-without-ties", "The list is sorted, and a test that passes most of the time has no tie in it.",
		on(hazard.Ordered, hazard.Indexed, hazard.Example), isTied,
	},
	{
		"swept-again", "The sweep is repeated while the test waits, so in the end it gets to every entry.",
		on(hazard.MapState), isRetried,
	},
	{
		"either-order", "The test looks which way the order went before it asserts.",
		on(hazard.Ordered, hazard.Indexed), isConditional,
	},
	{
		"lenient-options", "The comparison has options that may sort or skip the list.",
		on(hazard.Ordered, hazard.MapState), isLenient,
	},
}

var (
	// leaks are the rules about order that reaches a sink.
	leaks      = on(hazard.Hash, hazard.Generated, hazard.Key, hazard.Comparison, hazard.Position, hazard.Replacer)
	travelling = slices.Concat(leaks, on(hazard.Ordered, hazard.Indexed, hazard.Example))
	// shown are the rules about order that people or other systems get to see.
	shown        = on(hazard.Listing, hazard.TiedRanking, hazard.SQL, hazard.Stored, hazard.Escape)
	outsideTests = slices.Concat(leaks, shown, on(hazard.OneOfMany, hazard.ChainedReplacement, hazard.Numbering,
		hazard.PatternTable, hazard.AnyExit, hazard.TiedMaximum, hazard.Conflict))
)

func on(rules ...hazard.Kind) []hazard.Kind { return rules }
