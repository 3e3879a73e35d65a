package clicsapi

import (
	"context"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/standings/board"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// collection is an endpoint that lists objects of one shape.
type collection struct {
	kind  string
	shape any
	list  func(*reading, context.Context) ([]Object, error)
}

// The collections, each after those that it refers to.
var (
	// beforeChanges is what submissions refer to.
	beforeChanges = []collection{
		{"judgement-types", judgementTypeObject{}, (*reading).judgementTypes},
		{"languages", languageObject{}, (*reading).languageObjects},
		{"problems", problemObject{}, (*reading).problems},
		{"groups", namedObject{}, (*reading).groups},
		{"organizations", namedObject{}, (*reading).organizations},
		{"teams", teamObject{}, (*reading).teams},
		{"accounts", accountObject{}, (*reading).accounts},
	}
	fromChanges = []collection{
		{"submissions", submissionObject{}, changed("submissions")},
		{"judgements", judgementObject{}, changed("judgements")},
		{"runs", runObject{}, changed("runs")},
	}
	afterChanges = []collection{
		{"clarifications", clarificationObject{}, (*reading).clarifications},
		{"awards", awardObject{}, (*reading).awards},
	}
	collections = slices.Concat(beforeChanges, fromChanges, afterChanges)
)

// Collections names the endpoints that List and One answer for.
func Collections() (kinds []string) {
	for _, c := range collections {
		kinds = append(kinds, c.kind)
	}
	return kinds
}

func errNoObject(kind, id string) error {
	return fault.NotFound("object_not_found", "The endpoint %s has no object %s, or it is not yours to see.", kind, id)
}

// Information describes the API itself.
func Information() any {
	return map[string]any{
		"version": "2023-06", "version_url": "https://ccs-specs.icpc.io/2023-06/contest_api", "provider": map[string]string{"name": "Podium"},
	}
}

// ListContests returns the contests whose endpoints are open to a user, newest first and at most db.MaxPageSize.
func (s *Service) ListContests(ctx context.Context, user *account.User) (any, error) {
	hosts, _, err := s.contests.List(ctx, user, db.Page{Limit: db.MaxPageSize})
	objects := []any{}
	for _, host := range hosts {
		// Most contests are open to a caller who has no place in them, which spares looking for one.
		seat := &contest.Seat{Contest: host, User: user}
		if !seat.Spectates() {
			if seat, err = s.contests.SeatByID(ctx, host.ID, user); err != nil {
				return nil, err
			}
		}
		if seat.Spectates() {
			objects = append(objects, Contest(host))
		}
	}
	return objects, err
}

// Contest returns a contest's own object.
func Contest(host *contest.Contest) any { return describe(host, host.Scoring(), host.UnfrozenAt) }

// State returns how far a contest has come.
func (s *Service) State(ctx context.Context, seat *contest.Seat) (state any, err error) {
	err = s.inMirror(ctx, seat.ID, func(m *mirror) error {
		state = m.state(viewOf(seat))
		return nil
	})
	return state, err
}

// Account returns the account of a caller who has signed in.
func (s *Service) Account(ctx context.Context, seat *contest.Seat) (any, error) {
	r, err := s.read(ctx, seat, noChanges, "")
	if err != nil {
		return nil, err
	}
	return r.ownAccount(), nil
}

// List returns the objects of one of the Collections. A parameter that names a property which holds
// an ID keeps those that have its value there.
func (s *Service) List(ctx context.Context, seat *contest.Seat, kind string, parameters url.Values) ([]Object, error) {
	isKind, since := func(c collection) bool { return c.kind == kind }, int64(noChanges)
	if slices.ContainsFunc(fromChanges, isKind) {
		since = beginning
	}
	r, err := s.read(ctx, seat, since, "")
	if err != nil {
		return nil, err
	}
	listed := collections[slices.IndexFunc(collections, isKind)]
	objects, err := listed.list(r, ctx)
	for _, field := range reflect.VisibleFields(reflect.TypeOf(listed.shape)) {
		if property := propertyOf(field); strings.HasSuffix(property, "_id") && parameters.Has(property) {
			objects = slices.DeleteFunc(objects, func(object Object) bool {
				return reflect.ValueOf(object).FieldByIndex(field.Index).String() != parameters.Get(property)
			})
		}
	}
	return append([]Object{}, objects...), err
}

// One returns an object of one of the Collections.
func (s *Service) One(ctx context.Context, seat *contest.Seat, kind, id string) (Object, error) {
	objects, err := s.List(ctx, seat, kind, nil)
	if object := find(objects, id); object != nil || err != nil {
		return object, err
	}
	return nil, errNoObject(kind, id)
}

func propertyOf(field reflect.StructField) string {
	property, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return property
}

// Access lists the endpoints and properties that the caller gets.
func Access(seat *contest.Seat) any {
	type endpoint struct {
		Type       string   `json:"type"`
		Properties []string `json:"properties"`
	}
	var endpoints []endpoint
	public := viewOf(seat) == board.Public
	for _, c := range slices.Concat([]collection{{kind: "contest", shape: contestObject{}}, {kind: "state", shape: stateObject{}}},
		collections,
		[]collection{{kind: "scoreboard", shape: scoreboardObject{}}, {kind: "event-feed", shape: notification{}}}) {
		described := endpoint{Type: c.kind}
		for _, field := range reflect.VisibleFields(reflect.TypeOf(c.shape)) {
			if property := propertyOf(field); property != "" && (!public || property != "max_run_time") {
				described.Properties = append(described.Properties, property)
			}
		}
		if !public || c.kind != "runs" {
			endpoints = append(endpoints, described)
		}
	}
	return map[string]any{"capabilities": []string{}, "endpoints": endpoints}
}
