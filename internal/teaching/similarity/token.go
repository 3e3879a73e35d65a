package similarity

import (
	"hash/fnv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// token is one word or sign of a source, without what a disguise can change for free.
type token struct {
	hash uint64
	line int32
	// named marks an identifier. Its hash only says which others are the same one.
	named bool
	// leads marks the first token of a function, or of what follows one.
	leads bool
}

// syntax says what a family of languages takes for a comment.
type syntax struct {
	line   []string
	blocks [][2]string
}

var (
	cLike    = syntax{[]string{"//", "#"}, [][2]string{{"/*", "*/"}}}
	python   = syntax{[]string{"#"}, [][2]string{{`"""`, `"""`}, {"'''", "'''"}}}
	syntaxes = map[string]syntax{
		"python": python, "pypy": python, "ruby": python, "bash": python, "perl": python,
		"pascal":  {[]string{"//"}, [][2]string{{"{", "}"}, {"(*", "*)"}}},
		"haskell": {[]string{"--"}, [][2]string{{"{-", "-}"}}},
		"lua":     {[]string{"--"}, [][2]string{{"--[[", "]]"}}},
		"ocaml":   {nil, [][2]string{{"(*", "*)"}}},
	}
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	keywords = wordSet(`if else elif for while do loop switch case match default break continue return yield in not and or is new delete
		try catch except finally throw raise with class struct enum def fn func fun function lambda true false True False null nil None
		begin end then until repeat where range sizeof`)
	// types become one token, since int for long is the cheapest change of all.
	types = wordSet(
		"int long short char bool boolean float double unsigned signed void auto size_t int32 int64 float64 i32 i64 u32 u64 usize f64",
	)
	// noise can be put in or left out almost anywhere.
	noise = wordSet("public private protected static final const inline mut pass std")
	// preambles begin lines that say nothing of the solution.
	preambles = wordSet("import from using package use")
)

// outline follows a program's braces to find where its functions begin and end.
type outline struct {
	// depth counts the open braces of a function. Those of a class around it are left out.
	depth int
	// inHeader is true between a word such as class and its brace.
	inHeader bool
}

// divides takes each piece of a source in turn, and reports whether a function ends or begins there.
func (o *outline) divides(piece string) bool {
	switch piece {
	case "class", "struct", "namespace", "impl", "interface", "object":
		o.inHeader = o.depth == 0
	case "(", ";":
		o.inHeader = false
	case "{":
		if !o.inHeader {
			o.depth++
		}
		o.inHeader = false
		return o.depth == 0
	case "}":
		o.depth = max(0, o.depth-1)
		return o.depth == 0
	case "def", "fn", "func", "fun", "function", "procedure":
		return o.depth == 0
	}
	return false
}

func isWordRune(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// prefixLength returns the length of the longest start of text whose runes all pass.
func prefixLength(text string, passes func(rune) bool) int {
	if end := strings.IndexFunc(text, func(r rune) bool { return !passes(r) }); end >= 0 {
		return end
	}
	return len(text)
}

func lineLength(text string) int { return prefixLength(text, func(r rune) bool { return r != '\n' }) }

// commentLength returns the length of the comment that text begins with, or 0.
func (s syntax) commentLength(text string) int {
	for _, block := range s.blocks {
		if rest, opens := strings.CutPrefix(text, block[0]); opens {
			_, after, _ := strings.Cut(rest, block[1])
			return len(text) - len(after)
		}
	}
	for _, opener := range s.line {
		if strings.HasPrefix(text, opener) {
			return lineLength(text)
		}
	}
	return 0
}

// literalLength returns the length of the string that text begins with. One that is not closed ends with its line.
func literalLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			return i
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}

// next reads the start of a program. It returns the text to hash, which is empty for what does not count.
func (s syntax) next(text string) (kept string, named bool, length int) {
	length = s.commentLength(text)
	if length > 0 {
		return "", false, length
	}
	first, length := utf8.DecodeRuneInString(text)
	switch {
	case first == '"' || first == '\'' || first == '`':
		return `"`, false, literalLength(text)
	case first >= utf8.RuneSelf && !isWordRune(first), unicode.IsSpace(first), strings.ContainsRune("{};:", first):
		return "", false, length
	case !isWordRune(first):
		return text[:length], false, length
	}
	word := text[:prefixLength(text, isWordRune)]
	switch {
	case preambles[word] && strings.HasPrefix(text[len(word):], " "):
		return "", false, prefixLength(text, func(r rune) bool { return r != '\n' && r != ';' })
	case noise[word]:
		return "", false, len(word)
	case types[word]:
		return "int", false, len(word)
	}
	return word, !keywords[word] && !unicode.IsDigit(first), len(word)
}

// nextWord is next for prose, where each word counts as itself and each Chinese character is one.
func nextWord(text string) (kept string, named bool, length int) {
	first, length := utf8.DecodeRuneInString(text)
	if !isWordRune(first) {
		return "", false, length
	}
	length = max(length, prefixLength(text, func(r rune) bool { return isWordRune(r) && !unicode.Is(unicode.Han, r) }))
	return strings.ToLower(text[:length]), false, length
}

func tokenize(source Source) (tokens []token) {
	next := nextWord
	if family, known := syntaxes[strings.TrimRight(source.Language, "0123456789")]; known {
		next = family.next
	} else if source.Language != "" {
		next = cLike.next
	}
	var blocks outline
	line, previous, leads := int32(1), "", false
	for text := source.Text[:min(len(source.Text), MaxBytes)]; text != ""; {
		kept, named, length := next(text)
		leads = (source.Language != "" && blocks.divides(text[:length])) || leads
		// "long long" is one type.
		if kept != "" && (kept != "int" || previous != "int") {
			tokens, previous, leads = append(tokens, token{hashOf(kept), line, named, leads}), kept, false
		}
		line += int32(strings.Count(text[:length], "\n"))
		text = text[length:]
	}
	return tokens
}

// parts returns a source's tokens cut at the ends of its functions.
func parts(source Source) (all [][]token) {
	tokens, from := tokenize(source), 0
	for i := range tokens {
		if i+1 == len(tokens) || tokens[i+1].leads {
			all, from = append(all, tokens[from:i+1]), i+1
		}
	}
	return all
}

// hashOf has no seed, so that every node and every run picks the same fingerprints.
func hashOf(text string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return hash.Sum64()
}
