package forceorder

import (
	"strings"
	"testing"
)

func TestParseTestOptions(t *testing.T) {
	for _, test := range []struct{ args, want string }{
		{"-fix ./a -race -run X --json ./b", "./a ./b -- -race -run=X"},
		{"-runs 3 -seed=4 -- -test.short -v -vet off", " -- -short"},
		{"-- -update -tags=a,b -golden dir", " -- -tags=a,b -args -update -golden dir"},
		{"-- -args -run X", " -- -args -run X"},
		{"-- -gcflags=a=-N -gcflags b=-l -race=false", " -- -gcflags=a=-N -gcflags=b=-l -race=false"},
		{"-- -short -args ./pkg word", " -- -short -args ./pkg word"},

		{"-- ./pkg", `error: "./pkg" is not a flag: packages go before the --`},
		{"-- -v ./pkg", `error: "./pkg" is not a flag`},
		{"-- -run X ./pkg", `error: "./pkg" is not a flag`},
		{"-- -golden=dir ./pkg", `error: "./pkg" is not a flag`},
		{"-- -update ./gotest", `error: "./gotest" looks like a package`},
		{"-- -update ./...", `error: "./..." looks like a package: packages go before the --; if it is a value, write -update=./...`},
		{"-- -golden dir ./pkg", `error: "./pkg" is not a flag`},
		{"-update", "error: flag provided but not defined: -update"},
		{"-runs", "error: flag needs an argument: -runs"},
		{"-- -run", "error: flag needs an argument: -run"},
		{"-run (", `error: invalid value "(" for flag -run: error parsing regexp`},
		{"-timeout 5", `error: invalid value "5" for flag -timeout: time: missing unit`},
		{"-count 0", `error: invalid value "0" for flag -count: want a positive number`},
		{"-- -coverprofile=c.out", "error: the go test flag -coverprofile is not supported"},
		{"-order random", `error: invalid value "random" for flag -order: unknown order`},
		{"-order ascending -loop f.go:1:1", `error: invalid value "f.go:1:1" for flag -loop: want LOOP=ORDER`},
		{"-loop f.go:1:1=ascending", "error: -loop needs -order"},
		{"-fix -order ascending", "error: -fix does not go with -order"},
	} {
		opts, err := parseTestOptions(strings.Fields(test.args))
		if err != nil {
			if got := "error: " + err.Error(); !strings.HasPrefix(got, test.want) {
				t.Errorf("%s: got %q, want %q", test.args, got, test.want)
			}
		} else if got := strings.Join(opts.args, " ") + " -- " + strings.Join(opts.flags.Args(), " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.args, got, test.want)
		}
	}
}
