package contest

import (
	"cmp"
	"context"
	"database/sql"
	"path"
	"slices"
	"strings"
	"time"

	"podium/internal/model/event"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// MaxGroups bounds the groups that one entrant is in.
const MaxGroups = 20

// Entrant is one user or one team in one contest. Those that Service.Entrant returns outside a
// transaction are shared, and must not be changed.
type Entrant struct {
	ID        int64
	ContestID int64
	// Invitation is the code with which others join. Only a team has one.
	Invitation string
	EntrantDetails
}

// Profile is what an entrant says of itself.
type Profile struct {
	Name             string `json:"name" required:"false"`
	Organization     string `json:"organization,omitempty" doc:"A school or a company."`
	OrganizationKind string `json:"organization_kind,omitempty" doc:"school, university, company or other."`
}

// Placement is what only the jury decides about an entrant.
type Placement struct {
	Groups []string `json:"groups,omitempty" doc:"Each group has a board of its own."`
	// ExternalID and Location are the id and the seat from another system's team file.
	ExternalID        string     `json:"external_id,omitempty"`
	Location          string     `json:"location,omitempty" doc:"The seat, for balloons and printouts."`
	Hidden            bool       `json:"hidden,omitempty" doc:"May submit, but has no row."`
	Unofficial        bool       `json:"unofficial,omitempty" doc:"Has a row, but no rank."`
	StartsAt          *time.Time `json:"starts_at,omitempty" doc:"Takes the place of the contest's start."`
	EndsAt            *time.Time `json:"ends_at,omitempty" doc:"Takes the place of the contest's end."`
	ExtraMinutes      int        `json:"extra_minutes,omitempty" doc:"An extension: it moves the entrant's due time and end."`
	ExtraTimerMinutes *int       `json:"extra_timer_minutes,omitempty" doc:"Lengthens the timer; by default, by the extension less its whole days."`
	Banned            bool       `json:"banned,omitempty"`
	Cheated           bool       `json:"cheated,omitempty"`
}

// EntrantDetails is the stored document of an entrant.
type EntrantDetails struct {
	Profile
	Placement
	// Emblem repeats that of the organisation. A follower of SavingEntrant sets it.
	event.Emblem
	Photo event.Picture `json:"photo,omitzero" required:"false"`
	// Avatar is the hash of a picture, or empty.
	Avatar      string `json:"avatar,omitempty"`
	BanReason   string `json:"ban_reason,omitempty"`
	CheatReason string `json:"cheat_reason,omitempty"`
	// Listed says that the jury's list has named the entrant.
	Listed bool `json:"listed,omitempty"`
	// SelfManaged says that the entrant had entered another system by itself, so its ExternalID is from no list.
	SelfManaged bool `json:"self_managed,omitempty"`
	// ClockChange is the part of ExtraMinutes, of either sign, that only makes up for a change of the clocks.
	ClockChange int   `json:"clock_change,omitempty"`
	Timer       Timer `json:"timer,omitzero" required:"false"`
}

// GivenMinutes returns the extension as the jury gave it, in days of 24 hours.
func (d *EntrantDetails) GivenMinutes() int { return d.ExtraMinutes - d.ClockChange }

// TimerExtra returns the minutes by which the entrant's timer is longer. Whole days of an extension only move when it may be used.
func (d *EntrantDetails) TimerExtra() int {
	return *cmp.Or(d.ExtraTimerMinutes, new(d.GivenMinutes()%(24*60)))
}

// OrganizationKinds lists what an entrant's organisation can be.
var OrganizationKinds = []string{"school", "university", "company", "other"}

// IsTeam reports whether the entrant is a team, even one of a single member.
func (e *Entrant) IsTeam() bool { return e.Invitation != "" }

// IsWorkGroup reports, of an entrant of a course's homework, whether it is several students' and not one student's own.
func (e *Entrant) IsWorkGroup() bool { return e.IsTeam() && e.ExternalID == "" }

// IsRanked reports whether the entrant competes for a place.
func (e *Entrant) IsRanked() bool { return !e.Hidden && !e.Unofficial }

// IsTheJurys reports whether the entrant comes from the jury's list, by which it must be found again. Then only
// the jury changes its name and members. Earlier releases marked none, but stored the list's id.
func (e *Entrant) IsTheJurys() bool { return e.Listed || e.ExternalID != "" && !e.SelfManaged }

// RefuseIfBanned returns the refusal that a banned entrant gets for whatever it tries.
func (e *Entrant) RefuseIfBanned() error {
	if e.Banned {
		return fault.Forbidden("banned", "%s is banned from this contest. The jury's reason: %s", e.Name, e.BanReason)
	}
	return nil
}

// AvatarPath returns where the site serves an avatar, or "" for none.
func AvatarPath(hash string) string {
	if hash == "" {
		return ""
	}
	return "/pictures/" + hash
}

// HashesOf returns the hashes of a picture's two sizes, or nothing for no picture.
func HashesOf(picture event.Picture) []string {
	if picture.URL == "" {
		return nil
	}
	return []string{path.Base(picture.URL), path.Base(picture.Thumbnail)}
}

// Pictures returns the hashes of the entrant's own pictures.
func (e *Entrant) Pictures() []string { return append(HashesOf(e.Photo), e.Avatar) }

// Entry returns the entrant as the ledger records it.
func (e *Entrant) Entry() event.Entrant {
	return event.Entrant{
		Name: e.Name, Organization: e.Organization, OrganizationKind: e.OrganizationKind, Avatar: AvatarPath(e.Avatar), Groups: e.Groups,
		Banned: e.Banned, Cheated: e.Cheated, Hidden: e.Hidden, Unofficial: e.Unofficial, StartsAt: e.StartsAt, EndsAt: e.EndsAt,
		ExtraMinutes: e.ExtraMinutes, TimerEndsAt: e.Timer.EndsAt, Emblem: e.Emblem, Photo: e.Photo,
	}
}

type entrantRow struct {
	ID         int64                   `db:"id"`
	ContestID  int64                   `db:"contest_id"`
	Invitation sql.NullString          `db:"invitation"`
	Details    db.JSON[EntrantDetails] `db:"details"`
}

func (s *Service) selectEntrants(ctx context.Context, where string, args ...any) ([]*Entrant, error) {
	var rows []entrantRow
	err := s.db.Select(ctx, &rows, "SELECT id, contest_id, invitation, details FROM entrants WHERE "+where, args...)
	entrants := make([]*Entrant, len(rows))
	for i, row := range rows {
		entrants[i] = &Entrant{ID: row.ID, ContestID: row.ContestID, Invitation: row.Invitation.String, EntrantDetails: row.Details.V}
	}
	return entrants, err
}

// Entrant returns one of a contest's entrants, usually without a query.
func (s *Service) Entrant(ctx context.Context, contestID, id int64) (*Entrant, error) {
	entrant, err := s.entrants.Get(ctx, key(id), func(ctx context.Context) (*Entrant, error) {
		found, err := s.selectEntrants(ctx, "id = ?", id)
		if len(found) == 0 {
			return nil, cmp.Or(err, EntrantNotFound(id))
		}
		return found[0], err
	})
	if err == nil && entrant.ContestID != contestID {
		return nil, EntrantNotFound(id)
	}
	return entrant, err
}

// EntrantNotFound answers for an entrant who is absent, or whom the caller may not know of.
func EntrantNotFound(id int64) error {
	return fault.NotFound("entrant_not_found", "The contest has no entrant %d.", id)
}

// Entrants lists a contest's entrants in the order of entry, those whose name contains search if it
// is set.
func (s *Service) Entrants(ctx context.Context, contestID int64, search string, page db.Page) (entrants []*Entrant, next int64, err error) {
	entrants, err = s.selectEntrants(ctx, "contest_id = ? AND id > ? AND name_key LIKE ? ESCAPE '!' ORDER BY id LIMIT ?",
		contestID, page.After, db.Contains(name.Key(search)), page.Fetch())
	entrants, next = db.Cut(page, entrants, func(e *Entrant) int64 { return e.ID })
	return entrants, next, err
}

// AllEntrants lists every entrant of a contest, in the order of entry.
func (s *Service) AllEntrants(ctx context.Context, contestID int64) ([]*Entrant, error) {
	return s.selectEntrants(ctx, "contest_id = ? ORDER BY id", contestID)
}

// Normalize puts the entrant in its stored form, and refuses one that makes no sense in the contest.
func (e *Entrant) Normalize(contest *Contest) error {
	if err := cmp.Or(
		name.RequiredLine(locale.Say("The name"), &e.Name),
		name.Line(locale.Say("The organisation"), &e.Organization),
		name.Line(locale.Say("The external id"), &e.ExternalID),
		name.Line(locale.Say("The seat"), &e.Location),
		checkTimes(e.StartsAt, e.EndsAt),
	); err != nil {
		return err
	}
	if e.OrganizationKind != "" && !slices.Contains(OrganizationKinds, e.OrganizationKind) {
		return fault.Invalid("invalid_organization_kind", "%q is not a kind of organisation. Use %s.", e.OrganizationKind,
			strings.Join(OrganizationKinds, ", "))
	}
	if len(e.Groups) > MaxGroups {
		return fault.Invalid("too_many_groups", "An entrant can be in at most %d groups.", MaxGroups)
	}
	if timer := *cmp.Or(e.ExtraTimerMinutes, new(0)); min(e.ExtraMinutes, timer) < 0 || max(e.ExtraMinutes, timer) > MaxExtraMinutes {
		return fault.Invalid("invalid_extension", "An extension must be from 0 to %d days.", MaxExtraMinutes/(24*60))
	}
	e.Groups = slices.Clone(e.Groups)
	for i := range e.Groups {
		if err := name.RequiredLine(locale.Say("A group's name"), &e.Groups[i]); err != nil {
			return err
		}
	}
	slices.Sort(e.Groups)
	e.Groups = slices.Compact(e.Groups)
	e.StartsAt, e.EndsAt = storedIfSet(e.StartsAt), storedIfSet(e.EndsAt)
	switch clock := contest.Clock(e); {
	case e.StartsAt == nil && e.EndsAt == nil, clock.End == score.Never:
	case clock.End <= clock.Start:
		return fault.Invalid("invalid_schedule", "The end of %s must come after its start.", e.Name)
	case clock.End > time.UnixMicro(clock.Start).AddDate(score.MaxYears+2, 0, 0).UnixMicro():
		// The two years leave room for an extension.
		return fault.Invalid("invalid_schedule", "A contest can last at most %d years.", score.MaxYears)
	}
	return nil
}

// SaveEntrant writes an entrant's row, a new one if it has no id yet, and its ledger entry.
func (e *Edit) SaveEntrant(ctx context.Context, entrant *Entrant) (err error) {
	if err := entrant.Normalize(e.Contest); err != nil {
		return err
	}
	entrant.ContestID = e.ID
	if err := e.service.SavingEntrant.Run(ctx, entrant); err != nil {
		return err
	}
	if entrant.ID == 0 {
		entrant.ID, err = e.service.db.Insert(ctx,
			"INSERT INTO entrants (contest_id, name_key, look_key, invitation, details, created_at) VALUES (?, ?, ?, ?, ?, ?)",
			e.ID, name.Key(entrant.Name), name.Look(entrant.Name), entrant.storedInvitation(), db.AsJSON(entrant.EntrantDetails), db.At(e.Now))
	} else if err = e.noteOwnExamStart(ctx, entrant.ID); err == nil {
		err = e.updateEntrant(ctx, entrant)
	}
	e.Append(event.SetEntrant(e.Now, entrant.ID, entrant.Entry()))
	return err
}

func (e *Entrant) storedInvitation() sql.NullString {
	return sql.NullString{String: e.Invitation, Valid: e.IsTeam()}
}

func (e *Edit) updateEntrant(ctx context.Context, entrant *Entrant) error {
	e.service.entrants.Forget(ctx, key(entrant.ID))
	return e.service.db.Exec(ctx, "UPDATE entrants SET name_key = ?, look_key = ?, invitation = ?, details = ? WHERE id = ?",
		name.Key(entrant.Name), name.Look(entrant.Name), entrant.storedInvitation(), db.AsJSON(entrant.EntrantDetails), entrant.ID)
}

// EntrantIfAny is Entrant for an id that may be 0 or that of a removed entrant, which give nil.
func (s *Service) EntrantIfAny(ctx context.Context, contestID, id int64) (entrant *Entrant, err error) {
	if id != 0 {
		if entrant, err = s.Entrant(ctx, contestID, id); fault.Is(err, fault.KindNotFound) {
			return nil, nil
		}
	}
	return entrant, err
}

// DeleteEntrant removes an entrant that has no members left and no submission.
func (e *Edit) DeleteEntrant(ctx context.Context, id int64) error {
	e.service.entrants.Forget(ctx, key(id))
	e.Append(event.SetEntrant(e.Now, id, event.Entrant{Removed: true}))
	return e.service.db.Exec(ctx, "DELETE FROM entrants WHERE id = ?", id)
}

// Lookalike returns another entrant whose name could be taken for this one's, or nil.
func (e *Edit) Lookalike(ctx context.Context, entrant *Entrant) (*Entrant, error) {
	// An upgrade leaves the looks to be filled in, since SQL cannot compute them.
	older, err := e.service.selectEntrants(ctx, "contest_id = ? AND look_key = ''", e.ID)
	for i := 0; i < len(older) && err == nil; i++ {
		err = e.service.db.Exec(ctx, "UPDATE entrants SET look_key = ? WHERE id = ?", name.Look(older[i].Name), older[i].ID)
	}
	if err != nil {
		return nil, err
	}
	alike, err := e.service.selectEntrants(ctx, `id IN (SELECT id FROM (SELECT id FROM entrants WHERE contest_id = ? AND name_key = ?
		UNION ALL SELECT id FROM entrants WHERE contest_id = ? AND look_key = ?) alike) AND id <> ? LIMIT 1`,
		e.ID, name.Key(entrant.Name), e.ID, name.Look(entrant.Name), entrant.ID)
	if len(alike) == 0 {
		return nil, err
	}
	return alike[0], err
}

// TeamByInvitation returns the team that a code lets people join, or nil.
func (s *Service) TeamByInvitation(ctx context.Context, contestID int64, invitation string) (*Entrant, error) {
	teams, err := s.selectEntrants(ctx, "invitation = ? AND contest_id = ?", name.Key(invitation), contestID)
	if len(teams) == 0 {
		return nil, err
	}
	return teams[0], err
}

// ShowsPicture reports whether any entrant has a picture as its avatar or its photo.
func (s *Service) ShowsPicture(ctx context.Context, hash string) (bool, error) {
	// The pattern only spares decoding the entrants whose details do not hold the hash at all.
	candidates, err := s.selectEntrants(ctx, "details LIKE ? ESCAPE '!'", db.Contains(hash))
	return slices.ContainsFunc(candidates, func(entrant *Entrant) bool { return slices.Contains(entrant.Pictures(), hash) }), err
}
