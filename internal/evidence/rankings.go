package evidence

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/effect"
	"github.com/mapmutcheck/mapmutcheck/internal/model/hazard"
	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file holds the predicates about sorts that can tie.

// sortedByName goes by the last thing that a sort compares. Those before it are known to tie, or it would not be there.
func sortedByName(h *hazard.Hazard) bool {
	return slices.ContainsFunc(h.Trail().Sorts(), func(by *effect.Comparison) bool {
		endsWithScore := !by.Unknown && len(by.Keys) > 0 && rates(by.Keys[len(by.Keys)-1])
		return !by.Inconsistent && !endsWithScore
	})
}

// isByScore reports whether a sort compares nothing but things that rate the entries.
func isByScore(by *effect.Comparison) bool {
	return !by.Unknown && len(by.Keys) > 0 && !slices.ContainsFunc(by.Keys, func(key effect.SortKey) bool { return !rates(key) })
}

// rates takes a number that is sorted upwards for an ID or a position, unless its name says otherwise.
func rates(key effect.SortKey) bool {
	switch key.Scale {
	case effect.Integer, effect.Fraction:
		return namesMeasure(key.Name) || key.Descending && !namesSerial(key.Name)
	case effect.Flag, effect.CoarseTime:
		return true
	}
	return false
}

func lastSort(h *hazard.Hazard) *effect.Comparison {
	sorts := h.Trail().Sorts()
	return sorts[len(sorts)-1]
}

func rankedByCount(h *hazard.Hazard) bool {
	by := lastSort(h)
	seldomTies := func(key effect.SortKey) bool { return key.Scale == effect.Fraction || namesPriority(key.Name) }
	return isByScore(by) && !slices.ContainsFunc(by.Keys, seldomTies)
}

func rankedAndCut(h *hazard.Hazard) bool { return isByScore(lastSort(h)) && h.Sink.Kind.IsPositional() }

// bestByCount matches if n > most { best, most = k, n }, for a whole number. The longest
// text is left out: to take the longest match is how a pattern table is mended.
func bestByCount(h *hazard.Hazard) bool {
	score := h.Score
	t := score.Value.Type()
	if measured := h.Loop.Func.LenOperand(score.Value); measured != nil && program.IsText(measured.Type()) {
		return false
	}
	return score.Operator == token.GTR && program.IsInteger(t) && !known.IsTime(t) && !namesSerial(nameOf(h.Loop, score.Value))
}

// weighsBest reports whether the function looks for a tie, or holds the best score against a number that it has computed:
//
//	} else if n == most { tie = true }
//	if 2*most <= len(votes) { return none }
func weighsBest(h *hazard.Hazard) bool {
	l := h.Loop
	isBest := func(v ssa.Value) bool { return slices.Contains(h.Score.Versions, v) }
	for instr := range l.Func.Instructions() {
		op, ok := instr.(*ssa.BinOp)
		if !ok || !isBest(op.X) && !isBest(op.Y) {
			continue
		}
		isAgainstConstant := program.Constant(op.X) != nil || program.Constant(op.Y) != nil
		switch _, compares := program.Negated[op.Op]; {
		case op.Op == token.EQL && !isAgainstConstant:
			return true
		case !l.Contains(op) && (op.Op == token.MUL || compares && !isAgainstConstant):
			return true
		}
	}
	return false
}
