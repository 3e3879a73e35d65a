package spec

import (
	"math"
	"strconv"
	"strings"

	"podium/internal/text/fault"
)

// Score is a number of points in ten-thousandths, so that sums are exact. In text and JSON it is
// a decimal.
type Score int64

const (
	// Point is one whole point.
	Point Score = 10_000
	// FullScore is what an accepted solution to a problem without subtasks gets.
	FullScore = 100 * Point
	// MaxScore bounds any one score that is typed or imported; sums of them stay exact in JSON.
	MaxScore = 1_000_000_000 * Point
)

// RoundScore returns the score nearest to a number of points.
func RoundScore(points float64) Score { return Score(math.Round(points * float64(Point))) }

// ParseScore reads a decimal of at most four places.
func ParseScore(text string) (Score, error) {
	points, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(points) {
		return 0, fault.Invalid("invalid_score", "%q is not a number of points. Write it like 12 or 12.5.", text)
	}
	if math.Abs(points) > MaxScore.Points() {
		return 0, fault.Invalid("invalid_score", "%s points is past the limit of %s.", text, MaxScore)
	}
	score := RoundScore(points)
	if score.Points() != points {
		return 0, fault.Invalid("invalid_score", "%s has more than four decimal places.", text)
	}
	return score, nil
}

// Points returns the score as a number of points.
func (s Score) Points() float64 { return float64(s) / float64(Point) }

// Append writes the shortest decimal of the score to dst.
func (s Score) Append(dst []byte) []byte {
	if s < 0 {
		dst, s = append(dst, '-'), -s
	}
	dst = strconv.AppendInt(dst, int64(s/Point), 10)
	if s%Point != 0 {
		dst = append(dst, '.')
	}
	for rest, place := s%Point, Point/10; rest != 0; rest, place = rest%place, place/10 {
		dst = append(dst, byte('0'+rest/place))
	}
	return dst
}

func (s Score) String() string { return string(s.Append(nil)) }

// MarshalJSON writes a JSON number.
func (s Score) MarshalJSON() ([]byte, error) { return s.Append(nil), nil }

// UnmarshalJSON reads a JSON number; null changes nothing, as encoding/json expects.
func (s *Score) UnmarshalJSON(data []byte) (err error) {
	if string(data) != "null" {
		*s, err = ParseScore(string(data))
	}
	return err
}

// Share returns the i-th of count parts of total, in multiples of step. The last parts take the
// remainder, so that they add up exactly.
func Share(total Score, i, count int, step Score) Score {
	steps, parts := total/step, Score(count)
	share := steps / parts * step
	if Score(i) >= parts-steps%parts {
		share += step
	}
	if i == count-1 {
		share += total % step
	}
	return share
}

// Round returns the score with fewer decimal places. A half goes to the even neighbour.
func (s Score) Round(places int) Score {
	step := Score(math.Pow10(4 - places))
	return Score(math.RoundToEven(float64(s)/float64(step))) * step
}
