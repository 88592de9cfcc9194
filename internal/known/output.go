package known

import (
	"go/types"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/spelling"
)

// This file is about the ways in which programs show data to people, and to their clients.

// Stdout names the variable that the functions in Prints write to.
const Stdout = "os.Stdout"

// Streams maps the variables and functions that return a standard stream to what writing there is.
var Streams = map[string]Sink{
	Stdout:                          Printed,
	"os.Stderr":                     Warned,
	"github.com/fatih/color.Output": Printed,
	cobra + "OutOrStdout":           Printed,
	cobra + "OutOrStderr":           Printed,
	cobra + "ErrOrStderr":           Warned,
	"flag.FlagSet.Output":           Help,
}

const (
	cobra   = "github.com/spf13/cobra.Command."
	printfs = "Print Printf Println"
)

// Prints holds the functions that write their arguments to a program's normal output.
var Prints = setOf(
	"fmt.", printfs,
	cobra, printfs,
	spew+".", "Dump Print Printf Println ConfigState.Dump ConfigState.Print ConfigState.Printf ConfigState.Println",
	"github.com/fatih/color.", "Black Blue Cyan Green Magenta Red White Yellow",
	"github.com/fatih/color.Color.", printfs,
	"github.com/pterm/pterm.", printfs+" Printfln",
	"github.com/mitchellh/cli.Ui.", "Output",
	"github.com/hashicorp/cli.Ui.", "Output",
)

// toolkits holds the modules, without their versions, that draw tables and user interfaces.
var toolkits = setOf(
	"charm.land/", "bubbles glamour huh lipgloss",
	"github.com/charmbracelet/", "bubbles glamour huh lipgloss",
	"github.com/", "AlecAivazis/survey manifoldco/promptui c-bata/go-prompt ktr0731/go-fuzzyfinder pterm/pterm "+
		"rivo/tview derailed/tview gizak/termui jroimartin/gocui awesome-gocui/gocui "+
		"olekukonko/tablewriter jedib0t/go-pretty gosuri/uitable rodaine/table aquasecurity/table ryanuber/columnize",
	"fyne.io/", "fyne",
)

func inToolkit(pkg *types.Package) bool {
	for dir := packagePath(pkg); strings.Contains(dir, "/"); dir = dir[:strings.LastIndex(dir, "/")] {
		if toolkits[dir] {
			return true
		}
	}
	return false
}

// IsWidget reports whether t belongs to a library that draws tables or user interfaces.
func IsWidget(t types.Type) bool { return namedType(t) != nil && inToolkit(namedType(t).Pkg()) }

// FillsWidget matches table.AddRow(...), list.AddItem(...) and the like.
func FillsWidget(fn *types.Func) bool {
	return isMethod(fn) && inToolkit(fn.Pkg()) && (spelling.StartsWithWord(fn.Name(), "add", "append", "row", "child") || fn.Name() == "SetCell")
}

var replies = setOf(
	"github.com/gin-gonic/gin.Context.", "JSON IndentedJSON PureJSON XML YAML HTML String Data",
	"github.com/labstack/echo/v4.Context.", "JSON JSONPretty XML HTML String Render Blob",
	"github.com/gofiber/fiber/v2.Ctx.", "JSON XML Render Send SendString",
	"github.com/gofiber/fiber/v3.Ctx.", "JSON XML Render Send SendString",
	"github.com/go-chi/render.", "JSON XML HTML PlainText Render RenderList Respond",
	"github.com/emicklei/go-restful/v3.Response.", "WriteEntity WriteAsJson WriteHeaderAndEntity",
)

// outputRow returns the row of a function that shows its arguments, or sends them to a database.
func outputRow(fn *types.Func, name string) (SinkRow, bool) {
	params := slices.Collect(fn.Signature().Params().Variables())
	first, last := 0, len(params)-1
	if isMethod(fn) {
		first, last = 1, len(params)
	}
	// The wrappers of database/sql and the flag packages keep the names of these parameters.
	named := func(names ...string) int {
		return first + slices.IndexFunc(params, func(p *types.Var) bool {
			return slices.Contains(names, p.Name()) && p.Type() == types.Typ[types.String]
		})
	}
	switch pkg := packagePath(fn.Pkg()); {
	case replies[name]:
		return SinkRow{Replied, first, last}, true
	case inToolkit(fn.Pkg()):
		return SinkRow{Displayed, 0, last}, !FillsWidget(fn) && !Prints[name] && !spelling.StartsWithWord(fn.Name(), "width", "height", "size")
	case pkg == "flag" || pkg == "github.com/spf13/pflag":
		return SinkRow{Help, named("usage"), named("usage")}, named("usage") >= first
	case isMethod(fn) && spelling.StartsWithWord(fn.Name(), "exec", "query", "prepare"):
		return SinkRow{Query, named("query", "sql"), named("query", "sql")}, named("query", "sql") >= first
	}
	return SinkRow{}, false
}

// ResultSink returns the kind of sink that the first result of fn is, since a
// framework calls fn and takes the result there.
func ResultSink(fn *types.Func) Sink {
	sig := fn.Signature()
	switch {
	case !isMethod(fn) || sig.Results().Len() == 0:
	case IsMarshalMethod(fn):
		return Marshalled
	case fn.Name() == "View" && sig.Params().Len() == 0:
		return Displayed // Bubble Tea
	case fn.Exported() && sig.Params().Len() == 2 && sig.Results().Len() == 2 &&
		isMessage(sig.Params().At(1).Type()) && isMessage(sig.Results().At(0).Type()):
		return Replied // gRPC
	}
	return NoSink
}

func isMessage(t types.Type) bool { return hasMethod(t, "ProtoMessage") }

// IsErrorMethod reports whether fn returns the text of an error.
func IsErrorMethod(fn *types.Func) bool { return isMethod(fn) && fn.Name() == "Error" }

// Draws reports whether fn belongs to a library that draws tables or user interfaces.
func Draws(fn *types.Func) bool { return inToolkit(fn.Pkg()) }

// TabWriter names the type that lines text up in columns.
const TabWriter = "text/tabwriter.Writer"
