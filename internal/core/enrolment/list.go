package enrolment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/format/sheet"
	"podium/internal/format/teamlist"
	"podium/internal/people/account"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Enrolment is what importing a list did.
type Enrolment struct {
	Added    int      `json:"added" doc:"New entrants."`
	Changed  int      `json:"changed" doc:"Entrants that the contest had, and that the list changed."`
	Existing []string `json:"existing" doc:"Accounts that were there before, and keep their passwords."`
	Skipped  []string `json:"skipped" doc:"Accounts of kinds that have no place in a contest."`
	Slips    []Slip   `json:"slips" doc:"The new accounts. Their passwords cannot be read again."`

	Entrants []ListedEntrant `json:"entrants" doc:"What the list does to each entrant that it names."`
	Columns  []sheet.Heading `json:"columns,omitempty" doc:"What each column of a table was taken for."`
}

// ListedEntrant is an entrant as a list leaves it.
type ListedEntrant struct {
	Action       string   `json:"action" doc:"add, change or keep."`
	Name         string   `json:"name"`
	Organization string   `json:"organization,omitempty"`
	Groups       []string `json:"groups,omitempty"`
	Location     string   `json:"location,omitempty"`
	Members      []string `json:"members,omitempty" doc:"The user names that the list puts into it."`
}

// ListOptions says what is done with a list.
type ListOptions struct {
	MakeAccounts bool `query:"make_accounts" doc:"Give an account to each team of a CLICS file that has none."`
	Preview      bool `query:"preview" doc:"Says what would change, and changes nothing. Its slips have no passwords."`
}

// errPreview rolls back an import that was made only to see what it does.
var errPreview = errors.New("only a preview")

// Enrol enters the teams of a list and makes their accounts, all or none. A team that the contest
// has, by id or else by name, is brought up to date, so importing twice changes nothing. Once the list
// has been checked, the import goes on even if the caller leaves.
func (s *Service) Enrol(ctx context.Context, seat *contest.Seat, list *teamlist.List, options ListOptions) (Enrolment, error) {
	accounts, listed := slices.Clone(list.Accounts), map[*teamlist.Team]bool{}
	listedIDs := map[string]bool{}
	for _, a := range accounts {
		listed[a.Team] = true
		for _, id := range a.TeamIDs() {
			listedIDs[id] = true
		}
	}
	for _, team := range list.Teams {
		if (team.WantsAccount || options.MakeAccounts) && !listed[team] && !listedIDs[team.ID] {
			accounts = append(accounts, &teamlist.Account{Place: team.Place, Team: team})
		}
	}
	isNew, err := s.checkAccounts(ctx, accounts)
	if err != nil {
		return Enrolment{}, err
	}
	rehearse := func(ctx context.Context) (Enrolment, error) {
		return s.enrol(ctx, seat, list, accounts, make([]secret, len(accounts)), true)
	}
	if options.Preview {
		return rehearse(ctx)
	}
	return s.imports.run(ctx, seat, func(ctx context.Context, progress *progress) (Enrolment, error) {
		secrets, err := secretsFor(ctx, accounts, isNew, progress, rehearse)
		if err != nil {
			return Enrolment{}, err
		}
		return s.enrol(ctx, seat, list, accounts, secrets, false)
	})
}

func (s *Service) enrol(
	ctx context.Context, seat *contest.Seat, list *teamlist.List, accounts []*teamlist.Account, secrets []secret, preview bool,
) (Enrolment, error) {
	var work enrolling
	_, err := s.contests.Change(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		work = enrolling{
			Service:   s,
			edit:      e,
			by:        seat.User,
			Enrolment: Enrolment{Existing: []string{}, Skipped: append([]string{}, list.Skipped...), Slips: []Slip{}},
		}
		work.Entrants, work.Columns = []ListedEntrant{}, list.Columns
		if err := work.run(ctx, list.Teams, accounts, secrets); err != nil || !preview {
			return err
		}
		return errPreview
	})
	if errors.Is(err, errPreview) {
		err = nil
	}
	return work.Enrolment, err
}

// enrolling is one import, under the contest's lock.
type enrolling struct {
	*Service
	Enrolment
	edit         *contest.Edit
	by           *account.User
	byID, byName map[string]*contest.Entrant
	// members is as it was before the import.
	members map[int64][]contest.Member
	// listed holds the place in Entrants of each entrant, by id.
	listed map[int64]int
	groups name.Spellings
	// numbered is the last number that was tried for a made-up user name.
	numbered int
}

func (w *enrolling) run(ctx context.Context, teams []*teamlist.Team, accounts []*teamlist.Account, secrets []secret) error {
	countries := Countries{Edit: w.edit, ByOrganization: map[string]string{}}
	for _, team := range teams {
		countries.ByOrganization[team.Organization] = team.Country
	}
	if err := w.CountriesNamed.Run(ctx, countries); err != nil {
		return err
	}
	if err := w.loadEntrants(ctx); err != nil {
		return err
	}
	entrants, lines := map[*teamlist.Team]*contest.Entrant{}, map[string]int{}
	for _, team := range teams {
		if line := lines[team.ID]; line != 0 && team.ID != "" {
			return team.Blame(fault.Invalid("repeated_team", "The id %s is on line %d too.", team.ID, line))
		}
		lines[team.ID] = team.Line
		if team.Name == "" && team.WantsAccount {
			continue
		}
		entrant, err := w.place(ctx, team, w.known(team.ID, team.Name), nil)
		if err != nil {
			return team.Blame(err)
		}
		entrants[team] = entrant
	}
	for i, a := range accounts {
		entrant := entrants[a.Team]
		if a.Team == nil && a.Duty == teamlist.Competes {
			var err error
			if entrant, err = w.teamOf(a); err != nil {
				return a.Blame(err)
			}
		}
		if err := w.admit(ctx, a, secrets[i], entrant, w.edit.Now.Add(time.Duration(i)*time.Microsecond)); err != nil {
			return a.Blame(err)
		}
	}
	w.edit.Record("list_imported", "",
		locale.Say("Imported a list: %s new entrants, %s changed, %s new accounts.", w.Added, w.Changed, len(w.Slips)))
	return nil
}

// teamOf finds the team of a CLICS account.
func (w *enrolling) teamOf(a *teamlist.Account) (*contest.Entrant, error) {
	for _, id := range a.TeamIDs() {
		if team := w.byID[id]; team != nil {
			return team, nil
		}
	}
	if a.TeamID == "" {
		return nil, fault.Invalid("unknown_team",
			"The account %s has no team_id, and no team's id fits its name. Import the teams first, or give it a team_id.", a.UserName)
	}
	return nil, fault.Invalid("unknown_team", "No team has the id %q. Import the teams first, or zip both files.", a.TeamID)
}

func (w *enrolling) loadEntrants(ctx context.Context) error {
	entrants, err := w.contests.AllEntrants(ctx, w.edit.ID)
	if err != nil {
		return err
	}
	w.byID, w.byName = map[string]*contest.Entrant{}, map[string]*contest.Entrant{}
	for _, entrant := range entrants {
		w.byID[entrant.ExternalID], w.byName[name.Key(entrant.Name)] = entrant, entrant
	}
	delete(w.byID, "")
	w.listed, w.groups = map[int64]int{}, groupsOf(entrants)
	w.members, err = w.contests.Members(ctx, idsOf(entrants)...)
	return err
}

// known returns the entrant of that id or else, unless its id says that it is another, of that name.
func (w *enrolling) known(id, called string) *contest.Entrant {
	if namesake := w.byName[name.Key(called)]; w.byID[id] == nil && namesake != nil && (id == "" || namesake.ExternalID == "") {
		return namesake
	}
	return w.byID[id]
}

// place saves what the list says of an entrant, which is nil if it is new. What the list leaves
// empty stays. alone is the user of an entrant that is no team.
func (w *enrolling) place(
	ctx context.Context, team *teamlist.Team, entrant *contest.Entrant, alone *account.User,
) (*contest.Entrant, error) {
	if entrant == nil && alone != nil {
		entrant = &contest.Entrant{EntrantDetails: contest.EntrantDetails{Profile: contest.Profile{Name: alone.Shown()}, Avatar: alone.Avatar}}
	} else if entrant == nil {
		entrant = &contest.Entrant{Invitation: name.Code(invitationLength)}
	} else if alone == nil && !entrant.IsTeam() {
		return nil, fault.Conflict("name_taken", "Another entrant is called %s. Choose another name.", entrant.Name)
	}
	before := entrant.EntrantDetails
	entrant.Name, entrant.Organization = cmp.Or(team.Name, entrant.Name), cmp.Or(team.Organization, entrant.Organization)
	entrant.ExternalID, entrant.Location = cmp.Or(team.ID, entrant.ExternalID), cmp.Or(team.Seat, entrant.Location)
	entrant.Hidden, entrant.Listed = entrant.Hidden || team.Hidden, true
	if len(team.Groups) > 0 {
		entrant.Groups = spell(w.groups, team.Groups)
	}
	if err := entrant.Normalize(w.edit.Contest); err != nil {
		return entrant, err
	}
	var action string
	switch {
	case entrant.ID == 0:
		action, w.Added = "add", w.Added+1
	case reflect.DeepEqual(before, entrant.EntrantDetails):
		w.list(entrant)
		return entrant, nil
	default:
		action, w.Changed = "change", w.Changed+1
	}
	if team.ID != "" {
		w.byID[team.ID] = entrant
	}
	err := w.edit.SaveEntrant(ctx, entrant)
	w.list(entrant).Action = action
	return entrant, err
}

// list returns an entrant's line in the reply, with its present details.
func (w *enrolling) list(entrant *contest.Entrant) *ListedEntrant {
	if _, listed := w.listed[entrant.ID]; !listed {
		w.listed[entrant.ID] = len(w.Entrants)
		w.Entrants = append(w.Entrants, ListedEntrant{Action: "keep"})
	}
	line := &w.Entrants[w.listed[entrant.ID]]
	line.Name, line.Organization, line.Groups, line.Location = entrant.Name, entrant.Organization, entrant.Groups, entrant.Location
	return line
}

// admit gives an account its place: on the jury, in a team or, without one, as an entrant alone.
func (w *enrolling) admit(ctx context.Context, a *teamlist.Account, password secret, entrant *contest.Entrant, at time.Time) error {
	user, isNew, err := w.userOf(ctx, a, password, entrant)
	if user == nil || err != nil {
		return err
	}
	if a.Duty == teamlist.Competes {
		entrant, err = w.seatUser(ctx, a.Team, user, entrant, at)
	} else if w.edit.Jury[user.ID] == "" {
		role := map[teamlist.Duty]contest.JuryRole{teamlist.Judges: contest.Judge, teamlist.Observes: contest.Observer}[a.Duty]
		w.edit.Record("juror_added", "", locale.Say("Put %s on the jury as %s.", user.Name, role))
		err = w.edit.SetJuror(ctx, user, role)
	}
	if isNew {
		w.Slips = append(w.Slips, slipOf(user, password.password, entrant))
	} else {
		w.Existing = append(w.Existing, user.Name)
	}
	return err
}

func (w *enrolling) seatUser(
	ctx context.Context, team *teamlist.Team, user *account.User, entrant *contest.Entrant, at time.Time,
) (*contest.Entrant, error) {
	seat, err := w.contests.Seat(ctx, w.edit.Contest, user)
	if err != nil {
		return nil, err
	}
	if entrant == nil {
		if holder := w.byID[team.ID]; holder != nil && holder.ID != seat.EntrantID() {
			return nil, fault.Conflict("id_taken", "The id %s belongs to %s.", team.ID, holder.Name)
		}
		if entrant, err = w.place(ctx, team, seat.Entrant, user); err != nil {
			return nil, err
		}
	}
	if seat.EntrantID() == entrant.ID {
		return entrant, nil
	}
	if err := w.checkNotEntered(ctx, w.edit, user); err != nil {
		return nil, err
	}
	line := w.list(entrant)
	line.Members = append(line.Members, user.Name)
	if line.Action == "keep" {
		line.Action = "change"
	}
	return entrant, w.edit.AddMember(ctx, entrant, user.ID, at)
}

// userOf finds or creates an account. It returns nil for the made-up account of a team that has
// members already.
func (w *enrolling) userOf(
	ctx context.Context, a *teamlist.Account, password secret, team *contest.Entrant,
) (user *account.User, isNew bool, err error) {
	userName := a.UserName
	if userName == "" {
		if a.Team == nil {
			return nil, false, name.CheckUser(userName)
		}
		if holder := cmp.Or(team, w.known(a.Team.ID, a.DisplayName)); holder != nil {
			for _, member := range w.members[holder.ID] {
				if a.DisplayName == "" {
					return nil, false, nil
				} else if member.DisplayName == a.DisplayName {
					user, err = w.accounts.ByID(ctx, member.UserID)
					return user, false, err
				}
			}
		}
		if userName, err = w.freeUserName(ctx); err != nil {
			return nil, false, err
		}
	}
	user, err = w.accounts.ByName(ctx, userName)
	if fault.Is(err, fault.KindNotFound) {
		user, err = w.accounts.Create(ctx, account.NewUser{
			Name: userName, DisplayName: a.DisplayName, Email: a.Email, PasswordHash: password.hash, Origin: contest.AccountsOf(w.edit.ID), By: w.by,
		})
		return user, true, err
	}
	// Otherwise a stranger who holds the name would be let in, and the team's password would fail.
	if err == nil && a.Password != "" && user.Origin != contest.AccountsOf(w.edit.ID) {
		err = fault.Conflict("name_taken", "%s has an account already. Choose another name, or leave the password out to enter that account.",
			user.Name)
	}
	return user, false, err
}

func (w *enrolling) freeUserName(ctx context.Context) (string, error) {
	for {
		w.numbered++
		userName := fmt.Sprintf("%.50s-%03d", w.edit.Slug, w.numbered)
		if _, err := w.accounts.ByName(ctx, userName); fault.Is(err, fault.KindNotFound) {
			return userName, nil
		} else if err != nil {
			return "", err
		}
	}
}
