package pages

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"html/template"
	"iter"
	"strconv"
	"sync"

	"github.com/klauspost/compress/flate"
)

// packed is a large piece of HTML that many pages hold, with its compressed form. DEFLATE blocks that end on a byte and
// refer to nothing before them can follow one another, so only the frame around it is compressed for each reader.
type packed struct {
	html, deflated []byte
}

var deflaters = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.BestSpeed) // The level is valid.
	return writer
}}

// deflate appends such blocks.
func deflate(to *bytes.Buffer, text []byte) {
	writer := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(writer)
	writer.Reset(to)
	// A bytes.Buffer takes every write.
	_, _ = writer.Write(text)
	_ = writer.Flush()
}

func pack(html template.HTML) *packed {
	var deflated bytes.Buffer
	text := []byte(html)
	deflate(&deflated, text)
	return &packed{text, deflated.Bytes()}
}

// packedMark stands in a page for a packed piece, with the piece's number between two of it. Escaping and sanitising both
// replace it, so no user's text has one.
const packedMark = "\x00"

// Include puts a packed piece into the page.
func (v *view) Include(piece *packed) template.HTML {
	v.included = append(v.included, piece)
	return template.HTML(packedMark + strconv.Itoa(len(v.included)-1) + packedMark)
}

// pieces yields a page in order: its own text, which has no deflated form, and what it includes.
func pieces(page []byte, included []*packed) iter.Seq[*packed] {
	return func(yield func(*packed) bool) {
		for i, part := range bytes.Split(page, []byte(packedMark)) {
			piece := &packed{html: part}
			if i%2 == 1 {
				if number, err := strconv.Atoi(string(part)); err == nil && number >= 0 && number < len(included) {
					piece = included[number]
				}
			}
			if !yield(piece) {
				return
			}
		}
	}
}

// RFC 1952 has the header, and RFC 1951 the empty block that ends a stream.
var gzipHeader, lastBlock = []byte{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff}, []byte{1, 0, 0, 0xff, 0xff}

// gzipPage writes a page, with all that it includes, in the gzip format.
func gzipPage(to *bytes.Buffer, page []byte, included []*packed) {
	to.Write(gzipHeader)
	var checksum, size uint32
	for piece := range pieces(page, included) {
		checksum, size = crc32.Update(checksum, crc32.IEEETable, piece.html), size+uint32(len(piece.html))
		if piece.deflated != nil {
			to.Write(piece.deflated)
		} else {
			deflate(to, piece.html)
		}
	}
	to.Write(lastBlock)
	to.Write(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, checksum), size))
}
