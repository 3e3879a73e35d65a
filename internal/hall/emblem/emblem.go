// Package emblem owns the countries and logos of a contest's organisations, and sets the photos of its teams. An
// organisation is a name that entrants share. Each of them repeats its emblem, which so reaches boards and feeds
// through the ledger. It does not know where they are shown.
package emblem

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/model/event"
	"podium/internal/people/picture"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Organization is a school or a company that has entrants.
type Organization struct {
	Name     string `json:"name"`
	Entrants int    `json:"entrants"`
	event.Emblem
}

// Service holds the emblems of a site.
type Service struct {
	db       *db.DB
	pictures *picture.Store
	contests *contest.Service
}

// New returns the emblems in a database.
func New(database *db.DB, pictures *picture.Store, contests *contest.Service) *Service {
	return &Service{db: database, pictures: pictures, contests: contests}
}

// List returns the organisations of a contest's entrants, by name. Letter case does not tell two apart.
func (s *Service) List(ctx context.Context, contestID int64) ([]Organization, error) {
	entrants, err := s.contests.AllEntrants(ctx, contestID)
	byKey := map[string]Organization{}
	for _, entrant := range entrants {
		if key := name.Key(entrant.Organization); key != "" {
			known := byKey[key]
			byKey[key] = Organization{cmp.Or(known.Name, entrant.Organization), known.Entrants + 1, entrant.Emblem}
		}
	}
	listed := []Organization{}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		listed = append(listed, byKey[key])
	}
	return listed, err
}

// One returns an organisation that has entrants.
func (s *Service) One(ctx context.Context, contestID int64, called string) (Organization, error) {
	all, err := s.List(ctx, contestID)
	if i := slices.IndexFunc(all, func(one Organization) bool { return name.Key(one.Name) == name.Key(called) }); i >= 0 {
		return all[i], err
	}
	return Organization{}, cmp.Or(err, fault.NotFound("organization_not_found", "No entrant is of %s.", called))
}

func (s *Service) stored(ctx context.Context, contestID int64, organization string) (event.Emblem, error) {
	var emblem db.JSON[event.Emblem]
	if organization == "" {
		return emblem.V, nil
	}
	_, err := s.db.Find(ctx, &emblem, "SELECT emblem FROM emblems WHERE contest_id = ? AND name_key = ?", contestID, name.Key(organization))
	return emblem.V, err
}

// Complete gives an entrant who is being saved the emblem of its organisation.
func (s *Service) Complete(ctx context.Context, entrant *contest.Entrant) (err error) {
	entrant.Emblem, err = s.stored(ctx, entrant.ContestID, entrant.Organization)
	return err
}

// change stores what apply does to the emblems of some organisations, and saves their entrants again.
func (s *Service) change(ctx context.Context, e *contest.Edit, organizations []string, apply func(string, *event.Emblem)) error {
	changed := map[string]bool{}
	for _, organization := range organizations {
		before, err := s.stored(ctx, e.ID, organization)
		if err != nil {
			return err
		}
		after, key := before, name.Key(organization)
		apply(organization, &after)
		if after == before || key == "" {
			continue
		}
		changed[key] = true
		if err := s.db.Exec(ctx, "DELETE FROM emblems WHERE contest_id = ? AND name_key = ?", e.ID, key); err != nil {
			return err
		}
		if err := s.db.Exec(ctx, "INSERT INTO emblems (contest_id, name_key, emblem) VALUES (?, ?, ?)", e.ID, key, db.AsJSON(after)); err != nil {
			return err
		}
		s.letGoLater(ctx, before.Logo)
	}
	if len(changed) == 0 {
		return nil
	}
	entrants, err := s.contests.AllEntrants(ctx, e.ID)
	for i := 0; i < len(entrants) && err == nil; i++ {
		if changed[name.Key(entrants[i].Organization)] {
			err = e.SaveEntrant(ctx, entrants[i])
		}
	}
	return err
}

// letGoLater deletes a picture after the commit, unless something then shows it.
func (s *Service) letGoLater(ctx context.Context, old event.Picture) {
	db.AfterCommit(ctx, func() { s.pictures.LetGo(context.Background(), contest.HashesOf(old)...) })
}

// countryCode returns the two letters of a country that is written with two or three, or "".
func countryCode(text string) string {
	if region, err := language.ParseRegion(strings.TrimSpace(text)); err == nil && region.IsCountry() {
		return region.Canonicalize().String()
	}
	return ""
}

// SetCountry gives an organisation a country, by two or three letters of ISO 3166-1, or with none takes it away.
func (s *Service) SetCountry(ctx context.Context, seat *contest.Seat, organization, country string) error {
	code := countryCode(country)
	if code == "" && country != "" {
		return fault.Invalid("invalid_country", "%q is not a country's code. Write it like NLD or NL.", country)
	}
	return s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		e.Record("organization_changed", "", locale.Say("Changed the country of %s.", organization))
		return s.change(ctx, e, []string{organization}, func(_ string, emblem *event.Emblem) { emblem.Country = code })
	})
}

// TakeCountries stores those of a list that are codes. An import does not fail for a flag.
func (s *Service) TakeCountries(ctx context.Context, named enrolment.Countries) error {
	organizations := slices.DeleteFunc(slices.Sorted(maps.Keys(named.ByOrganization)), func(organization string) bool {
		return countryCode(named.ByOrganization[organization]) == ""
	})
	return s.change(ctx, named.Edit, organizations, func(organization string, emblem *event.Emblem) {
		emblem.Country = countryCode(named.ByOrganization[organization])
	})
}

// ShowsPicture reports whether any organisation has a picture as its logo.
func (s *Service) ShowsPicture(ctx context.Context, hash string) (bool, error) {
	return s.db.Find(ctx, new(int64), "SELECT contest_id FROM emblems WHERE emblem LIKE ? ESCAPE '!' LIMIT 1", db.Contains(hash))
}

// ForgetContest deletes the emblems of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	var all []db.JSON[event.Emblem]
	if err := s.db.Select(ctx, &all, "SELECT emblem FROM emblems WHERE contest_id = ?", gone.ID); err != nil {
		return err
	}
	for _, emblem := range all {
		s.letGoLater(ctx, emblem.V.Logo)
	}
	return s.db.Exec(ctx, "DELETE FROM emblems WHERE contest_id = ?", gone.ID)
}
