// Package ledger has a loop that stops half way, and a test that depends on where.
package ledger

// A Ledger tracks the invoices that are waiting for payment.
type Ledger struct {
	Waiting map[string]int // amount by invoice
}

// Settled forgets the invoices that are paid, and reports whether all were.
func (l *Ledger) Settled(paid map[string]int) bool {
	for invoice, amount := range l.Waiting {
		if paid[invoice] < amount {
			return false
		}
		delete(l.Waiting, invoice)
	}
	return true
}

// MayPay reports whether a member of the groups may pay invoices.
func MayPay(groups, banned, trusted map[string]bool) bool {
	for group := range groups {
		if banned[group] {
			return false
		}
		if trusted[group] {
			return true
		}
	}
	return false
}
