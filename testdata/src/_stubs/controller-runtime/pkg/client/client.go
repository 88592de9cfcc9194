// Package client has the import path and the one signature by which the analysis
// knows controller-runtime. The real package would bring all of Kubernetes with it.
package client

import "context"

type (
	ObjectList interface{ Len() int }
	ListOption interface{ Apply() }
)

type Reader interface {
	List(context.Context, ObjectList, ...ListOption) error
}
