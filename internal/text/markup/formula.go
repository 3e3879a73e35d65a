package markup

import (
	"regexp"
	"strconv"
	"strings"
)

// A lifted formula leaves its number between two characters of the private use area.
const (
	markStart = "\uE000"
	markEnd   = "\uE001"
)

var (
	markPattern = regexp.MustCompile(markStart + `\d+` + markEnd)
	fenceStart  = regexp.MustCompile("^[ \t>]*(?:(?:[-+*]|\\d+[.)]) +)?(`{3,}|~{3,})[^`]*$")
	// address matches a web address or a link's target, in which a dollar sign is only that.
	address = regexp.MustCompile(`^(?:https?://[!#-;=?-~]+|\]\([^\s()\]]*\))`)
	// entities are what an HTML editor makes of a formula's characters.
	entities = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", "&nbsp;", " ")
)

type formula struct {
	// written includes the delimiters.
	written string
	tex     string
	display bool
}

type lifter struct {
	text     string
	out      strings.Builder
	formulas map[string]formula
	// found remembers where each closing string next occurs, which keeps the scan linear.
	found map[string]int
}

// liftFormulas replaces each formula outside code by a mark, and returns the formulas by mark.
func liftFormulas(text string) (string, map[string]formula) {
	l := lifter{text: text, formulas: map[string]formula{}, found: map[string]int{}}
	for at := 0; at < len(text); {
		if lifted, ok := l.formulaAt(at); ok {
			mark := markStart + strconv.Itoa(len(l.formulas)) + markEnd
			l.formulas[mark] = lifted
			l.out.WriteString(mark)
			at += len(lifted.written)
			continue
		}
		end := min(l.verbatimEnd(at), len(text))
		l.out.WriteString(text[at:end])
		at = end
	}
	return l.out.String(), l.formulas
}

// next returns where closer next occurs from an offset on, or the length of the text.
func (l *lifter) next(closer string, from int) int {
	if at, known := l.found[closer]; known && at >= from {
		return at
	}
	l.found[closer] = len(l.text)
	if i := strings.Index(l.text[min(from, len(l.text)):], closer); i >= 0 {
		l.found[closer] = from + i
	}
	return l.found[closer]
}

// verbatimEnd returns the end of what starts at an offset and cannot hold a formula.
func (l *lifter) verbatimEnd(at int) int {
	rest := l.text[at:]
	if at == 0 || l.text[at-1] == '\n' {
		if match := fenceStart.FindStringSubmatch(l.text[at:l.next("\n", at)]); match != nil {
			return at + fenceLength(rest, match[1])
		}
	}
	switch rest[0] {
	case '\\':
		if !strings.HasPrefix(rest, "\\\n") {
			return at + 2
		}
	case '`':
		ticks := rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
		if end := l.next(ticks, at+len(ticks)); end < l.next("\n\n", at) {
			return end + len(ticks)
		}
		return at + len(ticks)
	case '<':
		for _, tag := range [][2]string{{"<pre", "</pre>"}, {"<code", "</code>"}, {"<img ", ">"}, {"<a ", ">"}} {
			if strings.HasPrefix(rest, tag[0]) && l.next(tag[1], at) < len(l.text) {
				return l.next(tag[1], at)
			}
		}
	case 'h', ']':
		return at + max(1, len(address.FindString(rest)))
	}
	return at + 1
}

// fenceLength returns the length of the fenced code that text starts with.
func fenceLength(text, fence string) int {
	length := 0
	for line := range strings.Lines(text) {
		bare := strings.Trim(line, " \t>\n")
		closes := length > 0 && strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == ""
		length += len(line)
		if closes {
			break
		}
	}
	return length
}

func (l *lifter) formulaAt(at int) (formula, bool) {
	rest := l.text[at:]
	var closer string
	switch {
	case strings.HasPrefix(rest, "$$"):
		closer = "$$"
	case rest[0] == '$':
		closer = "$"
	case strings.HasPrefix(rest, `\(`):
		closer = `\)`
	case strings.HasPrefix(rest, `\[`) && (at == 0 || !isAlphanumeric(l.text[at-1])):
		// After a letter it is an escaped index, as in a\[i\].
		closer = `\]`
	default:
		return formula{}, false
	}
	start := at + len(closer)
	end := l.next(closer, start)
	for end < len(l.text) && isEscaped(l.text[start:end]) {
		end = l.next(closer, end+1)
	}
	display := closer == "$$" || closer == `\]`
	if end >= l.next("</", at) || !display && end >= l.next("\n\n", at) {
		return formula{}, false
	}
	tex := l.text[start:end]
	if strings.TrimSpace(tex) == "" || closer == "$" && isProse(tex, l.text[end+1:]) {
		return formula{}, false
	}
	if lines := strings.Count(tex, "\n"); strings.Count(tex, "\n>") == lines {
		// The formula runs over several lines of a quotation.
		tex = strings.ReplaceAll(tex, "\n>", "\n")
	}
	return formula{written: l.text[at : end+len(closer)], tex: strings.TrimSpace(entities.Replace(tex)), display: display}, true
}

func isEscaped(before string) bool { return (len(before)-len(strings.TrimRight(before, `\`)))%2 == 1 }

// isProse reports whether two dollar signs belong to prices, as in "$5 or $6", or to code.
func isProse(between, after string) bool {
	if strings.ContainsAny(between, `\^_<=`) {
		return false
	}
	price := isDigit(between[0]) && (strings.HasSuffix(between, " ") || after != "" && isDigit(after[0]))
	return price || strings.Contains(between, "`")
}

func isDigit(char byte) bool { return '0' <= char && char <= '9' }

func isAlphanumeric(char byte) bool { return isDigit(char) || 'a' <= char|0x20 && char|0x20 <= 'z' }
