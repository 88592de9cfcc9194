package flakyassert

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/labels"
)

type NodeLister interface {
	List(labels.Selector) ([]string, error)
}

type fakeLister []string

func (l fakeLister) List(labels.Selector) ([]string, error) { return l, nil }

func nodeNames(lister NodeLister) []string {
	names, _ := lister.List(nil)
	return names
}

// A real lister has a map behind it, but the fake keeps its order.
func TestFakeLister(t *testing.T) {
	assert.Equal(t, []string{"a", "b"}, nodeNames(fakeLister{"a", "b"}))
}
