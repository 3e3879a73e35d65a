package judge

import (
	"bytes"
	"slices"

	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// contextBytes is how much of a line before a difference is quoted.
const contextBytes = 20

// returns is the class of bytes that may end a line where no blank may.
var returns = &[256]bool{'\r': true}

// compareLines ignores the blanks and the empty lines that the spacing lets it.
//
// It passes over what both sides have in common. Where they part, either the spacing lets them differ in
// blanks there, or the rest of the line must be ignorable on both.
func compareLines(output, answer *stream, spacing spec.Spacing) ruling {
	// inGap says that blanks which come next are indentation or, for Words, follow another blank.
	line, inGap := 1, true
	var before []byte
	for {
		got, want := output.window(), answer.window()
		if len(got) == 0 && len(want) == 0 {
			return accepted
		}
		if size := commonPrefix(got, want); size > 0 {
			common := got[:size]
			if breaks := bytes.Count(common, []byte("\n")); breaks > 0 {
				line, inGap, before = line+breaks, true, before[:0]
				common = common[bytes.LastIndexByte(common, '\n')+1:]
			}
			inGap = inGap && span(common, blanks, true) == len(common) || spacing == spec.Words && spaces[got[size-1]]
			before = append(before, common[max(0, len(common)-contextBytes):]...)
			before = slices.Delete(before, 0, max(0, len(before)-contextBytes))
			output.drop(size)
			answer.drop(size)
			continue
		}
		outputOver, answerOver := len(before) == 0 && len(got) == 0, len(before) == 0 && len(want) == 0
		if spacing == spec.Strict && (outputOver || answerOver) {
			return differs(locale.Say("Only one of the output and the answer has a line %d.", line))
		}
		ignored := blanks
		if spacing == spec.Strict || spacing == spec.Verbatim && !answerOver {
			ignored = returns
		}
		outputMoved, answerMoved := output.skip(ignored), answer.skip(ignored)
		if inGap && (outputMoved || answerMoved) && (spacing == spec.Trimmed || spacing == spec.Words) ||
			outputMoved && answerMoved && spacing == spec.Words {
			inGap = true
			continue
		}
		if !endOfLine(output) || !endOfLine(answer) {
			return lineDifference(line, lineAround(before, answerMoved, answer), lineAround(before, outputMoved, output))
		}
		output.drop(len(output.peek(1)))
		answer.drop(len(answer.peek(1)))
		line, inGap, before = line+1, true, before[:0]
	}
}

func endOfLine(s *stream) bool {
	next := s.peek(1)
	return len(next) == 0 || next[0] == '\n'
}

// lineAround returns a line around the place where the two sides part.
func lineAround(before []byte, blankSkipped bool, s *stream) []byte {
	shown := slices.Clone(before)
	if blankSkipped {
		shown = append(shown, ' ')
	}
	rest, _, _ := bytes.Cut(s.peek(4*contextBytes), []byte("\n"))
	return bytes.TrimSpace(append(shown, rest...))
}

func lineDifference(line int, want, got []byte) ruling {
	if bytes.Equal(want, got) {
		return differs(locale.Say("Line %d differs in its blanks.", line))
	}
	return differs(locale.Say("Line %d differs: %s", line, contrast(want, got)))
}
