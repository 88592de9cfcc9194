package asserts

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stretchr/testify/suite"
	gotest "gotest.tools/v3/assert"
)

type id int

var (
	got  = []string{"b", "a"}
	want = []string{"a", "b"}
)

func TestFixedTestify(t *testing.T) {
	assert.Equal(t, want, got)                // want OrderFreeAssertion
	require.Equalf(t, want, got, "run %d", 1) // want OrderFreeAssertion
	assert.New(t).EqualValues(want, got)      // want OrderFreeAssertion
}

type listSuite struct{ suite.Suite }

func (s *listSuite) TestList() {
	s.Equal(want, got)           // want OrderFreeAssertion
	s.Require().Equal(want, got) // want OrderFreeAssertion
}

func TestFixedSuite(t *testing.T) { suite.Run(t, new(listSuite)) }

func TestFixedGomega(t *testing.T) {
	g := NewWithT(t)
	g.Expect(got).To(Equal(want))                                          // want OrderFreeAssertion
	g.Expect([][]int{{1, 2}}).WithOffset(0).Should(Equal([][]int{{1, 2}})) // want OrderFreeAssertion
}

func TestFixedCmp(t *testing.T) {
	if diff := cmp.Diff(want, got); diff != "" { // want OrderFreeAssertion
		t.Error(diff)
	}
	if !cmp.Equal([]id{1, 2}, []id{2, 1}) { // want OrderFreeAssertion
		t.Fatal("differ")
	}
}

func TestFixedGotestTools(t *testing.T) {
	gotest.DeepEqual(t, got, want) // want OrderFreeAssertion
}

func pair() (x, y []string) { return got, want }

func declined(t *testing.T, table any, opts []cmp.Option) {
	assert.NotEqual(t, want, got)                // want OrderFreeAssertion: the assertion may be negated; sort both sides first
	assert.Equal(t, table, got)                  // want OrderFreeAssertion: the operands are not slices of one type; sort both sides first
	assert.Equal(t, "ab", "ba")                  // want OrderFreeAssertion: the operands are not slices of one type; sort both sides first
	assert.Equal(t, []byte("ab"), []byte("ba"))  // want OrderFreeAssertion: the order of bytes is their meaning; sort where they are produced
	assert.New(t).Equal(pair())                  // want OrderFreeAssertion: the operands are not slices of one type; sort both sides first
	assert.Same(t, want, got)                    // want OrderFreeAssertion: the assertion has no form that ignores order; sort both sides first
	Expect(got).NotTo(Equal(want))               // want OrderFreeAssertion: the assertion may be negated; sort both sides first
	Expect(got).To(Not(Equal(want)))             // want OrderFreeAssertion: the matcher is not a plain Equal; use one that ignores order, such as ConsistOf
	Expect([]any{nil}).To(Equal([]any{nil}))     // want OrderFreeAssertion: the elements are interface values, which ConsistOf may take for matchers; sort both sides first
	gotest.DeepEqual(t, got, want, opts...)      // want OrderFreeAssertion: sorting could clash with the other options; add cmpopts.SortSlices if it does not
	gotest.DeepEqual(t, [][]int{}, [][]int{nil}) // want OrderFreeAssertion: the elements are not strings or integers; sort them by something that tells them apart

	if cmp.Equal(want, got) { // want OrderFreeAssertion: the assertion may be negated; sort both sides first
		t.Error("same")
	}
	if cmp.Diff(want, got) == "" { // want OrderFreeAssertion: the assertion may be negated; sort both sides first
		t.Error("same")
	}
	ConsistOf := 1
	Expect(got).To(Equal(want), ConsistOf) // want OrderFreeAssertion: ConsistOf is not available here; make the change by hand
}

func Example_fixed() { // want UnorderedOutput
	// The output: one name a line.
	for _, name := range got {
		fmt.Println(name)
	}

	// Output:
	// a
	// b
}

func Example_slice() { // want UnorderedOutput: the order may show within a line; sort what is printed
	fmt.Println(len(got))
	fmt.Println(got)
	// Output:
	// 2
	// [a b]
}

func Example_none() { // want UnorderedOutput: the function is not an example with ordered output; sort what it prints
	fmt.Println(got)
}
