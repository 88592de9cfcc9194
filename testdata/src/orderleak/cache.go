package orderleak

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type podList struct{ Items []string }

func (l *podList) Len() int { return len(l.Items) }

func pods(ctx context.Context, c client.Reader) []string {
	var list podList
	if c.List(ctx, &list) != nil { // want `\[comparison\]`
		return nil
	}
	return list.Items
}

func updateStatus(ctx context.Context, c client.Reader, status *podList) {
	if now := pods(ctx, c); !slices.Equal(now, status.Items) {
		status.Items = now
	}
}

func sortedStatusChanged(ctx context.Context, c client.Reader, status []string) bool {
	return !slices.Equal(slices.Sorted(slices.Values(pods(ctx, c))), status)
}

type wrappedClient interface {
	List(client.ObjectList, ...client.ListOption) error
}

func podChecksum(c wrappedClient) [32]byte {
	var list podList
	_ = c.List(&list) // want `\[hash\]`
	return sha256.Sum256([]byte(strings.Join(list.Items, ",")))
}

// A tool that pages is likely to be asking the API server, which sorts.
func podPage(ctx context.Context, c client.Reader, offset, end int) []string {
	var list podList
	_ = c.List(ctx, &list)
	return list.Items[offset:end]
}

type NodeLister interface {
	List(labels.Selector) ([]string, error)
}

func nodePage(lister NodeLister, offset, end int) []string {
	nodes, _ := lister.List(nil) // want `\[position\]`
	return nodes[offset:end]
}

func patch(before, after []string) []string {
	if slices.Equal(before, after) {
		return nil
	}
	return after
}

// The comparison is a detail of a function that has another purpose.
func podPatch(ctx context.Context, c client.Reader, before []string) []string {
	return patch(before, pods(ctx, c))
}

// The client does not cache unstructured objects.
func objectsChanged(ctx context.Context, c client.Reader, status []string) bool {
	var list unstructured.UnstructuredList
	return c.List(ctx, &list) == nil && !slices.Equal(list.Items, status)
}
