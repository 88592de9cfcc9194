package imports

func Keys(set map[string]int) (keys []string) {
	for k := range set {
		keys = append(keys, k)
	}
	return keys
}
