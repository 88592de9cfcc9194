// Package config has several fixes in one file, which need the same new imports.
package config

import (
	"crypto/sha256"
	"fmt"
	"hash/fnv"
)

// Digest identifies the settings.
func Digest(settings map[string]string) []byte {
	h := sha256.New()
	for name, value := range settings {
		_, _ = fmt.Fprintf(h, "%s=%s\n", name, value)
	}
	return h.Sum(nil)
}

// Shard picks a shard for the labels.
func Shard(labels map[string]string) uint32 {
	h := fnv.New32a()
	for name, value := range labels {
		_, _ = h.Write([]byte(name + value))
	}
	return h.Sum32()
}

// Qualify puts each tag in the host's namespace.
func Qualify(tags map[string]string) {
	for name, value := range tags {
		tags["host_"+name] = value
		delete(tags, name)
	}
}
