package instance

import (
	"context"
	"fmt"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// Cause says why an instance does not run.
type Cause string

// The causes. An instance that its team has stopped has none.
const (
	expired      Cause = "expired"
	banned       Cause = "banned"
	timeIsOver   Cause = "ended"
	closed       Cause = "closed"
	byJury       Cause = "jury"
	notAllowed   Cause = "not_allowed"
	noImage      Cause = "no_image"
	noAnswer     Cause = "no_answer"
	engineFailed Cause = "engine"
	// These are never stored: the one passes by itself, and with the other the rows go.
	engineAway Cause = "engine_away"
	taskGone   Cause = "gone"
)

// Phrase returns the cause in words for players.
func (c Cause) Phrase() locale.Phrase {
	return map[Cause]locale.Phrase{
		expired:      locale.Say("Its time ran out."),
		banned:       locale.Say("It was stopped by a ban."),
		timeIsOver:   locale.Say("It was stopped at the end of the contest."),
		closed:       locale.Say("It was stopped because the challenge has changed or closed."),
		byJury:       locale.Say("The jury has stopped it."),
		notAllowed:   locale.Say("It needs privileges that an administrator has yet to allow."),
		noImage:      locale.Say("Its image could not be built or fetched. Please tell the jury."),
		noAnswer:     locale.Say("It does not answer. If that happens again, please tell the jury."),
		engineAway:   locale.Say("The machine for challenges is away. It starts as soon as that is back."),
		engineFailed: locale.Say("It could not be started. If that happens again, please tell the jury."),
	}[c]
}

// Address is where players reach one port of an instance.
type Address struct {
	Container string        `json:"container"`
	Protocol  spec.Protocol `json:"protocol"`
	Host      string        `json:"host"`
	Port      int           `json:"port"`
	Text      string        `json:"text" doc:"A URL, or a command that connects."`
	// inside is the port in the container, which is the one that its author wrote in the statement.
	inside int
}

// IsLink reports whether a browser opens the address.
func (a Address) IsLink() bool { return a.Protocol == spec.HTTP }

// Status is a task's service as one caller has it.
type Status struct {
	State     State      `json:"state" enum:"stopped,queued,starting,running,down,failed"`
	Cause     Cause      `json:"cause,omitempty" doc:"Why it does not run, unless its team has stopped it."`
	PerTeam   bool       `json:"per_team"`
	Host      string     `json:"host,omitempty"`
	Port      int        `json:"port,omitempty" doc:"That of the first address."`
	Addresses []Address  `json:"addresses,omitempty"`
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
	Position  int        `json:"position,omitempty" doc:"Its place in the queue, from 1."`
}

// FirstAddress returns the text of that, or "" if there is none or the status is nil.
func (s *Status) FirstAddress() string {
	if s == nil || len(s.Addresses) == 0 {
		return ""
	}
	return s.Addresses[0].Text
}

// addresses returns one for each listener of a service, with as many of their public ports as are known.
func addresses(service *spec.Service, host string, ports []int) (all []Address) {
	for _, container := range service.Containers() {
		for _, listener := range container.Listeners() {
			one := Address{Container: container.Name, Protocol: listener.Protocol, Host: host, inside: listener.Port}
			if len(all) < len(ports) {
				one.Port = ports[len(all)]
			}
			one.Text = fmt.Sprintf("nc %s %d", host, one.Port)
			if one.IsLink() {
				one.Text = fmt.Sprintf("http://%s:%d", host, one.Port)
			}
			all = append(all, one)
		}
	}
	return all
}

func (s *Service) statusOf(r *row) *Status {
	status := &Status{State: r.State, Cause: r.Cause, PerTeam: r.Owner != everyone}
	if len(r.Ports.V) > 0 && s.on != nil {
		status.Host, status.Port, status.Addresses = s.on.Host, r.Ports.V[0], addresses(r.service(), s.on.Host, r.Ports.V)
	}
	if !r.ExpiresAt.IsZero() {
		status.ExpiresAt = &r.ExpiresAt.Time
	}
	return status
}

// ownerFor returns whose instance of a service the caller has. A visitor has none of their own.
func ownerFor(seat *contest.Seat, service *spec.Service) (owner int64, has bool) {
	switch {
	case !service.PerTeam:
		return everyone, true
	case seat.Entrant != nil:
		return seat.Entrant.ID, true
	}
	return theJury, seat.Judges()
}

// StatusIn returns the service of a task that the caller has opened, or nil if it has none or the site runs none.
func (s *Service) StatusIn(ctx context.Context, seat *contest.Seat, task *contest.Task) (*Status, error) {
	challenge, err := s.serviceOf(ctx, task)
	if challenge == nil || s.on == nil {
		return nil, err
	}
	owner, has := ownerFor(seat, challenge.Service)
	if !has {
		return &Status{State: Stopped, PerTeam: true}, nil
	}
	r, err := s.find(ctx, seat.ID, task.ID, owner)
	if err != nil {
		return nil, err
	}
	status := s.statusOf(r)
	switch {
	case r.State == Queued:
		err = s.db.Get(ctx, &status.Position,
			"SELECT COUNT(*) FROM instances WHERE state = 'queued' AND (asked_at < ? OR asked_at = ? AND id <= ?)", r.AskedAt, r.AskedAt, r.ID)
	case r.State == Starting:
		var trouble string
		trouble, err = s.trouble.Get(ctx, "")
		if trouble != "" {
			status.Cause = engineAway
		}
	// The keeper has yet to hear of it.
	case owner == everyone && r.ID == 0 && !seat.IsOver():
		status.State = Starting
	}
	return status, err
}
