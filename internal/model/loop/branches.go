package loop

import (
	"math/big"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// This file finds the branches on which a block is control dependent.

// A certainty says whether a block leads to some target within the iteration.
type certainty int

const (
	never certainty = iota
	sometimes
	always
)

// conditions returns the branches on which reaching target depends. One that leads
// there on either side, as a does in a && b || c, is listed with its first.
func (b *Body) conditions(target *ssa.BasicBlock) []program.Cond {
	before := b.blocks[:b.order[target]]
	leads := map[*ssa.BasicBlock]certainty{target: always}
	// An abort is no alternative to anything else: the loop is over.
	isAlternative := func(succ *ssa.BasicBlock) bool { return succ == target || !program.Aborts(succ) }
	for _, block := range slices.Backward(before) {
		var outcomes []certainty
		for _, succ := range successors(block) {
			if isAlternative(succ) && !b.goesRound(block, succ) {
				outcomes = append(outcomes, b.leadsFrom(succ, leads))
			}
		}
		if len(outcomes) == 0 {
			continue
		}
		if leads[block] = slices.Min(outcomes); leads[block] != slices.Max(outcomes) {
			leads[block] = sometimes
		}
	}

	var conditions []program.Cond
	onTheWay := b.dominators(target)
	for _, block := range before {
		succs := successors(block)
		if len(succs) != 2 || !isAlternative(succs[0]) || !isAlternative(succs[1]) {
			continue
		}
		var outcomes [2]certainty
		for i, succ := range succs {
			// To go round an inner loop passes over what is in it, and not what follows it.
			if outcomes[i] = b.leadsFrom(succ, leads); b.goesRound(block, succ) && (succ == target || outcomes[i] != always) {
				outcomes[i] = never
			}
		}
		towards := succs[0]
		if outcomes[1] > outcomes[0] {
			towards = succs[1]
		}
		c, ok := b.Func.Edge(block, towards)
		if ok && (outcomes[0] != outcomes[1] || outcomes[0] == sometimes && !b.rejoins(block, onTheWay)) {
			conditions = append(conditions, c)
		}
	}
	return conditions
}

func (b *Body) leadsFrom(succ *ssa.BasicBlock, leads map[*ssa.BasicBlock]certainty) certainty {
	if succ == b.header {
		return never
	}
	return leads[succ]
}

// goesRound reports whether an edge is the back edge of an inner loop.
func (b *Body) goesRound(from, to *ssa.BasicBlock) bool {
	i, inside := b.order[to]
	return inside && to != b.header && i <= b.order[from]
}

// rejoins reports whether all the paths from a branch meet again in one of the given
// blocks, as those of an if statement without an exit do.
func (b *Body) rejoins(branch *ssa.BasicBlock, meetings *big.Int) bool {
	if b.unavoidable == nil {
		b.findUnavoidable()
	}
	i := b.order[branch]
	return new(big.Int).And(b.unavoidable[i], meetings).BitLen() > i+1
}

// dominators returns the other blocks of an iteration that it passes to get to target, as bits by their order.
func (b *Body) dominators(target *ssa.BasicBlock) *big.Int {
	set := new(big.Int)
	for block := target.Idom(); block != nil && b.order[block] > 0; block = block.Idom() {
		set.SetBit(set, b.order[block], 1)
	}
	return set
}

// findUnavoidable computes the post-dominators within an iteration. A path that aborts does not count.
func (b *Body) findUnavoidable() {
	all := big.NewInt(-1)
	b.unavoidable = slices.Repeat([]*big.Int{all}, len(b.blocks))
	for changed := true; changed; {
		changed = false
		for i, block := range slices.Backward(b.blocks) {
			set := new(big.Int)
			if !b.mayBeLast(block) {
				set.Set(all)
				for _, succ := range successors(block) {
					set.And(set, b.unavoidable[b.order[succ]])
				}
			}
			if set.SetBit(set, i, 1).Cmp(b.unavoidable[i]) != 0 {
				b.unavoidable[i], changed = set, true
			}
		}
	}
}

// mayBeLast reports whether an iteration can end with block, other than by an abort.
func (b *Body) mayBeLast(block *ssa.BasicBlock) bool {
	return b.endsIteration(block) || !program.Aborts(block) && (len(block.Succs) == 0 || slices.ContainsFunc(block.Succs, b.isOutside))
}

func (b *Body) isOutside(block *ssa.BasicBlock) bool {
	_, inside := b.order[block]
	return !inside
}
