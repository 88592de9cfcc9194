// Package unstructured stands in for the package of that name in Kubernetes.
package unstructured

type UnstructuredList struct{ Items []string }

func (l *UnstructuredList) Len() int { return len(l.Items) }
