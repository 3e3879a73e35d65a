package latex

import (
	"strings"
	"unicode/utf8"
)

// scanner is the source that is still to be read.
type scanner struct{ rest string }

func (s *scanner) take(count int) string {
	count = min(count, len(s.rest))
	taken := s.rest[:count]
	s.rest = s.rest[count:]
	return taken
}

func (s *scanner) char() string {
	_, size := utf8.DecodeRuneInString(s.rest)
	return s.take(size)
}

func (s *scanner) accept(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// until returns the text before closer, or all of it, and goes past the closer.
func (s *scanner) until(closer string) (before string) {
	before, s.rest, _ = strings.Cut(s.rest, closer)
	return before
}

// skipSpace stops before an empty line, which ends a paragraph.
func (s *scanner) skipSpace() {
	s.rest = strings.TrimLeft(s.rest, " \t")
	if next, found := strings.CutPrefix(s.rest, "\n"); found {
		next = strings.TrimLeft(next, " \t")
		if !strings.HasPrefix(next, "\n") {
			s.rest = next
		}
	}
}

func isLetter(char byte) bool { return 'a' <= char|0x20 && char|0x20 <= 'z' }

// command reads a backslash and the name after it: a word, or one other character.
func (s *scanner) command() string {
	s.take(1)
	length := 0
	for length < len(s.rest) && isLetter(s.rest[length]) {
		length++
	}
	if length == 0 {
		return s.char()
	}
	return s.take(length)
}

// upTo returns the text before the first of closers that lies outside all braces and environments,
// and goes past it. If there is none, it returns all the text and "".
func (s *scanner) upTo(closers ...string) (before, closer string) {
	start, depth := s.rest, 0
	for s.rest != "" {
		for _, closer := range closers {
			isWord := isLetter(closer[len(closer)-1])
			if after, found := strings.CutPrefix(s.rest, closer); depth <= 0 && found && (!isWord || after == "" || !isLetter(after[0])) {
				before, s.rest = start[:len(start)-len(s.rest)], after
				return before, closer
			}
		}
		if _, found := s.verbatim(); !found {
			depth += s.step(closers[0] != "}")
		}
	}
	return start, ""
}

// step reads one character or command, and returns how it changes the depth.
func (s *scanner) step(countEnvironments bool) int {
	if s.rest[0] != '\\' {
		char := s.take(1)
		return strings.Count(char, "{") - strings.Count(char, "}")
	}
	switch name := s.command(); {
	case countEnvironments && name == "begin":
		return 1
	case countEnvironments && name == "end":
		return -1
	}
	return 0
}

var verbatimEnvironments = []string{"verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "alltt", "comment"}

// verbatim reads a \verb or a verbatim environment as it is written, if one comes next.
func (s *scanner) verbatim() (written string, found bool) {
	start := s.rest
	if after, found := strings.CutPrefix(s.rest, `\verb`); found && after != "" && !isLetter(after[0]) {
		s.rest = strings.TrimPrefix(after, "*")
		s.until(s.char())
	} else if after, found := strings.CutPrefix(s.rest, `\begin{`); found {
		for _, name := range verbatimEnvironments {
			if strings.HasPrefix(after, name+"}") {
				s.until(`\end{` + name + "}")
			}
		}
	}
	return start[:len(start)-len(s.rest)], len(s.rest) < len(start)
}

// argument reads a group without its braces, or else one command or character.
func (s *scanner) argument() string {
	s.skipSpace()
	switch {
	case s.accept("{"):
		content, _ := s.upTo("}")
		return content
	case strings.HasPrefix(s.rest, `\`):
		return `\` + s.command()
	}
	return s.char()
}

// option reads an argument in square brackets, if one comes next.
func (s *scanner) option() (content string, found bool) {
	ahead := *s
	ahead.skipSpace()
	if !ahead.accept("[") {
		return "", false
	}
	content, _ = ahead.upTo("]")
	*s = ahead
	return content, true
}

// split cuts text at each separator that lies outside all braces and environments.
func split(text string, separators ...string) []string {
	var parts []string
	for s := (scanner{text}); ; {
		part, separator := s.upTo(separators...)
		parts = append(parts, part)
		if separator == "" {
			return parts
		}
	}
}
