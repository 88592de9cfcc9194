// Package hooks runs callbacks that its callers cannot see.
package hooks

var Registered []func(string)

func Resolve(name string) string {
	for _, hook := range Registered {
		hook(name)
	}
	return name
}
