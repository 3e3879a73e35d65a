package clics

import (
	"bytes"
	"encoding/json"
	"net/url"
	"strings"

	"podium/internal/format/jsonfile"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// Follower holds a contest as far as its feed has been read. Its zero value has read nothing.
type Follower struct {
	objects objects
	lines   int
	resume  url.Values
}

// Apply takes the next line, and reports whether its type bears on the record. A line that is refused changes nothing.
func (f *Follower) Apply(line []byte) (bears bool, _ error) {
	f.lines++
	line = bytes.TrimSpace(line)
	if len(line) == 0 {
		return false, nil
	}
	var n notification
	endpoints := f.objects.endpoints()
	err := json.Unmarshal(line, &n)
	if err == nil {
		err = f.objects.apply(endpoints, n)
	}
	if err != nil {
		return false, lineError(f.lines, line, err)
	}
	if n.Token != "" {
		f.resume = url.Values{"since_token": {string(n.Token)}}
	} else if n.Op != "" && n.ID != "" {
		f.resume = url.Values{"since_id": {string(n.ID)}}
	}
	return endpoints[strings.ToLower(n.kind())] != nil, nil
}

// Resume returns the query with which the feed goes on after the last line. It is nil if it must be read from its beginning.
func (f *Follower) Resume() url.Values { return f.resume }

// Ended reports whether the feed has said that nothing more will come.
func (f *Follower) Ended() bool {
	state := f.objects.state.value
	return state != nil && !state.EndOfUpdates.IsZero()
}

// Record returns the contest as it stands.
func (f *Follower) Record() (*Record, error) { return f.objects.record() }

// Standing is a row of a system's own scoreboard.
type Standing struct {
	Team    string     `json:"team"`
	Rank    int        `json:"rank"`
	Solved  int        `json:"solved,omitempty"`
	Penalty int        `json:"penalty,omitempty"`
	Score   spec.Score `json:"score,omitempty"`
}

// ReadScoreboard reads the reply of the endpoint scoreboard, of any version.
func ReadScoreboard(data []byte) ([]Standing, error) {
	var scoreboard struct {
		Rows []struct {
			Rank   decimal `json:"rank"`
			TeamID scalar  `json:"team_id"`
			Score  struct {
				Solved decimal `json:"num_solved"`
				Time   penalty `json:"total_time"`
				Score  decimal `json:"score"`
			} `json:"score"`
		} `json:"rows"`
	}
	if err := json.Unmarshal(data, &scoreboard); err != nil {
		return nil, fault.Invalid("invalid_scoreboard", "The scoreboard is not in the form of CLICS: %s.", jsonfile.Cause(err))
	}
	standings := make([]Standing, len(scoreboard.Rows))
	for i, row := range scoreboard.Rows {
		total := row.Score
		standings[i] = Standing{string(row.TeamID), int(row.Rank), int(total.Solved), int(total.Time.Minutes()), boundedScore(total.Score)}
	}
	return standings, nil
}
