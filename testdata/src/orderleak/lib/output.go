package lib

import "fmt"

func Print(m map[string]int) {
	for k := range m {
		fmt.Println(k)
	}
}
