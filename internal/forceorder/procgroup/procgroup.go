// Package procgroup runs a command so that what it starts does not outlive it.
// A command is run dozens of times, and each run may leave a server behind.
package procgroup
