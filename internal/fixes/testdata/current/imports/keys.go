package imports

func Keys(map[string]int) []string { return nil }
