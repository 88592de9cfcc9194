// Package statuses has a constant for each line of statuses.txt.
package statuses

//go:generate go run ./gen
