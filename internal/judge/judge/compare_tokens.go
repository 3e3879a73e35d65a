package judge

import (
	"bytes"
	"math"
	"strconv"

	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// tokenPiece is how much of a token is compared at once. A longer token is never a number.
const tokenPiece = 4096

var numberBytes = &[256]bool{
	'0': true, '1': true, '2': true, '3': true, '4': true, '5': true, '6': true, '7': true, '8': true, '9': true,
	'+': true, '-': true, '.': true, 'e': true, 'E': true,
}

// compareTokens compares what lies between spaces.
func compareTokens(output, answer *stream, options spec.TokenOptions) ruling {
	if options.AnyOrder {
		return compareUnordered(output, answer)
	}
	for count := 1; ; count++ {
		if !options.ExactSpaces {
			output.skip(spaces)
			answer.skip(spaces)
		} else if !sameSpaces(output, answer) {
			return differs(locale.Say("The spaces before token %d differ.", count))
		}
		for first := true; ; first = false {
			got, want := output.nextPiece(spaces, false), answer.nextPiece(spaces, false)
			if first && len(got) == 0 && len(want) == 0 {
				return accepted
			}
			whole := first && len(got) < tokenPiece && len(want) < tokenPiece
			if !sameText(got, want, options.IgnoreCase) && (!whole || !closeEnough(got, want, options)) {
				return differs(locale.Say("Token %d differs: %s", count, contrast(want, got)))
			}
			if len(want) < tokenPiece {
				break
			}
		}
	}
}

// compareUnordered holds the answer's distinct tokens in memory, but none of the output's.
func compareUnordered(output, answer *stream) ruling {
	left, longest := map[string]int{}, 0
	for token := answer.nextToken(math.MaxInt); token != ""; token = answer.nextToken(math.MaxInt) {
		left[token]++
		longest = max(longest, len(token))
	}
	for token := output.nextToken(longest); token != ""; token = output.nextToken(longest) {
		switch left[token] {
		case 0:
			return differs(locale.Say("The output has %s more often than the answer.", quote([]byte(token))))
		case 1:
			delete(left, token)
		default:
			left[token]--
		}
	}
	if len(left) > 0 {
		return differs(locale.Say("The output has fewer tokens than the answer."))
	}
	return accepted
}

// nextToken returns "" at the end. It cuts a token somewhere past the limit.
func (s *stream) nextToken(limit int) string {
	s.skip(spaces)
	var token []byte
	for {
		piece := s.nextPiece(spaces, false)
		token = append(token, piece...)
		if len(piece) < tokenPiece || len(token) > limit {
			return string(token)
		}
	}
}

// nextPiece takes up to tokenPiece leading bytes that are, or are not, of a class. They are valid
// until the stream is next used.
func (s *stream) nextPiece(class *[256]bool, member bool) []byte {
	window := s.peek(min(s.reader.Buffered(), tokenPiece))
	size := span(window, class, member)
	if size == len(window) {
		window = s.peek(tokenPiece)
		size = span(window, class, member)
	}
	s.drop(size)
	return window[:size]
}

func sameSpaces(output, answer *stream) bool {
	for {
		got, want := output.nextPiece(spaces, true), answer.nextPiece(spaces, true)
		if same := bytes.Equal(got, want); !same || len(want) < tokenPiece {
			return same
		}
	}
}

// sameText folds the case of ASCII only, as the Kattis format says.
func sameText(a, b []byte, ignoreCase bool) bool {
	if same := bytes.Equal(a, b); same || !ignoreCase || len(a) != len(b) {
		return same
	}
	const caseBit = 0x20
	for i := range a {
		if lower := a[i] | caseBit; a[i] != b[i] && (lower != b[i]|caseBit || lower < 'a' || lower > 'z') {
			return false
		}
	}
	return true
}

func closeEnough(gotText, wantText []byte, options spec.TokenOptions) bool {
	got, gotNumber := parseNumber(gotText)
	want, wantNumber := parseNumber(wantText)
	if !gotNumber || !wantNumber {
		return false
	}
	difference := math.Abs(got - want)
	return options.AbsoluteTolerance != nil && difference <= *options.AbsoluteTolerance ||
		options.RelativeTolerance != nil && difference <= *options.RelativeTolerance*math.Abs(want)
}

// parseNumber takes finite decimals only, where ParseFloat also takes "nan", "inf" and hexadecimal.
func parseNumber(text []byte) (float64, bool) {
	if span(text, numberBytes, true) < len(text) {
		return 0, false
	}
	number, err := strconv.ParseFloat(string(text), 64)
	return number, err == nil
}
