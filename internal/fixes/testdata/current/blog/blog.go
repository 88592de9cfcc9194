package blog

var posts []string

func Send(post string) { posts = append(posts, post) }
