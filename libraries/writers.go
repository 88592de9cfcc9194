package libraries

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"hash"
	"io"
	"maps"
	"mime/multipart"
	"slices"
	"strings"
)

func (Probes) MultiWriter(m Table) string {
	var text strings.Builder
	w := io.MultiWriter(io.Discard, &text)
	for k := range m {
		fmt.Fprintln(w, k)
	}
	return text.String()
}

func (Probes) MultiWriterBeside(m Table) string {
	var scratch, text strings.Builder
	fmt.Fprintln(io.MultiWriter(&scratch, &text), "keys")
	for k := range m {
		fmt.Fprintln(&scratch, k)
	}
	return text.String()
}

func (Probes) BufferedOrNot(m Table) string {
	h := sha256.New()
	buffered := bufio.NewWriter(h)
	var w io.Writer = h
	if len(m) > 2 {
		w = buffered
	}
	for k := range m {
		fmt.Fprintln(w, k)
	}
	check(buffered.Flush())
	return string(h.Sum(nil))
}

func (Probes) BufferReset(m Table) string {
	h := sha256.New()
	w := bufio.NewWriter(io.Discard)
	w.Reset(h)
	for k := range m {
		fmt.Fprintln(w, k)
	}
	check(w.Flush())
	return string(h.Sum(nil))
}

type digester struct {
	sum hash.Hash
	out *bufio.Writer
}

func (Probes) BufferInField(m Table) string {
	d := &digester{sum: sha256.New()}
	d.out = bufio.NewWriter(d.sum)
	for k := range m {
		fmt.Fprintln(d.out, k)
	}
	check(d.out.Flush())
	return string(d.sum.Sum(nil))
}

func (Probes) Base64(m Table) string {
	var text strings.Builder
	w := base64.NewEncoder(base64.StdEncoding, &text)
	for k := range m {
		fmt.Fprintln(w, k, k)
	}
	return text.String()
}

func (Probes) Gzip(m Table) string {
	var buf bytes.Buffer
	w := must(gzip.NewWriterLevel(&buf, gzip.NoCompression))
	for k := range m {
		fmt.Fprintln(w, k)
	}
	check(w.Close())
	return buf.String()
}

func (Probes) Zip(m Table) string {
	var buf bytes.Buffer
	archive := zip.NewWriter(&buf)
	for k := range m {
		must(archive.CreateHeader(&zip.FileHeader{Name: k}))
	}
	check(archive.Close())
	return digest(buf.Bytes())
}

func (Probes) ZipMember(m Table) string {
	var buf bytes.Buffer
	archive := zip.NewWriter(&buf)
	w, err := archive.CreateHeader(&zip.FileHeader{Name: "keys"})
	check(err)
	for k := range m {
		fmt.Fprintln(w, k)
	}
	check(archive.Close())
	return digest(buf.Bytes())
}

func (Probes) ZipSorted(m Table) string {
	var buf bytes.Buffer
	archive := zip.NewWriter(&buf)
	for _, k := range slices.Sorted(maps.Keys(m)) {
		must(archive.CreateHeader(&zip.FileHeader{Name: k}))
	}
	check(archive.Close())
	return digest(buf.Bytes())
}

func (Probes) Tar(m Table) string {
	var buf bytes.Buffer
	archive := tar.NewWriter(&buf)
	for k := range m {
		check(archive.WriteHeader(&tar.Header{Name: k}))
	}
	check(archive.Close())
	return digest(buf.Bytes())
}

func (Probes) Multipart(m Table) string {
	var buf bytes.Buffer
	form := multipart.NewWriter(&buf)
	check(form.SetBoundary("boundary"))
	for k := range m {
		check(form.WriteField(k, k))
	}
	check(form.Close())
	return buf.String()
}

func (Probes) TruncateAll(m Table) string {
	var buf bytes.Buffer
	for k := range m {
		buf.WriteString(line(k))
	}
	size := buf.Len()
	buf.Truncate(0) //nolint:gocritic // the call under test
	fmt.Fprint(&buf, size)
	return buf.String()
}

func (Probes) TruncateEnd(m Table) string {
	var buf bytes.Buffer
	for k := range m {
		buf.WriteString(line(k))
	}
	buf.Truncate(buf.Len() - 1)
	return buf.String()
}

func chomp(buf *bytes.Buffer) { buf.Truncate(buf.Len() - 1) }

func (Probes) TruncateEndInHelper(m Table) string {
	var buf bytes.Buffer
	for k := range m {
		buf.WriteString(line(k))
	}
	chomp(&buf)
	return buf.String()
}
