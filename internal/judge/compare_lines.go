package judge

import (
	"bytes"
	"fmt"
)

// compareLines ignores blanks around each line, and empty lines at the end.
//
// It passes over what both sides have in common. Where they part, either the line so far is blank
// and they differ in indentation, or the rest of the line must be blank on both.
func compareLines(output, answer *stream) ruling {
	line, blankSoFar := 1, true
	for {
		got, want := output.window(), answer.window()
		if len(got) == 0 && len(want) == 0 {
			return accepted
		}
		if size := commonPrefix(got, want); size > 0 {
			common := got[:size]
			line += bytes.Count(common, []byte("\n"))
			lastBreak := bytes.LastIndexByte(common, '\n')
			lastLine := common[lastBreak+1:]
			blankSoFar = (blankSoFar || lastBreak >= 0) && span(lastLine, blanks, true) == len(lastLine)
			output.drop(size)
			answer.drop(size)
			continue
		}
		outputMoved, answerMoved := output.skip(blanks), answer.skip(blanks)
		if blankSoFar && (outputMoved || answerMoved) {
			continue
		}
		gotRest, wantRest := restOfLine(output), restOfLine(answer)
		switch {
		case len(gotRest) == 0 && len(wantRest) == 0:
			output.drop(len(output.peek(1)))
			answer.drop(len(answer.peek(1)))
			line, blankSoFar = line+1, true
		case bytes.Equal(gotRest, wantRest):
			return rejected(fmt.Sprintf("Line %d differs in the spaces before %s.", line, quote(wantRest)))
		default:
			return rejected(fmt.Sprintf("Line %d differs: from there on, expected %s and found %s.", line, quote(wantRest), quote(gotRest)))
		}
	}
}

// restOfLine returns enough of the current line to quote.
func restOfLine(s *stream) []byte {
	rest, _, _ := bytes.Cut(s.peek(64), []byte("\n"))
	return bytes.TrimSuffix(rest, []byte("\r"))
}
