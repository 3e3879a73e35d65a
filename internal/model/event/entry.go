// Package event holds the entries of a contest's ledger: everything that can affect its board. It
// has types only, and knows neither how entries are stored nor how they are scored.
//
// Entries are stored for good, so kind numbers and JSON names never change. Wherever it can, an
// entry carries the whole state of its subject and replaces the one before it.
package event

import (
	"encoding/json"
	"fmt"
	"time"

	"podium/internal/model/spec"
)

// FormatVersion is stored with each entry, and rises when a stored entry would be read differently.
const FormatVersion = 1

// Kind says what an entry records.
type Kind uint8

// The kinds of entry. Each has a constructor, which shows the fields that it uses.
const (
	KindSettings Kind = iota + 1
	KindTask
	KindEntrant
	KindSubmission
	KindJudgement
	KindFlag
	KindRuling
	KindRejudge
	KindAdjustment
	KindHint
	KindStep
	KindUnfreeze
	KindFinal
	KindVeil
)

// Entry is one line of a ledger. All but Detail are integers, stored as columns.
type Entry struct {
	// Seq counts a contest's entries from 1, without gaps. The ledger sets it.
	Seq int64
	// At is in Unix microseconds: the time of receipt for a submission, a flag or a hint, and
	// otherwise the time of the change.
	At         int64
	Submission int64
	Entrant    int64
	Task       int64
	Score      spec.Score
	// Generation orders the judgements of one submission; the highest counts.
	Generation int32
	Kind       Kind
	Verdict    spec.Verdict
	// Detail is nil for the frequent kinds. Once an entry is made, its detail is never changed.
	Detail *Detail
}

// Detail holds what does not fit an entry's columns. Only the field of the entry's kind is set.
type Detail struct {
	Settings   *Settings    `json:"settings,omitempty"`
	Task       *Task        `json:"task,omitempty"`
	Entrant    *Entrant     `json:"entrant,omitempty"`
	Subtasks   []spec.Score `json:"subtasks,omitempty"`
	Ruling     *Ruling      `json:"ruling,omitempty"`
	Veil       *Veil        `json:"veil,omitempty"`
	Judgements []Judgement  `json:"judgements,omitempty"`
	Adjustment *Adjustment  `json:"adjustment,omitempty"`
	Hint       int64        `json:"hint,omitempty"`
	Step       Step         `json:"step,omitempty"`
	// Repeats is set on a submission with the same content as an earlier one to its task, and names the first of them.
	Repeats int64 `json:"repeats,omitempty"`
	// Undone takes back an unfreeze or a final.
	Undone bool `json:"undone,omitempty"`
}

// Time returns At as a time in UTC.
func (e Entry) Time() time.Time { return time.UnixMicro(e.At).UTC() }

// EncodeDetail returns the JSON to store beside an entry's columns, or nil for a nil detail.
func EncodeDetail(detail *Detail) ([]byte, error) {
	if detail == nil {
		return nil, nil
	}
	return json.Marshal(detail)
}

// DecodeDetail reads what EncodeDetail wrote under the given FormatVersion.
func DecodeDetail(version int, data []byte) (*Detail, error) {
	if version > FormatVersion {
		return nil, fmt.Errorf("a ledger entry has format %d, but this build reads up to %d: upgrade Podium",
			version, FormatVersion)
	}
	if len(data) == 0 {
		return nil, nil
	}
	detail := new(Detail)
	if err := json.Unmarshal(data, detail); err != nil {
		return nil, fmt.Errorf("decode a ledger entry: %w", err)
	}
	return detail, nil
}
