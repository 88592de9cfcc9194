package loops

type applier interface {
	Apply(key string) error
	Fetch(key string, into *int) error
	Count(key string) (int, error)
}

type rollout struct {
	remote  applier
	pending map[string]int
}

func (r *rollout) conditionDoesTheWork() bool {
	for k := range r.pending { // want FinishSweep? would then do so for every entry that blocks
		if err := r.remote.Apply(k); err != nil {
			return false // exit
		}
		delete(r.pending, k)
	}
	return true
}

func (r *rollout) tryApply(k string) bool { return r.remote.Apply(k) == nil }

func (r *rollout) helperDoesTheWork() bool {
	for k := range r.pending { // want FinishSweep? would then do so for every entry that blocks
		if !r.tryApply(k) {
			return false // exit
		}
		delete(r.pending, k)
	}
	return true
}

func (r *rollout) isThere(k string) bool {
	var n int
	return r.remote.Fetch(k, &n) == nil && n > 0
}

func (r *rollout) answerInArgument() bool {
	for k := range r.pending { // want FinishSweep
		if !r.isThere(k) {
			return false // exit
		}
		delete(r.pending, k)
	}
	return true
}

func (r *rollout) count(k string) error {
	_, err := r.remote.Count(k)
	return err
}

func (r *rollout) answerInResult() bool {
	for k := range r.pending { // want FinishSweep
		if r.count(k) != nil {
			return false // exit
		}
		delete(r.pending, k)
	}
	return true
}
