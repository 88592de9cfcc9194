// Package labels has the import path and the one type by which the analysis
// knows Kubernetes' generated listers.
package labels

type Selector interface{ Empty() bool }
