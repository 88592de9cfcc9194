package blog

func Send(string) {}
