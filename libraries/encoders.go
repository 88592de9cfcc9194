package libraries

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/davecgh/go-spew/spew"
	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsoniter "github.com/json-iterator/go"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

func (Probes) JSON(m Table) string { return string(must(json.Marshal(m))) }

func (Probes) YAML(m Table) string { return string(must(yaml.Marshal(m))) }

func (Probes) Fmt(m Table) string { return fmt.Sprint(m) }

func message(m Table) *structpb.Struct {
	fields := map[string]*structpb.Value{}
	for k, v := range m {
		fields[k] = structpb.NewNumberValue(float64(v))
	}
	return &structpb.Struct{Fields: fields}
}

func (Probes) Proto(m Table) string { return digest(must(proto.Marshal(message(m)))) }

func (Probes) ProtoOneof(m Table) string {
	return digest(must(proto.Marshal(structpb.NewStructValue(message(m)))))
}

func (Probes) ProtoInterface(m Table) string {
	var msg proto.Message = message(m)
	return digest(must(proto.Marshal(msg)))
}

func (Probes) ProtoWithoutMap(m Table) string {
	return digest(must(proto.Marshal(wrapperspb.Int64(int64(len(m))))))
}

func (Probes) ProtoOtherOption(m Table) string {
	return digest(must(proto.MarshalOptions{AllowPartial: true}.MarshalAppend(nil, message(m))))
}

func (Probes) ProtoDeterministic(m Table) string {
	return digest(must(proto.MarshalOptions{Deterministic: true}.Marshal(message(m))))
}

func (Probes) ProtoDeterministicLater(m Table) string {
	var options proto.MarshalOptions
	options.Deterministic = true
	return digest(must(options.Marshal(message(m))))
}

func (Probes) ProtoRoundTrip(m Table) bool {
	var back structpb.Struct
	check(proto.Unmarshal(must(proto.Marshal(message(m))), &back))
	return proto.Equal(&back, message(m))
}

func (Probes) Gob(m Table) string {
	h := sha256.New()
	check(gob.NewEncoder(h).Encode(struct{ Rows []Table }{[]Table{m}}))
	return string(h.Sum(nil))
}

type hidden struct {
	Size  int
	table Table
}

func (Probes) GobUnexported(m Table) string {
	var buf bytes.Buffer
	check(gob.NewEncoder(&buf).Encode(hidden{len(m), m}))
	return buf.String()
}

type selfEncoding Table

func (s selfEncoding) GobEncode() ([]byte, error) { return json.Marshal(Table(s)) }

func (Probes) GobHook(m Table) string {
	var buf bytes.Buffer
	check(gob.NewEncoder(&buf).Encode(selfEncoding(m)))
	return buf.String()
}

func (Probes) GobRoundTrip(m Table) (back Table) {
	var buf bytes.Buffer
	check(gob.NewEncoder(&buf).Encode(m))
	check(gob.NewDecoder(&buf).Decode(&back))
	return back
}

func (Probes) GobRoundTripOfList(m Table) (back string) {
	var keys string
	for k := range m {
		keys += k //nolint:modernize // the loop under test
	}
	var buf bytes.Buffer
	check(gob.NewEncoder(&buf).Encode(keys))
	check(gob.NewDecoder(&buf).Decode(&back))
	return back
}

func (Probes) Jsoniter(m Table) string { return must(jsoniter.MarshalToString(m)) }

func (Probes) JsoniterFastest(m Table) string { return digest(must(jsoniter.ConfigFastest.Marshal(m))) }

var compatible = jsoniter.ConfigCompatibleWithStandardLibrary

func (Probes) JsoniterCompatible(m Table) string { return digest(must(compatible.Marshal(m))) }

func (Probes) JsoniterFrozen(m Table) string {
	return must(jsoniter.Config{EscapeHTML: true}.Froze().MarshalToString(m))
}

func (Probes) JsoniterFrozenSorted(m Table) string {
	return must(jsoniter.Config{SortMapKeys: true}.Froze().MarshalToString(m))
}

func (Probes) JsoniterEncoder(m Table) string {
	var text strings.Builder
	check(jsoniter.ConfigDefault.NewEncoder(&text).Encode(m))
	return text.String()
}

func (Probes) JsoniterEncoderSorted(m Table) string {
	var text strings.Builder
	encoder := compatible.NewEncoder(&text)
	check(encoder.Encode(m))
	return text.String()
}

func (Probes) JsoniterLeftOut(m Table) string {
	return must(jsoniter.MarshalToString(struct {
		Table Table `json:"-"`
	}{m}))
}

func (Probes) Spew(m Table) string { return spew.Sdump(hidden{table: m}) }

func (Probes) SpewFormat(m Table) string { return spew.Sprintf("%d %v", len(m), m) }

func (Probes) SpewConfig(m Table) string {
	var text strings.Builder
	config := spew.ConfigState{Indent: " "}
	must(config.Fprintf(&text, "%#v", m))
	return text.String()
}

func (Probes) SpewSorted(m Table) string { return (&spew.ConfigState{SortKeys: true}).Sdump(m) }

func (Probes) SpewSortedLater(m Table) string {
	config := spew.NewDefaultConfig()
	config.SortKeys = true
	return config.Sdump(m)
}

func (Probes) JSONv2(m Table) string { return digest(must(jsonv2.Marshal(m))) }

func (Probes) JSONv2Write(m Table) string {
	var text strings.Builder
	check(jsonv2.MarshalWrite(&text, m, jsontext.Multiline(true)))
	return text.String()
}

func (Probes) JSONv2Encode(m Table) string {
	var text strings.Builder
	check(jsonv2.MarshalEncode(jsontext.NewEncoder(&text), m))
	return text.String()
}

func (Probes) JSONv2Deterministic(m Table) string {
	return digest(must(jsonv2.Marshal(m, jsonv2.Deterministic(true), jsontext.Multiline(true))))
}
