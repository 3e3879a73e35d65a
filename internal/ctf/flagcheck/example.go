package flagcheck

import (
	"regexp/syntax"
	"slices"
	"strings"

	"podium/internal/model/spec"
)

// example returns a text that is right for a flag, so that one can be deployed where the flag is a regular expression.
func example(flag spec.Secret) string {
	if !flag.Regexp {
		return flag.Value
	}
	parsed, err := syntax.Parse(flag.Value, syntax.Perl)
	if err != nil {
		return ""
	}
	return shortMatch(parsed)
}

func shortMatch(pattern *syntax.Regexp) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		// The parser keeps the letters of a part that ignores case as capitals.
		if pattern.Flags&syntax.FoldCase != 0 {
			return strings.ToLower(string(pattern.Rune))
		}
		return string(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		return memberOf(pattern.Rune)
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return shortMatch(pattern.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(shortMatch(pattern.Sub[0]), pattern.Min)
	case syntax.OpConcat:
		var whole strings.Builder
		for _, part := range pattern.Sub {
			whole.WriteString(shortMatch(part))
		}
		return whole.String()
	}
	return ""
}

// memberOf picks from a class, given as the bounds of its ranges, a character that is easy to type if it has one.
func memberOf(bounds []rune) string {
	for _, wanted := range "aA0_-" {
		for span := range slices.Chunk(bounds, 2) {
			if span[0] <= wanted && wanted <= span[1] {
				return string(wanted)
			}
		}
	}
	return string(bounds[:min(1, len(bounds))])
}
