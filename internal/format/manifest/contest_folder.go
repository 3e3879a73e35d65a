package manifest

import (
	"cmp"
	"encoding/json"
	"time"

	"podium/internal/format/clics"
	"podium/internal/format/tree"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// ScoringOf returns the freeze and the penalty of a contest.yaml, for a contest with the given times.
func ScoringOf(stated *clics.Contest, start, end time.Time) Fields {
	fields := Fields{}
	if stated.Frozen > 0 {
		fields["freezes_at"] = encoded(end.Add(-min(stated.Frozen, end.Sub(start))))
	}
	if stated.PenaltyMinutes != nil {
		fields["penalty_minutes"] = encoded(stated.PenaltyMinutes)
	}
	return fields
}

func encoded(value any) json.RawMessage {
	text, _ := json.Marshal(value) // Texts, numbers and times always encode.
	return text
}

// ofContestFolder returns the manifest that says what a folder's contest.yaml does.
func ofContestFolder(dir string) (text []byte, err error) {
	err = tree.Visit(dir, tree.Options{}, func(folder *tree.Tree) error {
		stated, err := clics.ReadContestFile(folder)
		if err != nil {
			return err
		}
		if stated == nil || stated.Start.IsZero() || stated.Duration <= 0 {
			return fault.Invalid("invalid_contest_file", "%s needs a start_time and a duration.", clics.ContestFile)
		}
		end := stated.Start.Add(stated.Duration)
		fields := ScoringOf(stated, stated.Start, end)
		for key, value := range map[string]any{
			"slug": name.Slug(stated.ID), "title": cmp.Or(stated.Title, stated.ID), "rules": stated.Rules,
			"starts_at": stated.Start, "ends_at": end, "tasks": []string{"."},
		} {
			fields[key] = encoded(value)
		}
		text = encoded(fields)
		return nil
	})
	return text, err
}
