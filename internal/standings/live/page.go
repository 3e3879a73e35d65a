package live

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/gzip"

	"podium/internal/standings/board"
)

// Page is one version of one page, shared by all who read it: nothing in it may be changed. Each
// of its encoded forms is made once, when first asked for, and outside the board's lock.
type Page struct {
	*board.Page
	load int

	encode, compress, wrap sync.Once
	json, gzip, reset      []byte
	// etag and gzipLength are values of headers.
	etag, gzipLength []string
}

// JSON returns the page as the API gives it.
func (p *Page) JSON() []byte {
	p.encode.Do(func() {
		cells := 0
		for i := range p.Rows {
			cells += len(p.Rows[i].Cells)
		}
		// The usual sizes of a task, a row and a cell spare the buffer its growing.
		p.json = p.AppendJSON(make([]byte, 0, 128+100*len(p.Tasks)+192*len(p.Rows)+48*cells))
	})
	return p.json
}

// ETag returns a tag that hashes the JSON, and so is the same on every node.
func (p *Page) ETag() string {
	p.Gzip()
	return p.etag[0]
}

// compressor has room for a page's JSON, which nearly no reader wants as it is.
type compressor struct {
	plain  []byte
	packed bytes.Buffer
	writer *gzip.Writer
}

var compressors = sync.Pool{New: func() any {
	writer, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return &compressor{writer: writer}
}}

// Gzip returns the JSON, compressed.
func (p *Page) Gzip() []byte {
	p.compress.Do(func() {
		c := compressors.Get().(*compressor)
		defer compressors.Put(c)
		c.plain = p.AppendJSON(c.plain[:0])
		c.packed.Reset()
		c.writer.Reset(&c.packed)
		// A bytes.Buffer takes every write.
		_, _ = c.writer.Write(c.plain)
		_ = c.writer.Close()
		p.gzip, p.gzipLength = bytes.Clone(c.packed.Bytes()), []string{strconv.Itoa(c.packed.Len())}
		// The tag is weak because it stands for both forms.
		p.etag = []string{`W/"` + strconv.FormatUint(xxhash.Sum64(c.plain), 36) + `"`}
	})
	return p.gzip
}

var (
	revalidated, byEncoding = []string{"private, no-cache"}, []string{"Accept-Encoding"}
	inJSON, inGzip          = []string{"application/json"}, []string{"gzip"}
)

// ServeHTTP answers with the page: compressed if the client takes that, and 304 if it has it.
func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, body := w.Header(), p.Gzip()
	header["Etag"], header["Cache-Control"], header["Vary"] = p.etag, revalidated, byEncoding
	if held := r.Header.Get("If-None-Match"); held == "*" || strings.Contains(held, p.etag[0][len("W/"):]) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	header["Content-Type"] = inJSON
	if acceptsGzip(r.Header.Get("Accept-Encoding")) {
		header["Content-Encoding"], header["Content-Length"] = inGzip, p.gzipLength
	} else {
		body = p.JSON()
		header.Set("Content-Length", strconv.Itoa(len(body)))
	}
	_, _ = w.Write(body) // A reader who has gone needs no answer.
}

func acceptsGzip(accepted string) bool {
	for coding := range strings.SplitSeq(accepted, ",") {
		name, parameter, weighted := strings.Cut(coding, ";")
		if strings.EqualFold(strings.TrimSpace(name), "gzip") {
			return !weighted || strings.Trim(parameter, " qQ=0.") != ""
		}
	}
	return false
}
