// Package ctfdapi answers as the players' side of the API of CTFd 3.8 does, so that their bots and download tools work. It
// stores nothing, and has no rule of its own on who may see what: it reshapes what the other services give a seat.
//
// A challenge's id is its task's, and an account's is its entrant's.
package ctfdapi

import (
	"maps"
	"strconv"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/ctf/challenge"
	"podium/internal/ctf/entryform"
	"podium/internal/hall/clarification"
	"podium/internal/people/account"
	"podium/internal/standings/live"
	"podium/internal/text/fault"
)

// Service answers for the contests of a site.
type Service struct {
	boards         *live.Boards
	accounts       *account.Service
	contests       *contest.Service
	tasks          *tasklist.Service
	submissions    *submission.Service
	challenges     *challenge.Service
	entryForms     *entryform.Service
	clarifications *clarification.Service
}

// New returns CTFd's API for a site.
func New(
	boards *live.Boards, accounts *account.Service, contests *contest.Service, tasks *tasklist.Service, submissions *submission.Service,
	challenges *challenge.Service, entryForms *entryform.Service, clarifications *clarification.Service,
) *Service {
	return &Service{boards, accounts, contests, tasks, submissions, challenges, entryForms, clarifications}
}

// Object is a JSON object. CTFd's have many fields that are always null here, which its clients still expect.
type Object = map[string]any

// Reply is the envelope of every answer that is no error.
type Reply struct {
	Success bool   `json:"success"`
	Data    any    `json:"data"`
	Meta    Object `json:"meta,omitempty"`
}

func reply(data any) Reply { return Reply{Success: true, Data: data} }

// with adds fields to an object, and returns it.
func with(object, more Object) Object {
	maps.Copy(object, more)
	return object
}

func date(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000000Z") }

// orNull gives null for the zero value.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// ID is an id as clients send it: a number, or the text of one.
type ID int64

// UnmarshalJSON implements json.Unmarshaler. What is no id becomes 0, which nothing has.
func (id *ID) UnmarshalJSON(text []byte) error {
	number, _ := strconv.ParseInt(strings.Trim(string(text), `" `), 10, 64)
	*id = ID(number)
	return nil
}

var errNotFound = fault.NotFound("not_found", "There is nothing with that id, or it is not open to you.")

func hasTeams(seat *contest.Seat) bool { return seat.TeamSize > 1 }
