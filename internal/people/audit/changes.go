package audit

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"podium/internal/text/locale"
)

// Snapshot returns the JSON fields of a struct, in a copy that later edits do not reach.
func Snapshot(value any) (snapshot map[string]json.RawMessage) {
	// A time past the year 9999 fails to encode; whoever stores the value refuses it.
	if text, err := json.Marshal(value); err == nil {
		_ = json.Unmarshal(text, &snapshot)
	}
	return snapshot
}

// oldValueMark stands in each change, between the new value and the old.
const oldValueMark = " (was "

// Changes describes the difference between two snapshots for the audit log, with the new and the old values.
func Changes(before, after map[string]json.RawMessage) (changes []string) {
	names := maps.Clone(before)
	maps.Copy(names, after)
	for _, field := range slices.Sorted(maps.Keys(names)) {
		if value, old := cmp.Or(string(after[field]), "null"), cmp.Or(string(before[field]), "null"); value != old {
			changes = append(changes, field+" = "+shortened(value)+oldValueMark+shortened(old)+")")
		}
	}
	return changes
}

// WithOld adds the old value to a description that names the new one.
func WithOld(description locale.Phrase, old any) locale.Phrase {
	return locale.Say("%s Before: %s.", part(description), old)
}

// WithChanges adds to a description the fields in which two values differ.
func WithChanges(description locale.Phrase, before, after any) locale.Phrase {
	changes := Changes(Snapshot(before), Snapshot(after))
	if len(changes) == 0 {
		return description
	}
	return locale.Say("%s %s.", part(description), strings.Join(changes, ", "))
}

func shortened(value string) string {
	const longestShown = 80
	if letters := []rune(value); len(letters) > longestShown {
		return string(letters[:longestShown]) + "…"
	}
	return value
}
