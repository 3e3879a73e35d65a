package judge

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"podium/internal/text/locale"
)

// streamBuffer bounds the memory of a comparison, however long a line or a token is.
const streamBuffer = 64 << 10

// stream is one side of a comparison. A failed read looks like the end, and is kept in err.
type stream struct {
	reader *bufio.Reader
	err    error
}

func newStream() *stream { return &stream{reader: bufio.NewReaderSize(nil, streamBuffer)} }

func (s *stream) reset(source io.Reader) {
	s.reader.Reset(source)
	s.err = nil
	if bytes.Equal(s.peek(len(byteOrderMark)), byteOrderMark) {
		s.drop(len(byteOrderMark))
	}
}

// peek returns the next size bytes, or fewer at the end.
func (s *stream) peek(size int) []byte {
	data, err := s.reader.Peek(size)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	return data
}

// window returns some of the next bytes, and none only at the end.
func (s *stream) window() []byte {
	s.peek(1)
	return s.peek(s.reader.Buffered())
}

// drop passes bytes that were peeked, which cannot fail.
func (s *stream) drop(size int) { _, _ = s.reader.Discard(size) }

// skip passes all leading bytes of a class, and reports whether there were any.
func (s *stream) skip(class *[256]bool) (skipped bool) {
	for {
		window := s.window()
		size := span(window, class, true)
		s.drop(size)
		skipped = skipped || size > 0
		if size < len(window) || size == 0 {
			return skipped
		}
	}
}

// blanks and spaces are classes of bytes. Only spaces include the line feed.
var (
	blanks = &[256]bool{' ': true, '\t': true, '\r': true, '\v': true, '\f': true}
	spaces = &[256]bool{' ': true, '\t': true, '\r': true, '\v': true, '\f': true, '\n': true}
)

// span counts the leading bytes that are, or are not, of a class.
func span(data []byte, class *[256]bool, member bool) int {
	for i, c := range data {
		if class[c] != member {
			return i
		}
	}
	return len(data)
}

func commonPrefix(a, b []byte) int {
	size := min(len(a), len(b))
	for i := range size {
		if a[i] != b[i] {
			return i
		}
	}
	return size
}

// contrast ends a message about a difference.
func contrast(want, got []byte) locale.Phrase {
	switch {
	case len(want) == 0:
		return locale.Say("expected nothing and found %s.", quote(got))
	case len(got) == 0:
		return locale.Say("expected %s and found nothing.", quote(want))
	}
	return locale.Say("expected %s and found %s.", quote(want), quote(got))
}

// quote shows the start of a piece of output in a message.
func quote(data []byte) string {
	const shown = 40
	if len(data) > shown {
		return `"` + excerpt(data, shown) + `..."`
	}
	return `"` + excerpt(data, shown) + `"`
}
