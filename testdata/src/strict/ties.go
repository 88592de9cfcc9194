package strict

func winner(votes map[string]float64) string {
	best, most := "", 0.0
	for name, n := range votes { // want `map order decides between entries that tie`
		if n > most {
			best, most = name, n
		}
	}
	return best
}
