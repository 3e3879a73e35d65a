// Package fps reads Free Problem Set files, the XML in which HUSTOJ and its relatives exchange
// problems. It reads them as a stream and leniently, since real ones are large and do not validate.
package fps

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/internal/format/draft"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

// Detect reports whether the named file is an FPS file.
func Detect(t *tree.Tree, name string) bool {
	if !strings.EqualFold(path.Ext(name), ".xml") && name != tree.Unnamed {
		return false
	}
	head, err := t.Head(name, 4<<10)
	head, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), head)
	return err == nil && bytes.Contains(head, []byte("<fps"))
}

// Read yields each problem of the named file, or what is wrong with it. It ends at damage to the
// file itself.
func Read(from *tree.Tree, name string, into *blob.Dir) iter.Seq2[spec.Package, error] {
	return func(yield func(spec.Package, error) bool) {
		file, err := from.Open(name)
		if err != nil {
			yield(spec.Package{}, err)
			return
		}
		defer file.Close()
		p := newParser(file)
		for number := 1; ; number++ {
			next := &item{
				Draft:    draft.New(from, into),
				file:     name,
				texts:    map[string]string{},
				data:     map[string][]datum{},
				pictures: map[string]string{},
			}
			found, err := p.readItem(next)
			if err != nil && fault.As(err) == nil {
				err = fault.Invalid("invalid_xml", "%s is damaged at problem number %d: %s.", from.Path(name), number, err.Error())
			}
			if err != nil {
				yield(spec.Package{}, err)
				return
			}
			if !found || !yield(next.finish(number)) {
				return
			}
		}
	}
}

type parser struct {
	source  *source
	decoder *xml.Decoder
}

func newParser(file io.Reader) *parser {
	buffered := bufio.NewReader(file)
	head, _ := buffered.Peek(3)
	// A byte order mark overrules the declaration, which an editor leaves as it was.
	_, _, marked := charset.DetermineEncoding(head, "")
	text := transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
	p := &parser{source: &source{Reader: bufio.NewReaderSize(text, 64<<10)}}
	p.decoder = xml.NewDecoder(p.source)
	p.decoder.Strict = false
	p.decoder.CharsetReader = func(label string, _ io.Reader) (io.Reader, error) {
		if marked {
			return p.source, nil
		}
		decoded, err := charset.NewReaderLabel(label, p.source.Reader)
		p.source.Reader = bufio.NewReaderSize(decoded, 64<<10)
		return p.source, err
	}
	return p
}

// readItem fills the next item, and reports whether there was one before the end of the set.
func (p *parser) readItem(into *item) (found bool, err error) {
	for {
		p.source.given = 0
		token, err := p.decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return false, io.ErrUnexpectedEOF
		} else if err != nil {
			return false, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch name := token.Name.Local; {
			case name == "item":
				found = true
			case found && name != "img":
				text := p.source.text(name)
				into.read(token, text)
				if _, err := io.Copy(io.Discard, text); err != nil {
					return false, err
				}
			}
		case xml.EndElement:
			if token.Name.Local == "item" && found || token.Name.Local == "fps" {
				return found, nil
			}
		}
	}
}
