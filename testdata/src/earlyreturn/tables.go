package earlyreturn

import (
	"net/netip"
	"path"
	"regexp"
	"strings"
)

var routes = map[string]int{"/api": 1, "/static": 2, "/api/v2": 3}

func route(url string) int {
	// reason: entries-clash
	for prefix, backend := range routes { // want `the first prefix in routes that matches wins, but "/api/v2" and "/api" can both match`
		if strings.HasPrefix(url, prefix) {
			return backend
		}
	}
	return 0
}

func language(file string) (name string) {
	for glob, lang := range map[string]string{"*.ts": "ts", "*.d.ts": "types"} { // want `the first glob in a map`
		if ok, _ := path.Match(glob, file); ok {
			name = lang
			break
		}
	}
	return name
}

var speeds = map[*regexp.Regexp]int{
	regexp.MustCompile(`^c4\.large$`): 4,
	regexp.MustCompile(`\.large$`):    1,
}

func speed(machine string) int {
	for re, speed := range speeds { // want `the first regexp in speeds`
		if re.MatchString(machine) {
			return speed
		}
	}
	return 0
}

var zones = map[netip.Prefix]string{
	netip.MustParsePrefix("192.0.2.0/24"):   "office",
	netip.MustParsePrefix("192.0.2.128/25"): "lab",
}

func zone(addr netip.Addr) string {
	for network, name := range zones { // want `the first network in zones`
		if network.Contains(addr) {
			return name
		}
	}
	return ""
}

// The suffixes that overlap give the same value, and the others do not overlap.
var packed = map[string]string{".gz": "gzip", ".tar.gz": "gzip", ".zip": "zip"}

func packer(file string) string {
	for suffix, tool := range packed {
		if strings.HasSuffix(file, suffix) {
			return tool
		}
	}
	return ""
}

// Any match gives the same answer.
func isRouted(url string) bool {
	// reason: same-outcome
	for prefix := range routes {
		if strings.HasPrefix(url, prefix) {
			return true
		}
	}
	return false
}
