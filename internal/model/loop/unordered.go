package loop

import (
	"go/types"

	"github.com/mapmutcheck/mapmutcheck/internal/model/program"
)

// declaredWalk returns the walk of a function that is declared unordered and has
// no result to say that of, so that its callback must be meant:
//
//	//mapmutcheck:unordered
//	Each(visit func(name string) bool) error
func declaredWalk(fn *types.Func) *Walk {
	if program.HasData(fn.Signature().Results()) {
		return nil
	}
	for i, param := range program.Params(fn) {
		callback, ok := program.Core(param.Type()).(*types.Signature)
		if !ok {
			continue
		}
		walk := &Walk{Callback: i, Value: callback.Params().Len()}
		if results := callback.Results(); results.Len() == 1 && program.IsBool(results.At(0).Type()) {
			walk.Stop = OnFalse
		} else if results.Len() > 0 && program.IsError(results.At(results.Len()-1).Type()) {
			walk.Stop = OnError
		}
		return walk
	}
	return nil
}
