// Package proof names the reasons for which the model drops a hazard. Unlike
// evidence, a proof holds at every level.
package proof

import "go/token"

// A Proof says why order cannot matter. The zero Proof says that it can.
type Proof struct{ Name, Sentence string }

// All lists the proofs.
var All []Proof

func define(name, sentence string) Proof {
	All = append(All, Proof{name, sentence})
	return Proof{name, sentence}
}

// None is the lack of a proof.
var None Proof

// The proofs about a loop.
var (
	SingleEntry = define("single-entry", "there is at most one entry")
	SameWork    = define("same-work", "the loop looks at no key and no value")
	PinnedKey   = define("pinned-key", "only one entry can get here")
	LastEntry   = define("last-entry", "the loop is left only once its map is empty")
	SameOutcome = define("same-outcome", "the outcome is the same whichever entry leaves here, and nothing is left half done")
	NeverRead   = define("never-read", "what is changed here is not read once the loop has ended")
	OwnPlace    = define("own-place", "each entry has a place of its own to change")
	Commutes    = define("commutes", "the changes come to the same in any order")
	Concurrent  = define("concurrent", "goroutines run in no order anyway")
	OnlyLogged  = define("only-logged", "what a logging library writes is no result")
	NoEffect    = define("no-effect", "the loop changes nothing and runs to its end")
)

// The proofs about a list or text that is in map order.
var (
	Sorted     = define("sorted", "the sort leaves no tie")
	OrderBlind = define("order-blind", "this comes to the same in any order")
	OrderFree  = define("order-free", "the assertion holds in every order or in none")
)

// An Applied proof has cleared the code at Pos.
type Applied struct {
	Proof
	Pos token.Pos
}

// Unordered is the author's word, which moves the question to the callers.
var Unordered = define("unordered", "a directive says that the result is in no order, so each caller answers for it")
