// Package prepared holds replies that many ask for, each compressed and tagged once. It does not know what they say, or
// when they are out of date.
package prepared

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/gzip"
)

// JSON is a reply that never changes, and may be served to any number at once.
type JSON struct {
	gzip []byte
	// etag and gzipLength are values of headers.
	etag, gzipLength []string
	// plain is unpacked on first demand, since nearly no reader wants it.
	plain func() []byte
}

type compressor struct {
	plain  []byte
	packed bytes.Buffer
	writer *gzip.Writer
}

var compressors = sync.Pool{New: func() any {
	writer, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return &compressor{writer: writer}
}}

// Appended returns the reply that a function appends to a buffer.
func Appended(appendTo func([]byte) []byte) *JSON {
	c := compressors.Get().(*compressor)
	defer compressors.Put(c)
	c.plain = appendTo(c.plain[:0])
	c.packed.Reset()
	c.writer.Reset(&c.packed)
	// A bytes.Buffer takes every write.
	_, _ = c.writer.Write(c.plain)
	_ = c.writer.Close()
	packed := bytes.Clone(c.packed.Bytes())
	return &JSON{
		gzip: packed, gzipLength: []string{strconv.Itoa(len(packed))},
		// The tag is weak because it stands for both forms.
		etag: []string{`W/"` + strconv.FormatUint(xxhash.Sum64(c.plain), 36) + `"`},
		plain: sync.OnceValue(func() []byte {
			// What was just packed can be unpacked.
			reader, _ := gzip.NewReader(bytes.NewReader(packed))
			plain, _ := io.ReadAll(reader)
			return plain
		}),
	}
}

// Encode returns the reply that holds a value.
func Encode(value any) (*JSON, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return Appended(func(buffer []byte) []byte { return append(append(buffer, text...), '\n') }), nil
}

// Plain returns the JSON itself.
func (j *JSON) Plain() []byte { return j.plain() }

// Gzip returns the JSON, compressed.
func (j *JSON) Gzip() []byte { return j.gzip }

// ETag returns a tag that hashes the JSON, and so is the same on every node.
func (j *JSON) ETag() string { return j.etag[0] }

var (
	revalidated, byEncoding = []string{"private, no-cache"}, []string{"Accept-Encoding"}
	inJSON, inGzip          = []string{"application/json"}, []string{"gzip"}
)

// ServeHTTP answers with the JSON: compressed if the client takes that, and 304 if it has it.
func (j *JSON) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, body := w.Header(), j.gzip
	header["Etag"], header["Cache-Control"], header["Vary"] = j.etag, revalidated, byEncoding
	if held := r.Header.Get("If-None-Match"); held == "*" || strings.Contains(held, j.ETag()[len("W/"):]) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	header["Content-Type"] = inJSON
	if AcceptsGzip(r) {
		header["Content-Encoding"], header["Content-Length"] = inGzip, j.gzipLength
	} else {
		body = j.Plain()
		header.Set("Content-Length", strconv.Itoa(len(body)))
	}
	_, _ = w.Write(body) // A reader who has gone needs no answer.
}

// AcceptsGzip reports whether a client takes a compressed reply.
func AcceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		name, parameter, weighted := strings.Cut(coding, ";")
		if strings.EqualFold(strings.TrimSpace(name), "gzip") {
			return !weighted || strings.Trim(parameter, " qQ=0.") != ""
		}
	}
	return false
}
