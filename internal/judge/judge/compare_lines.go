package judge

import (
	"bytes"
	"fmt"
	"slices"
)

// contextBytes is how much of a line before a difference is quoted.
const contextBytes = 20

// compareLines ignores blanks around each line, and empty lines at the end.
//
// It passes over what both sides have in common. Where they part, either the line so far is blank
// and they differ in indentation, or the rest of the line must be blank on both.
func compareLines(output, answer *stream) ruling {
	line, blankSoFar := 1, true
	var before []byte
	for {
		got, want := output.window(), answer.window()
		if len(got) == 0 && len(want) == 0 {
			return accepted
		}
		if size := commonPrefix(got, want); size > 0 {
			common := got[:size]
			if breaks := bytes.Count(common, []byte("\n")); breaks > 0 {
				line, blankSoFar, before = line+breaks, true, before[:0]
				common = common[bytes.LastIndexByte(common, '\n')+1:]
			}
			blankSoFar = blankSoFar && span(common, blanks, true) == len(common)
			before = append(before, common[max(0, len(common)-contextBytes):]...)
			before = slices.Delete(before, 0, max(0, len(before)-contextBytes))
			output.drop(size)
			answer.drop(size)
			continue
		}
		outputMoved, answerMoved := output.skip(blanks), answer.skip(blanks)
		if blankSoFar && (outputMoved || answerMoved) {
			continue
		}
		if !endOfLine(output) || !endOfLine(answer) {
			return rejected(fmt.Sprintf("Line %d differs: expected %s and found %s.",
				line, quoteLine(before, answerMoved, answer), quoteLine(before, outputMoved, output)))
		}
		output.drop(len(output.peek(1)))
		answer.drop(len(answer.peek(1)))
		line, blankSoFar, before = line+1, true, before[:0]
	}
}

func endOfLine(s *stream) bool {
	next := s.peek(1)
	return len(next) == 0 || next[0] == '\n'
}

// quoteLine shows a line around the place where the two sides part.
func quoteLine(before []byte, blankSkipped bool, s *stream) string {
	shown := slices.Clone(before)
	if blankSkipped {
		shown = append(shown, ' ')
	}
	rest, _, _ := bytes.Cut(s.peek(4*contextBytes), []byte("\n"))
	return quote(bytes.TrimSpace(append(shown, rest...)))
}
