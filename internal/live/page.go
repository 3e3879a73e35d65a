package live

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/gzip"

	"podium/internal/board"
)

// Page is one version of one page, shared by all who read it: nothing in it may be changed. Each
// of its encoded forms is made once, when first asked for, and outside the board's lock.
type Page struct {
	*board.Page
	load int

	encode, compress, wrap sync.Once
	json, gzip, reset      []byte
	etag                   string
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
		// The tag is weak because it stands for the compressed form too.
		p.etag = `W/"` + strconv.FormatUint(xxhash.Sum64(p.json), 36) + `"`
	})
	return p.json
}

// ETag returns a tag that hashes the JSON, and so is the same on every node.
func (p *Page) ETag() string {
	p.JSON()
	return p.etag
}

var compressors = sync.Pool{New: func() any {
	writer, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return writer
}}

// Gzip returns the JSON, compressed.
func (p *Page) Gzip() []byte {
	p.compress.Do(func() {
		buffer := bytes.NewBuffer(make([]byte, 0, len(p.JSON())/4))
		writer := compressors.Get().(*gzip.Writer)
		defer compressors.Put(writer)
		writer.Reset(buffer)
		// A bytes.Buffer takes every write.
		_, _ = writer.Write(p.JSON())
		_ = writer.Close()
		p.gzip = buffer.Bytes()
	})
	return p.gzip
}

// ServeHTTP answers with the page: compressed if the client takes that, and 304 if it has it.
func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Etag", p.ETag())
	header.Set("Cache-Control", "private, no-cache")
	header.Add("Vary", "Accept-Encoding")
	if held := r.Header.Get("If-None-Match"); held == "*" || strings.Contains(held, p.etag[len("W/"):]) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	body := p.json
	if acceptsGzip(r.Header.Get("Accept-Encoding")) {
		body = p.Gzip()
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(len(body)))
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
