package textfile

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"unicode/utf8"
)

var byteOrderMark = []byte("\xef\xbb\xbf")

// survey notes what kind of bytes are written to it.
type survey struct {
	head                                             []byte
	hasCR, hasLF, hasNUL, hasControl, hasReplacement bool
	invalid                                          bool
	// unfinished is the start of a character that the next write may finish.
	unfinished []byte
}

func (s *survey) Write(data []byte) (int, error) {
	s.head = append(s.head, data[:min(len(data), len(byteOrderMark)-len(s.head))]...)
	s.hasCR = s.hasCR || bytes.IndexByte(data, '\r') >= 0
	s.hasLF = s.hasLF || bytes.IndexByte(data, '\n') >= 0
	s.hasNUL = s.hasNUL || bytes.IndexByte(data, 0) >= 0
	s.hasReplacement = s.hasReplacement || bytes.Contains(data, []byte("\uFFFD"))

	whole := data
	if len(s.unfinished) > 0 {
		whole = slices.Concat(s.unfinished, data)
	}
	end := len(whole)
	for back := 1; back <= min(len(whole), utf8.UTFMax-1); back++ {
		if start := len(whole) - back; utf8.RuneStart(whole[start]) && !utf8.FullRune(whole[start:]) {
			end = start
		}
	}
	s.invalid, s.unfinished = s.invalid || !utf8.Valid(whole[:end]), slices.Clone(whole[end:])
	// DOS ended its text files with 0x1a.
	s.hasControl = s.hasControl || s.invalid && slices.ContainsFunc(data, func(c byte) bool { return c < '\t' || '\r' < c && c < 0x1a })
	return len(data), nil
}

func (s *survey) isUTF16() bool {
	return bytes.HasPrefix(s.head, []byte("\xff\xfe")) || bytes.HasPrefix(s.head, []byte("\xfe\xff"))
}

func (s *survey) isUTF8() bool { return !s.invalid && len(s.unfinished) == 0 }

// isBinary is false for text in a legacy encoding. In none of those is a line end half of a character.
func (s *survey) isBinary() bool { return s.hasNUL || s.hasControl }

// lineEnds reads a text without its byte order mark, and with LF at the end of each line.
type lineEnds struct {
	in *bufio.Reader
	// onlyCR says that the text has no LF, so that its lines end as on an old Mac.
	onlyCR bool
	// held counts the carriage returns that are dropped if LF follows them.
	held int
}

func newLineEnds(from io.Reader, onlyCR bool) *lineEnds {
	in := bufio.NewReaderSize(from, 64<<10)
	if head, _ := in.Peek(len(byteOrderMark)); bytes.Equal(head, byteOrderMark) {
		_, _ = in.Discard(len(head))
	}
	return &lineEnds{in: in, onlyCR: onlyCR}
}

func (l *lineEnds) Read(into []byte) (count int, _ error) {
	for count < len(into) {
		c, err := l.in.ReadByte()
		switch {
		case err != nil:
			return count, err
		case c == '\r' && !l.onlyCR:
			l.held++
			continue
		case c == '\r' || c == '\n':
			c, l.held = '\n', 0
		case l.held > 0:
			_ = l.in.UnreadByte() // It cannot fail straight after ReadByte.
			c = '\r'
			l.held--
		}
		into[count] = c
		count++
	}
	return count, nil
}
