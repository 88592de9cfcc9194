//go:build never

package platform

var maps []int
