package event

import (
	"time"

	"podium/internal/model/spec"
)

// Veil holds what a student sees in place of a result that has hidden tests, for each spec.Stage.
type Veil [spec.Stages]Glimpse

// Glimpse is a result as far as it may be seen.
type Glimpse struct {
	// Verdict is spec.Unjudged while no test is shown.
	Verdict  spec.Verdict `json:"verdict,omitempty"`
	Score    spec.Score   `json:"score,omitempty"`
	TimeMS   int64        `json:"time_ms,omitempty"`
	MemoryKB int64        `json:"memory_kb,omitempty"`
	// Provisional says that the score leaves tests out.
	Provisional bool `json:"provisional,omitempty"`
}

// Equal reports whether two veils, either of which may be nil, show the same.
func (v *Veil) Equal(other *Veil) bool { return v == other || v != nil && other != nil && *v == *other }

// SetVeil replaces a submission's veil, or for nil lifts it. It comes before the judgement that it covers.
func SetVeil(at time.Time, submission int64, veil *Veil) Entry {
	return Entry{Kind: KindVeil, At: at.UnixMicro(), Submission: submission, Detail: &Detail{Veil: veil}}
}
