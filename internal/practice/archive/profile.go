package archive

import (
	"cmp"
	"context"
	"time"

	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// CalendarDays is how far back a profile's activity goes: 53 weeks.
const CalendarDays = 53 * 7

// Profile is what a user has done in the archive.
type Profile struct {
	Place
	SolvedProblems []Title `json:"solved_problems"`
	TriedProblems  []Title `json:"tried_problems" doc:"Those that are not solved yet."`
	Activity       []Day   `json:"activity" doc:"The days of the last 53 weeks that had submissions, oldest first."`
}

// Title names a problem.
type Title struct {
	Slug  string `json:"slug"`
	Title string `json:"title"`
}

// Day counts a user's submissions on one day.
type Day struct {
	Start       db.Time `json:"start" db:"day_start" doc:"Midnight, in UTC."`
	Submissions int     `json:"submissions" db:"submissions"`
}

// Profile returns what a user has done. One who has done nothing here has a profile only in their own
// eyes, so that it does not tell who has an account, or the real name that a roster gave them.
func (s *Service) Profile(
	ctx context.Context, reader *account.User, language locale.Language, userName string,
) (profile Profile, err error) {
	absent := fault.NotFound("profile_not_found", "Nobody called %s has submitted in the archive.", userName)
	user, err := s.accounts.ByName(ctx, userName)
	if fault.Is(err, fault.KindNotFound) {
		return profile, absent
	} else if err != nil {
		return profile, err
	}
	if active, err := s.db.Find(ctx, new(int64), "SELECT s.id"+fromShown+"AND a.user_id = ? LIMIT 1", user.ID); err != nil ||
		(!active && !reader.Is(user.ID)) {
		return profile, cmp.Or(err, absent)
	}
	profile = Profile{SolvedProblems: []Title{}, TriedProblems: []Title{}, Activity: []Day{}}
	cards, err := s.allCards(ctx)
	if err != nil {
		return profile, err
	}
	progress, err := s.progressOf(ctx, user)
	if err != nil {
		return profile, err
	}
	for _, c := range cards {
		switch progress[c.ID] {
		case Solved:
			profile.SolvedProblems = append(profile.SolvedProblems, Title{c.Slug, c.title(language)})
		case Tried:
			profile.TriedProblems = append(profile.TriedProblems, Title{c.Slug, c.title(language)})
		}
	}
	if profile.Place, err = s.placeOf(ctx, user); err != nil {
		return profile, err
	}
	since := db.At(time.Now().Truncate(24*time.Hour).AddDate(0, 0, 1-CalendarDays))
	// 86400000000 is a day in microseconds. Unlike division, the remainder means the same to every database.
	err = s.db.Select(ctx, &profile.Activity, "SELECT s.received_at - s.received_at % 86400000000 AS day_start, COUNT(*) AS submissions"+
		fromShown+"AND a.user_id = ? AND s.received_at >= ? GROUP BY day_start ORDER BY day_start", user.ID, since)
	return profile, err
}
