package ctfdapi

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/standings/board"
)

// Mode returns what CTFd calls the contest's accounts: "teams" or "users".
func Mode(seat *contest.Seat) string {
	if hasTeams(seat) {
		return "teams"
	}
	return "users"
}

// owner says whose a deed is. The board does not know which member of a team did it.
func owner(seat *contest.Seat, entrantID int64) Object {
	if hasTeams(seat) {
		return Object{"team_id": entrantID, "user_id": nil}
	}
	return Object{"team_id": nil, "user_id": entrantID}
}

func profile(seat *contest.Seat, all standings, row board.Row) Object {
	object := Object{
		"id": row.Entrant, "name": row.Name, "affiliation": orNull(row.Organization), "bracket_id": all.bracket(row.Entrant)["bracket_id"],
		"website": nil, "country": nil, "oauth_id": nil, "fields": []Object{},
	}
	if hasTeams(seat) {
		return with(object, Object{"members": []int64{}, "captain_id": nil})
	}
	return with(object, Object{"team_id": nil})
}

// place is written as CTFd does, such as "2nd", and is null for one who has not scored.
func (s standings) place(entrantID int64) any {
	number := 1 + slices.IndexFunc(s.scorers, func(row board.Row) bool { return row.Entrant == entrantID })
	switch last := number % 10; {
	case number == 0:
		return nil
	case last >= 1 && last <= 3 && number/10%10 != 1:
		return fmt.Sprint(number, []string{"st", "nd", "rd"}[last-1])
	}
	return fmt.Sprint(number, "th")
}

// Accounts returns one page of those on the board, in the order of entry.
func (s *Service) Accounts(ctx context.Context, seat *contest.Seat, page, perPage int64) (Reply, error) {
	all, err := s.standings(ctx, seat)
	rows := slices.SortedFunc(slices.Values(all.rows), func(a, b board.Row) int { return cmp.Compare(a.Entrant, b.Entrant) })
	total, list := int64(len(rows)), []Object{}
	page, perPage = max(page, 1), min(cmp.Or(perPage, 50), 100)
	for _, row := range rows[min((page-1)*perPage, total):min(page*perPage, total)] {
		list = append(list, profile(seat, all, row))
	}
	pagination := Object{
		"page": page, "per_page": perPage, "total": total, "pages": (total + perPage - 1) / perPage, "prev": orNull(page - 1), "next": nil,
	}
	if page*perPage < total {
		pagination["next"] = page + 1
	}
	return Reply{true, list, Object{"pagination": pagination}}, err
}

// Account returns one as the public sees it. The caller's own has its frozen results too, and its members.
func (s *Service) Account(ctx context.Context, seat *contest.Seat, entrantID int64) (Reply, error) {
	object, err := s.account(ctx, seat, entrantID)
	return reply(object), err
}

func (s *Service) account(ctx context.Context, seat *contest.Seat, entrantID int64) (Object, error) {
	record, err := s.challenges.Record(ctx, seat, board.Public, entrantID)
	if err != nil {
		return nil, err
	}
	all, err := s.standings(ctx, seat)
	object := with(profile(seat, all, record.Row), Object{"score": record.Row.Score, "place": nil})
	if seat.Spectates() {
		object["place"] = all.place(entrantID)
	}
	if err != nil || entrantID != seat.EntrantID() || !hasTeams(seat) {
		return object, err
	}
	members, err := s.contests.Members(ctx, entrantID)
	var ids []int64
	for _, member := range members[entrantID] {
		ids = append(ids, member.UserID)
	}
	if len(ids) > 0 {
		object["members"], object["captain_id"], object["email"] = ids, ids[0], nil
	}
	return object, err
}

// Me returns the caller, with the score of their entrant. Without teams, their id is their entrant's.
func (s *Service) Me(ctx context.Context, seat *contest.Seat) (Reply, error) {
	me := Object{
		"id": seat.User.ID, "name": seat.User.Shown(), "email": seat.User.Email, "language": nil, "website": nil, "country": nil,
		"affiliation": nil, "oauth_id": nil, "bracket_id": nil, "team_id": nil, "fields": []Object{}, "place": nil, "score": 0,
	}
	if seat.Entrant == nil {
		return reply(me), nil
	}
	own, err := s.account(ctx, seat, seat.Entrant.ID)
	if hasTeams(seat) {
		own = Object{"team_id": seat.Entrant.ID, "place": own["place"], "score": own["score"]}
	}
	return reply(with(me, own)), err
}

// Deeds lists, newest first, an account's solves or else its awards, among which are the hints that it has paid for.
func (s *Service) Deeds(ctx context.Context, seat *contest.Seat, entrantID int64, solves bool) (Reply, error) {
	record, err := s.challenges.Record(ctx, seat, board.Public, entrantID)
	account, list := Object{"id": entrantID, "name": record.Row.Name}, []Object{}
	for i, gain := range slices.Backward(record.Gains) {
		deed := Object{"id": i + 1, "date": date(gain.At)}
		switch task := seat.Task(gain.Task); {
		case solves != (gain.Kind == board.GainSolve):
			continue
		case solves && task != nil:
			deed = with(deed, Object{
				"type": "correct", "challenge_id": task.ID, "user": account, "team": nil,
				"challenge": Object{"id": task.ID, "name": gain.Title, "category": gain.Category, "value": gain.Score},
			})
			if hasTeams(seat) {
				deed["user"], deed["team"] = nil, account
			}
		default:
			deed = with(with(deed, owner(seat, entrantID)), Object{
				"name": gain.Title, "value": gain.Score, "category": nil, "description": nil, "icon": nil,
			})
			if gain.Kind == board.GainHint {
				deed["category"] = "hints"
			}
		}
		list = append(list, deed)
	}
	return Reply{true, list, Object{"count": len(list)}}, err
}
