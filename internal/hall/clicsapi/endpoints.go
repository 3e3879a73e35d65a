package clicsapi

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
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
	// list is nil for the objects that come from the changes, which are too many to hold.
	list func(*reading, context.Context) ([]Object, error)
	// ofSnapshot says that list reads nothing but the snapshot.
	ofSnapshot bool
}

// The collections, each after those that it refers to.
var (
	// beforeChanges is what submissions refer to.
	beforeChanges = []collection{
		{"judgement-types", judgementTypeObject{}, (*reading).judgementTypes, true},
		{"languages", languageObject{}, (*reading).languageObjects, false},
		{"problems", problemObject{}, (*reading).problems, false},
		{"groups", groupObject{}, (*reading).groups, true},
		{"organizations", organizationObject{}, (*reading).organizations, true},
		{"teams", teamObject{}, (*reading).teams, true},
		{"accounts", accountObject{}, (*reading).accounts, false},
	}
	fromChanges = []collection{
		{"submissions", submissionObject{}, nil, false},
		{"judgements", judgementObject{}, nil, false},
		{"runs", runObject{}, nil, false},
	}
	afterChanges = []collection{
		{"clarifications", clarificationObject{}, (*reading).clarifications, false},
		{"awards", awardObject{}, (*reading).awards, false},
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
	r, err := s.read(ctx, seat)
	if err != nil {
		return nil, err
	}
	return r.ownAccount(), nil
}

// Objects visits objects one by one, until visit fails.
type Objects func(visit func(Object) error) error

// List returns the objects of one of the Collections. A parameter that names a property which holds
// an ID keeps those that have its value there.
func (s *Service) List(ctx context.Context, seat *contest.Seat, kind string, parameters url.Values) (Objects, error) {
	r, err := s.read(ctx, seat)
	if err != nil {
		return nil, err
	}
	listed := collections[slices.IndexFunc(collections, func(c collection) bool { return c.kind == kind })]
	all, err := r.objectsOf(ctx, listed)
	filters := slices.DeleteFunc(reflect.VisibleFields(reflect.TypeOf(listed.shape)), func(field reflect.StructField) bool {
		return !strings.HasSuffix(propertyOf(field), "_id") || !parameters.Has(propertyOf(field))
	})
	return func(visit func(Object) error) error {
		return all(func(object Object) error {
			for _, field := range filters {
				if reflect.ValueOf(object).FieldByIndex(field.Index).String() != parameters.Get(propertyOf(field)) {
					return nil
				}
			}
			return visit(object)
		})
	}, err
}

func (r *reading) objectsOf(ctx context.Context, listed collection) (Objects, error) {
	if listed.list == nil {
		return func(visit func(Object) error) error {
			return r.eachChange(ctx, beginning, listed.kind != "submissions", func(_ *change, _ bool, notifications []notification) error {
				for _, n := range notifications {
					if n.Type != listed.kind {
						continue
					}
					if err := visit(n.Data.(Object)); err != nil {
						return err
					}
				}
				return nil
			})
		}, nil
	}
	objects, err := listed.list(r, ctx)
	return func(visit func(Object) error) error {
		for _, object := range objects {
			if err := visit(object); err != nil {
				return err
			}
		}
		return nil
	}, err
}

// WriteJSON writes the objects as one array.
func (objects Objects) WriteJSON(to io.Writer) error {
	// It keeps its first failure, and returns that from every later write.
	out, separator := bufio.NewWriterSize(to, bufferSize), ""
	_, _ = out.WriteString("[")
	err := objects(func(object Object) error {
		_, err := fmt.Fprintf(out, "%s%s", separator, encode(object))
		separator = ","
		return err
	})
	if err != nil {
		return err
	}
	_, _ = out.WriteString("]\n")
	return out.Flush()
}

// One returns an object of one of the Collections.
func (s *Service) One(ctx context.Context, seat *contest.Seat, kind, id string) (found Object, _ error) {
	objects, err := s.List(ctx, seat, kind, nil)
	if err != nil {
		return nil, err
	}
	err = objects(func(object Object) error {
		if object.objectID() != id {
			return nil
		}
		found = object
		return io.EOF
	})
	if found != nil {
		return found, nil
	}
	return nil, cmp.Or(err, errNoObject(kind, id))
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
	capabilities := []string{}
	if seat.Entrant != nil {
		capabilities = append(capabilities, "team_submit", "team_clar")
	}
	return map[string]any{"capabilities": capabilities, "endpoints": endpoints}
}
