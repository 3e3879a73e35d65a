package clics

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// The objects of the API, with only the properties that Podium reads.

type identity struct {
	ID scalar `json:"id"`
}

func (i identity) id() scalar { return i.ID }

type contestObject struct {
	identity
	Name           scalar  `json:"name"`
	FormalName     scalar  `json:"formal_name"`
	StartTime      instant `json:"start_time"`
	Duration       span    `json:"duration"`
	FreezeDuration span    `json:"scoreboard_freeze_duration"`
	PenaltyTime    penalty `json:"penalty_time"`
	ScoreboardType string  `json:"scoreboard_type"`
}

type stateObject struct {
	Started      instant `json:"started"`
	EndOfUpdates instant `json:"end_of_updates"`
}

type judgementTypeObject struct {
	identity
	Penalty    *bool  `json:"penalty"`
	Solved     *bool  `json:"solved"`
	Simplified scalar `json:"simplified_judgement_type_id"`
}

type languageObject struct {
	identity
	Name scalar `json:"name"`
}

type problemObject struct {
	identity
	Label     scalar  `json:"label"`
	Name      scalar  `json:"name"`
	Ordinal   decimal `json:"ordinal"`
	RGB       string  `json:"rgb"`
	TimeLimit decimal `json:"time_limit"`
	MaxScore  decimal `json:"max_score"`
}

type groupObject struct {
	identity
	Name   scalar `json:"name"`
	Hidden bool   `json:"hidden"`
}

type organizationObject struct {
	identity
	Name       scalar `json:"name"`
	FormalName scalar `json:"formal_name"`
	Country    string `json:"country"`
}

type teamObject struct {
	identity
	Label          scalar   `json:"label"`
	ICPCID         scalar   `json:"icpc_id"`
	Name           scalar   `json:"name"`
	DisplayName    scalar   `json:"display_name"`
	OrganizationID scalar   `json:"organization_id"`
	GroupIDs       []scalar `json:"group_ids"`
	Hidden         bool     `json:"hidden"`
}

type submissionObject struct {
	identity
	LanguageID  scalar     `json:"language_id"`
	ProblemID   scalar     `json:"problem_id"`
	TeamID      scalar     `json:"team_id"`
	Time        instant    `json:"time"`
	ContestTime span       `json:"contest_time"`
	EntryPoint  scalar     `json:"entry_point"`
	Files       sourceLink `json:"files"`
}

type judgementObject struct {
	identity
	SubmissionID scalar   `json:"submission_id"`
	TypeID       scalar   `json:"judgement_type_id"`
	Score        *decimal `json:"score"`
	Current      *bool    `json:"current"`
	// Valid is DOMjudge's older name for Current.
	Valid *bool `json:"valid"`
}

// objects holds the latest state of every object.
type objects struct {
	contest        singleton[contestObject]
	state          singleton[stateObject]
	judgementTypes collection[judgementTypeObject]
	languages      collection[languageObject]
	problems       collection[problemObject]
	groups         collection[groupObject]
	organizations  collection[organizationObject]
	teams          collection[teamObject]
	submissions    collection[submissionObject]
	judgements     collection[judgementObject]
	unknown        unknownEvents
}

// unknownEvents counts the events whose type is none that Podium knows, and names the first few types.
type unknownEvents struct {
	count int
	types []string
}

func (u *unknownEvents) add(kind string) {
	const mostNamed = 10
	u.count++
	if quoted := fmt.Sprintf("%.40q", kind); len(u.types) < mostNamed && !slices.Contains(u.types, quoted) {
		u.types = append(u.types, quoted)
	}
}

// endpoint takes changes to the objects of one type.
type endpoint interface {
	// put takes one object, or an array that replaces all. An object without an id gets the given one.
	put(id scalar, data json.RawMessage) error
	remove(id scalar)
}

// endpoints returns the types that Podium reads, by the names that they have in any version.
func (o *objects) endpoints() map[string]endpoint {
	return map[string]endpoint{
		"contest": &o.contest, "contests": &o.contest, "state": &o.state, "judgement-types": &o.judgementTypes,
		"languages": &o.languages, "problems": &o.problems, "groups": &o.groups, "organizations": &o.organizations,
		"teams": &o.teams, "submissions": &o.submissions, "judgements": &o.judgements,
	}
}

func isArray(data []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) }

type singleton[T any] struct{ value *T }

func (s *singleton[T]) put(_ scalar, data json.RawMessage) error {
	s.value = nil
	if !isArray(data) {
		return json.Unmarshal(data, &s.value)
	}
	var all []*T
	if err := json.Unmarshal(data, &all); err != nil || len(all) == 0 {
		return err
	}
	if len(all) > 1 {
		return errors.New("it holds several contests; keep only one")
	}
	s.value = all[0]
	return nil
}

func (s *singleton[T]) remove(scalar) { s.value = nil }

// collection keeps objects in the order in which they first appeared.
type collection[T interface{ id() scalar }] struct {
	items    map[scalar]numbered[T]
	appeared int
}

type numbered[T any] struct {
	number int
	id     scalar
	object T
}

func (c *collection[T]) put(id scalar, data json.RawMessage) error {
	if !isArray(data) {
		var object T
		if err := json.Unmarshal(data, &object); err != nil {
			return err
		}
		return c.add(id, object)
	}
	var all []T
	if err := json.Unmarshal(data, &all); err != nil {
		return err
	}
	c.items = nil
	for _, object := range all {
		if err := c.add("", object); err != nil {
			return err
		}
	}
	return nil
}

func (c *collection[T]) add(id scalar, object T) error {
	if object.id() != "" {
		id = object.id()
	}
	if id == "" {
		return errors.New("an object has no id")
	}
	if c.items == nil {
		c.items = map[scalar]numbered[T]{}
	}
	item, known := c.items[id]
	if !known {
		c.appeared++
		item.number = c.appeared
	}
	c.items[id] = numbered[T]{item.number, id, object}
	return nil
}

func (c *collection[T]) remove(id scalar) { delete(c.items, id) }

func (c *collection[T]) list() []numbered[T] {
	return slices.SortedFunc(maps.Values(c.items), func(a, b numbered[T]) int { return a.number - b.number })
}
