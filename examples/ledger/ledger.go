// Package ledger is a small example with a map-order bug in it.
package ledger

// A Ledger tracks the invoices that are waiting for payment.
type Ledger struct {
	waiting map[string]int // amount by invoice
}

// Settled forgets the invoices that are paid, and reports whether all were.
func (l *Ledger) Settled(paid map[string]int) bool {
	for invoice, amount := range l.waiting {
		if paid[invoice] < amount {
			return false
		}
		delete(l.waiting, invoice)
	}
	return true
}
