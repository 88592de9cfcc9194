package place

import "testing"

func TestCutPrefix(t *testing.T) {
	for _, test := range []struct {
		path, prefix, rest Path
		ok                 bool
	}{
		{"/a/b", "/a", "/b", true},
		{"/ab", "/a", "", false},
		{"/a", "/a/b", "", false},
		{"/[=1]/b", "/[#0]", "/b", true},
		{"/[#1]", "/[]", "", true},
		{"/[=1]", "/[=2]", "", false},
		{"/[]", "/a", "", false},
	} {
		if rest, ok := test.path.CutPrefix(test.prefix); rest != test.rest || ok != test.ok {
			t.Errorf("%q.CutPrefix(%q) = %q, %v; want %q, %v", test.path, test.prefix, rest, ok, test.rest, test.ok)
		}
	}
}

func TestGeneralKeepsConstants(t *testing.T) {
	path := Field("rows") + VariableIndex(3) + ConstantIndex(`"a/b"`)
	if got := path.General(); got != Field("rows")+AnyElement+ConstantIndex(`"a/b"`) || got.Len() != 3 || got.IsDefinite() {
		t.Errorf("got %q, of %d steps", got, got.Len())
	}
}

func TestIsRecursive(t *testing.T) {
	for path, want := range map[Path]bool{"/next/next": true, "/next/[]/next/id": true, "/next/nextID": false, "/[]/[]": false} {
		if path.IsRecursive() != want {
			t.Errorf("%q.IsRecursive() = %v", path, !want)
		}
	}
}
