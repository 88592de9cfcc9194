module example.com/fixtures

go 1.26

require (
	github.com/google/go-cmp v0.7.0
	github.com/onsi/gomega v1.44.0
	github.com/stretchr/testify v1.12.1
	golang.org/x/exp v0.0.0-20260718201538-764159d718ef
	gotest.tools/v3 v3.5.2
)

require (
	example.com/shelf v0.0.0
	github.com/ryanuber/columnize v2.1.2+incompatible
	github.com/stretchr/objx v0.5.3 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/net v0.56.0 // indirect
	golang.org/x/text v0.38.0 // indirect
	k8s.io/apimachinery v0.0.0
	sigs.k8s.io/controller-runtime v0.0.0
)

replace sigs.k8s.io/controller-runtime => ./_stubs/controller-runtime

replace k8s.io/apimachinery => ./_stubs/apimachinery

replace example.com/shelf => ./_stubs/shelf
