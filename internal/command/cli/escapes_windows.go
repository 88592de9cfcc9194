package cli

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes asks the console to obey ANSI escape sequences, and reports
// whether it will.
func enableEscapes(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	console := windows.Handle(file.Fd())
	var mode uint32
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
