package contest

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"podium/internal/model/event"
	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/store/personal"
	"podium/internal/text/name"
)

// Personal says what the contests hold of people. An erased person leaves every entrant and every jury, and the entrants stay.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "entrant_members", User: "user_id", Unique: "contest_id, user_id", Export: "joined_at, contest_id, entrant_id, opened_at"},
			{Table: "jurors", User: "user_id", Unique: "contest_id, user_id", Export: "contest_id, role"},
		},
		Find:   s.findPerson,
		Export: s.exportPerson,
		Erase:  s.erasePerson,
		Merge:  s.mergePeople,
	}
}

func (s *Service) findPerson(ctx context.Context, person *personal.Person) error {
	var seats, ids []int64
	if err := s.db.Select(ctx, &seats, "SELECT contest_id FROM jurors WHERE user_id = ?", person.UserID); err != nil {
		return err
	}
	if err := s.db.Select(ctx, &ids, "SELECT entrant_id FROM entrant_members WHERE user_id = ?", person.UserID); err != nil {
		return err
	}
	person.Contests, ids = append(person.Contests, seats...), slices.Concat(ids, person.Left, []int64{0})
	// A student's own entrant has no member while they are in a group or out of the course, and is then known by their user name.
	quoted, _ := json.Marshal(person.UserName) // Any string can be encoded.
	entrants, err := s.selectEntrants(ctx, "id IN (?) OR details LIKE ? ESCAPE '!' ORDER BY id", ids,
		db.Contains(`"external_id":`+string(quoted)))
	for _, entrant := range entrants {
		members, err := s.Members(ctx, entrant.ID)
		if err != nil {
			return err
		}
		own := !slices.ContainsFunc(members[entrant.ID], func(member Member) bool { return member.UserID != person.UserID })
		if slices.Contains(ids, entrant.ID) || own && entrant.Hidden && !entrant.IsTeam() && entrant.ExternalID == person.UserName {
			person.Entrants = append(person.Entrants, personal.Entrant{ID: entrant.ID, ContestID: entrant.ContestID, Own: own})
			person.Contests = append(person.Contests, entrant.ContestID)
		}
	}
	return err
}

func (s *Service) exportPerson(ctx context.Context, person *personal.Person, archive *personal.Archive) error {
	type exportedEntrant struct {
		ID int64 `json:"id"`
		Profile
		Placement
		BanReason string `json:"ban_reason,omitempty"`
		Timer     Timer  `json:"timer,omitzero"`
	}
	type exportedContest struct {
		ID       int64             `json:"id"`
		Slug     string            `json:"slug"`
		Title    string            `json:"title"`
		Entrants []exportedEntrant `json:"entrants,omitempty"`
	}
	contests := []exportedContest{}
	for _, id := range person.Contests {
		seat, err := s.SeatByID(ctx, id, &account.User{ID: person.UserID})
		if err != nil {
			return err
		}
		exported := exportedContest{ID: id, Slug: seat.Slug, Title: seat.Title}
		for _, one := range person.Entrants {
			// A team that the person has left is no longer theirs to read.
			if one.ContestID != id || !one.Own && one.ID != seat.EntrantID() {
				continue
			}
			e, err := s.Entrant(ctx, id, one.ID)
			if err != nil {
				return err
			}
			exported.Entrants = append(exported.Entrants, exportedEntrant{e.ID, e.Profile, e.Placement, e.BanReason, e.Timer})
		}
		contests = append(contests, exported)
	}
	return archive.JSON("contests.json", contests)
}

func (s *Service) erasePerson(ctx context.Context, person *personal.Person) error {
	for _, id := range person.Contests {
		_, err := s.Change(ctx, id, nil, func(ctx context.Context, e *Edit) error {
			for _, entrant := range person.Entrants {
				if entrant.ContestID != id {
					continue
				}
				if err := e.disguise(ctx, person, entrant); err != nil {
					return err
				}
			}
			if err := e.SetJuror(ctx, &account.User{ID: person.UserID}, ""); err != nil {
				return err
			}
			return e.RemoveMember(ctx, person.UserID)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// disguise leaves an entrant all that decides its rank, such as its groups, its times and a ban.
func (e *Edit) disguise(ctx context.Context, person *personal.Person, of personal.Entrant) error {
	entrant, err := e.service.Entrant(ctx, e.ID, of.ID)
	if err != nil {
		return err
	}
	person.Pictures = append(person.Pictures, entrant.Pictures()...)
	person.Disguise(of, personal.Face{
		Name: &entrant.Name, Organization: &entrant.Organization, Avatar: &entrant.Avatar,
		DropPhoto:       func() { entrant.Photo = event.Picture{} },
		DropAffiliation: func() { entrant.OrganizationKind, entrant.Emblem = "", event.Emblem{} },
	})
	if of.Own {
		entrant.Location, entrant.BanReason, entrant.CheatReason = "", "", ""
		if entrant.ExternalID != "" {
			entrant.ExternalID = person.Placeholder()
		}
		if entrant.IsTeam() {
			// Whoever had the old code could take the team over.
			entrant.Invitation = name.Code(len(entrant.Invitation))
		}
	}
	// SaveEntrant could refuse times that were right when they were given.
	e.Append(event.SetEntrant(e.Now, entrant.ID, entrant.Entry()))
	return e.updateEntrant(ctx, entrant)
}

// mergePeople moves the places in juries, and forgets which entrants the two are in.
func (s *Service) mergePeople(ctx context.Context, pair personal.Pair) error {
	from, into := pair.From.UserID, pair.Into.UserID
	s.exams.Forget(ctx, key(into))
	for _, id := range pair.From.Contests {
		s.memberships.Forget(ctx, membershipKey(id, into))
		_, err := s.Change(ctx, id, nil, func(ctx context.Context, e *Edit) error {
			if e.Jury[from] == "" {
				return nil
			}
			if err := e.SetJuror(ctx, &account.User{ID: into}, cmp.Or(e.Jury[into], e.Jury[from])); err != nil {
				return err
			}
			return e.SetJuror(ctx, &account.User{ID: from}, "")
		})
		if err != nil {
			return err
		}
	}
	return nil
}
