package audit

import (
	"encoding/json"
	"maps"
	"slices"
)

// Snapshot returns the JSON fields of a struct, in a copy that later edits do not reach.
func Snapshot(value any) (snapshot map[string]json.RawMessage) {
	// A time past the year 9999 fails to encode; whoever stores the value refuses it.
	if text, err := json.Marshal(value); err == nil {
		_ = json.Unmarshal(text, &snapshot)
	}
	return snapshot
}

// Changes describes the difference between two snapshots, for the audit log.
func Changes(before, after map[string]json.RawMessage) (changes []string) {
	const longestShown = 80
	names := maps.Clone(before)
	maps.Copy(names, after)
	for _, field := range slices.Sorted(maps.Keys(names)) {
		switch value := string(after[field]); {
		case value == string(before[field]):
		case value == "":
			changes = append(changes, field+" = null")
		case len(value) > longestShown:
			changes = append(changes, field)
		default:
			changes = append(changes, field+" = "+value)
		}
	}
	return changes
}
