package fps

import (
	"bufio"
	"bytes"
	"errors"
	"html"
	"io"
)

// maxMarkupBytes bounds what lies between two elements' texts, which encoding/xml holds whole.
const maxMarkupBytes = 1 << 20

var errLongMarkup = errors.New("a tag, a comment or stray text is longer than 1 MiB")

// source feeds encoding/xml one byte at a time, so that the decoder never reads ahead and an
// element's text can be taken from under it. The decoder would hold a whole test in memory, and
// refuse the control characters that tests and checkers really contain.
type source struct {
	*bufio.Reader
	// last holds the two bytes most lately given to the decoder.
	last  [2]byte
	given int
}

func (s *source) ReadByte() (byte, error) {
	s.given++
	if s.given > maxMarkupBytes {
		return 0, errLongMarkup
	}
	char, err := s.Reader.ReadByte()
	s.last = [2]byte{s.last[1], char}
	return char, err
}

// text returns the content of the element whose start tag was just read. Tags within it count as
// text, since some exporters leave HTML unescaped.
func (s *source) text(element string) io.Reader {
	text := &textReader{in: s.Reader, endTag: "</" + element, done: s.last[0] == '/'}
	if !text.done {
		text.skipIndentation("<![CDATA[")
	}
	return text
}

type textReader struct {
	in      *bufio.Reader
	endTag  string
	inCDATA bool
	done    bool
	pending []byte
}

func (r *textReader) Read(buffer []byte) (int, error) {
	count := 0
	for count < len(buffer) {
		if len(r.pending) > 0 {
			copied := copy(buffer[count:], r.pending)
			count, r.pending = count+copied, r.pending[copied:]
		} else if r.done {
			return count, io.EOF
		} else if err := r.advance(); err != nil {
			return count, err
		}
	}
	return count, nil
}

func (r *textReader) startsWith(prefix string) bool {
	next, _ := r.in.Peek(len(prefix))
	return string(next) == prefix
}

func (r *textReader) skip(prefix string) bool {
	found := r.startsWith(prefix)
	if found {
		_, _ = r.in.Discard(len(prefix))
	}
	return found
}

// advance reads one run of text or one piece of markup. What it leaves pending may point into the
// reader's buffer, which stays as it is until the next call.
func (r *textReader) advance() error {
	if _, err := r.in.Peek(1); errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	switch {
	case r.skip("\r\n"), r.skip("\r"):
		r.pending = []byte("\n")
	case r.inCDATA && r.skip("]]>"):
		r.inCDATA = false
		r.skipIndentation(r.endTag)
	case r.inCDATA:
		r.run("]\r")
	case r.skip("<![CDATA["):
		r.inCDATA = true
	case r.startsWith(r.endTag + ">"), r.startsWith(r.endTag + " "):
		r.done = true
	case r.startsWith("&"):
		r.entity()
	default:
		r.run("<&\r")
	}
	return nil
}

// skipIndentation drops the white space that a pretty-printer put before the given markup.
func (r *textReader) skipIndentation(markup string) {
	ahead, _ := r.in.Peek(128)
	if rest := bytes.TrimLeft(ahead, " \t\r\n"); bytes.HasPrefix(rest, []byte(markup)) {
		_, _ = r.in.Discard(len(ahead) - len(rest))
	}
}

func (r *textReader) run(stops string) {
	ahead, _ := r.in.Peek(r.in.Buffered())
	if i := bytes.IndexAny(ahead[1:], stops); i >= 0 {
		ahead = ahead[:i+1]
	}
	r.pending = ahead
	_, _ = r.in.Discard(len(ahead))
}

func (r *textReader) entity() {
	ahead, _ := r.in.Peek(12)
	length := 1 + max(0, bytes.IndexByte(ahead, ';'))
	if bytes.ContainsAny(ahead[1:length], "<& \r\n") {
		length = 1
	}
	r.pending = []byte(html.UnescapeString(string(ahead[:length])))
	_, _ = r.in.Discard(length)
}
