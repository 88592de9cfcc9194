// Code generated for a fixture. DO NOT EDIT.

package directives

func generated(m map[string]bool) bool {
	//mapmutcheck:ignore
	for range m {
	}
	for k, done := range m {
		if !done {
			return false
		}
		delete(m, k)
	}
	return true
}
