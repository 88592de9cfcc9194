//mapmutcheck:deterministic
package whole

func Any(m map[string]int) string {
	for k := range m { // want `\[any-exit\]`
		return k
	}
	return ""
}
