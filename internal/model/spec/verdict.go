package spec

import "podium/internal/text/fault"

// Verdict is the outcome of a test or a submission. The numbers are stored, so they never change.
type Verdict uint8

// The verdicts. Unjudged is the absence of one.
const (
	Unjudged Verdict = iota
	Accepted
	WrongAnswer
	TimeLimit
	MemoryLimit
	OutputLimit
	RuntimeError
	CompileError
	SystemError
)

var verdictCodes = [...]string{"", "AC", "WA", "TLE", "MLE", "OLE", "RE", "CE", "SE"}

// Verdicts lists every verdict but Unjudged.
func Verdicts() []Verdict {
	return []Verdict{Accepted, WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError, CompileError, SystemError}
}

// String returns the short code, such as "TLE"; it is empty for Unjudged.
func (v Verdict) String() string {
	if int(v) >= len(verdictCodes) {
		return ""
	}
	return verdictCodes[v]
}

// MarshalText writes the short code.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads the short code.
func (v *Verdict) UnmarshalText(text []byte) error {
	for number, code := range verdictCodes {
		if code == string(text) {
			*v = Verdict(number)
			return nil
		}
	}
	return fault.Invalid("unknown_verdict", "%q is not a verdict. Use AC, WA, TLE, MLE, OLE, RE, CE or SE.", string(text))
}

// AllOrNothing returns the result of something that is either right or wrong, as a flag is.
func AllOrNothing(right bool) (Verdict, Score) {
	if right {
		return Accepted, FullScore
	}
	return WrongAnswer, 0
}
