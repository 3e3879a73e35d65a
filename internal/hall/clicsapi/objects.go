package clicsapi

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"time"

	"podium/internal/model/spec"
	"podium/internal/text/name"
)

// instant is a TIME, and null if it is zero.
type instant struct{ time.Time }

func (t instant) MarshalJSON() ([]byte, error) {
	const layout = `"2006-01-02T15:04:05.000Z"`
	if t.IsZero() {
		return []byte("null"), nil
	}
	return t.UTC().AppendFormat(make([]byte, 0, len(layout)), layout), nil
}

// span is a RELTIME.
type span time.Duration

func (s span) MarshalJSON() ([]byte, error) {
	sign, ms := "", time.Duration(s).Milliseconds()
	if ms < 0 {
		sign, ms = "-", -ms
	}
	return fmt.Appendf(nil, `"%s%d:%02d:%02d.%03d"`, sign, ms/3_600_000, ms/60_000%60, ms/1000%60, ms%1000), nil
}

func seconds(ms int64) float64 { return float64(ms) / 1000 }

var idPattern = regexp.MustCompile(`^[A-Za-z0-9_]([A-Za-z0-9_.-]{0,34}[A-Za-z0-9_-])?$`)

// idOf returns a name as it is if it can be an ID, and otherwise one that is derived from it alone.
// That is short enough to follow the prefix of an award.
func idOf(text string) string {
	if idPattern.MatchString(text) {
		return text
	}
	slug, hash := name.Slug(text), fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:8]
	if id := slug[:min(len(slug), 12)] + "-" + hash; idPattern.MatchString(id) {
		return id
	}
	return hash
}

// Object is anything that an endpoint lists.
type Object interface{ objectID() string }

type identity struct {
	ID string `json:"id"`
}

func (i identity) objectID() string { return i.ID }

type contestObject struct {
	identity
	Name           string  `json:"name"`
	FormalName     string  `json:"formal_name"`
	StartTime      instant `json:"start_time"`
	Duration       span    `json:"duration"`
	FreezeDuration span    `json:"scoreboard_freeze_duration,omitempty"`
	ScoreboardType string  `json:"scoreboard_type"`
	PenaltyTime    *int    `json:"penalty_time,omitempty"`
}

type stateObject struct {
	Started      instant `json:"started"`
	Frozen       instant `json:"frozen"`
	Ended        instant `json:"ended"`
	Thawed       instant `json:"thawed"`
	Finalized    instant `json:"finalized"`
	EndOfUpdates instant `json:"end_of_updates"`
}

type judgementTypeObject struct {
	identity
	Name    string `json:"name"`
	Penalty bool   `json:"penalty"`
	Solved  bool   `json:"solved"`
}

type languageObject struct {
	identity
	Name               string   `json:"name"`
	EntryPointRequired bool     `json:"entry_point_required"`
	Extensions         []string `json:"extensions"`
}

type problemObject struct {
	identity
	Label         string      `json:"label"`
	Name          string      `json:"name"`
	Ordinal       int         `json:"ordinal"`
	RGB           string      `json:"rgb,omitempty"`
	TimeLimit     float64     `json:"time_limit,omitempty"`
	TestDataCount int         `json:"test_data_count"`
	MaxScore      *spec.Score `json:"max_score,omitempty"`
}

type groupObject struct {
	identity
	Name string `json:"name"`
}

type organizationObject struct {
	identity
	Name    string          `json:"name"`
	Country string          `json:"country,omitempty"`
	Logo    []fileReference `json:"logo,omitempty"`
}

type teamObject struct {
	identity
	Label          string          `json:"label"`
	Name           string          `json:"name"`
	OrganizationID string          `json:"organization_id,omitempty"`
	GroupIDs       []string        `json:"group_ids"`
	Hidden         bool            `json:"hidden"`
	Photo          []fileReference `json:"photo,omitempty"`
}

type accountObject struct {
	identity
	Username string  `json:"username"`
	Type     *string `json:"type"`
	TeamID   string  `json:"team_id,omitempty"`
}

type fileReference struct {
	Href     string `json:"href"`
	Filename string `json:"filename"`
	Mime     string `json:"mime"`
	Width    int    `json:"width,omitempty"`
	Height   int    `json:"height,omitempty"`
}

// imageAt refers to one of the site's pictures, which are served under the API's base too.
func imageAt(url, role, format string, width, height int) fileReference {
	filename := fmt.Sprintf("%s.%dx%d.%s", role, width, height, format)
	return fileReference{strings.TrimPrefix(url, "/"), filename, "image/" + format, width, height}
}

type submissionObject struct {
	identity
	LanguageID  string  `json:"language_id"`
	ProblemID   string  `json:"problem_id"`
	TeamID      string  `json:"team_id"`
	Time        instant `json:"time"`
	ContestTime span    `json:"contest_time"`
	// EntryPoint is always null, as Podium finds it by itself.
	EntryPoint *string         `json:"entry_point"`
	Files      []fileReference `json:"files"`
}

type judgementObject struct {
	identity
	SubmissionID     string      `json:"submission_id"`
	TypeID           string      `json:"judgement_type_id"`
	Score            *spec.Score `json:"score,omitempty"`
	StartTime        instant     `json:"start_time"`
	StartContestTime span        `json:"start_contest_time"`
	EndTime          instant     `json:"end_time"`
	EndContestTime   span        `json:"end_contest_time"`
	MaxRunTime       *float64    `json:"max_run_time,omitempty"`
}

type runObject struct {
	identity
	JudgementID string  `json:"judgement_id"`
	Ordinal     int     `json:"ordinal"`
	TypeID      string  `json:"judgement_type_id"`
	Time        instant `json:"time"`
	ContestTime span    `json:"contest_time"`
	RunTime     float64 `json:"run_time"`
}

type clarificationObject struct {
	identity
	FromTeamID  string  `json:"from_team_id,omitempty"`
	ToTeamID    string  `json:"to_team_id,omitempty"`
	ReplyToID   string  `json:"reply_to_id,omitempty"`
	ProblemID   string  `json:"problem_id,omitempty"`
	Text        string  `json:"text"`
	Time        instant `json:"time"`
	ContestTime span    `json:"contest_time"`
}

type awardObject struct {
	identity
	Citation string   `json:"citation"`
	TeamIDs  []string `json:"team_ids"`
}

// judgementTypes holds the id and the name that the specification has for each verdict.
var judgementTypes = map[spec.Verdict]struct{ id, name string }{
	spec.Accepted:     {"AC", "Accepted"},
	spec.WrongAnswer:  {"WA", "Wrong Answer"},
	spec.TimeLimit:    {"TLE", "Time Limit Exceeded"},
	spec.MemoryLimit:  {"MLE", "Memory Limit Exceeded"},
	spec.OutputLimit:  {"OLE", "Output Limit Exceeded"},
	spec.RuntimeError: {"RTE", "Run-Time Error"},
	spec.CompileError: {"CE", "Compile Error"},
	spec.SystemError:  {"JE", "Judging Error"},
}
