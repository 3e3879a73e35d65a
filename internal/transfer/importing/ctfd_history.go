package importing

import (
	"cmp"
	"context"
	"fmt"
	"net/mail"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/submission"
	"podium/internal/ctf/challenge"
	"podium/internal/format/ctfd"
	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

func (i *ctfdImport) addEntrants(ctx context.Context, withAccounts bool) error {
	players := map[int64][]ctfd.User{}
	if withAccounts {
		if err := i.addUsers(ctx); err != nil {
			return err
		}
		for _, user := range i.record.Users {
			players[user.Account] = append(players[user.Account], user)
		}
	}
	registrations := make([]enrolment.Registration, len(i.record.Accounts))
	for place, one := range i.record.Accounts {
		r := &registrations[place]
		r.Profile = contest.Profile{Name: cmp.Or(name.ForeignLine(one.Name), "?"), Organization: name.ForeignLine(one.Organization)}
		r.Placement = contest.Placement{ExternalID: fmt.Sprint(one.ID), Hidden: one.Hidden, Banned: one.Banned}
		r.SelfManaged = true
		for _, group := range one.Groups {
			r.Groups = append(r.Groups, groupName(group))
		}
		for _, player := range players[one.ID] {
			user := i.users[player.ID]
			if player.ID == one.Captain {
				r.Members = slices.Insert(r.Members, 0, user)
			} else {
				r.Members = append(r.Members, user)
			}
		}
		if !i.record.TeamMode && len(r.Members) == 1 {
			r.Name = ""
		}
	}
	entrants, err := i.enrolment.Register(ctx, i.seat, registrations...)
	if err != nil {
		return err
	}
	for place, entrant := range entrants {
		i.entrants[i.record.Accounts[place].ID] = entrant.ID
	}
	return nil
}

// addUsers also makes the accounts of those who have no team yet.
func (i *ctfdImport) addUsers(ctx context.Context) error {
	renamed, lockedOut, given := 0, 0, map[int64]bool{}
	for _, player := range i.record.Users {
		// A host tries an import before the real one. With two accounts, a player's name would lead to the one that has no team.
		user, err := i.accounts.ImportedEarlier(ctx, player.Name, player.PasswordHash)
		if err == nil && (user == nil || given[user.ID]) {
			user, err = i.addUser(ctx, player)
		}
		if err != nil {
			return err
		}
		if err := i.accounts.AddFormerNames(ctx, user, player.Name, player.Email); err != nil {
			return err
		}
		// In CTFd a ban shuts a user out of the whole site, whatever their team may do.
		if player.Banned {
			if _, err := i.accounts.Update(ctx, user.ID, func(user *account.User) error {
				user.Suspended = true
				return nil
			}); err != nil {
				return err
			}
		}
		i.users[player.ID], given[user.ID] = user, true
		if user.Name != player.Name {
			renamed++
		}
		if user.PasswordHash == "" {
			lockedOut++
		}
	}
	if renamed > 0 {
		i.warn("%d accounts got another name, as theirs is taken or not allowed; the old one still signs them in", renamed)
	}
	if lockedOut > 0 {
		i.warn("%d accounts have no password that can be carried over, and need a password link", lockedOut)
	}
	return nil
}

// addUser never takes an account that is there for the player's, since the same name proves nothing.
func (i *ctfdImport) addUser(ctx context.Context, player ctfd.User) (*account.User, error) {
	draft := account.NewUser{Name: player.Name, DisplayName: name.ForeignLine(player.Name)}
	if account.CanImportHash(player.PasswordHash) {
		draft.PasswordHash = player.PasswordHash
	}
	if address, err := mail.ParseAddress(player.Email); err == nil && address.Address == player.Email && len(player.Email) < name.MaxSlug*2 {
		draft.Email = player.Email
	}
	if name.CheckUser(draft.Name+"-1000000") != nil {
		draft.Name = cmp.Or(name.Slug(player.Name), fmt.Sprint("player-", player.ID))
	}
	for stem, suffix := draft.Name, 2; ; suffix++ {
		if _, err := i.accounts.ByName(ctx, draft.Name); fault.Is(err, fault.KindNotFound) {
			return i.accounts.Create(ctx, draft)
		} else if err != nil {
			return nil, err
		}
		draft.Name = fmt.Sprintf("%s-%d", stem, suffix)
	}
}

func (i *ctfdImport) addHistory(ctx context.Context) error {
	flags := make([]submission.ForeignFlag, len(i.record.Submissions))
	for place, one := range i.record.Submissions {
		flags[place] = submission.ForeignFlag{
			Task: i.tasks[one.Challenge], EntrantID: i.entrants[one.Account], UserID: cmp.Or(i.users[one.User], i.seat.User).ID,
			Text: one.Provided, ReceivedAt: one.At, Right: one.Correct, Part: one.Partial,
		}
	}
	if err := i.submissions.AdoptFlags(ctx, i.seat.ID, flags); err != nil {
		return err
	}
	for _, award := range i.record.Awards {
		if award.Score == 0 {
			continue
		}
		adjustment := enrolment.Adjustment{
			EntrantID: i.entrants[award.Account],
			Title:     name.ForeignLine(award.Title),
			Score:     award.Score,
			CreatedAt: db.At(award.At),
		}
		if _, err := i.enrolment.Adjust(ctx, i.seat, adjustment, "Imported from CTFd."); err != nil {
			return err
		}
	}
	return i.challenges.NotePurchases(ctx, i.purchases()...)
}

// purchases are free, since CTFd has charged for each with an award.
func (i *ctfdImport) purchases() (purchases []challenge.Purchase) {
	hints := map[int64]challenge.Purchase{}
	for _, one := range i.record.Challenges {
		for place, hint := range one.Hints {
			hints[hint.ID] = challenge.Purchase{TaskID: i.tasks[one.ID].ID, HintID: int64(place + 1), UserID: i.seat.User.ID}
		}
	}
	seen := map[[2]int64]bool{}
	for _, unlock := range i.record.Unlocks {
		if pair := [2]int64{unlock.Account, unlock.Hint}; !seen[pair] {
			purchase := hints[unlock.Hint]
			purchase.EntrantID, purchase.At = i.entrants[unlock.Account], unlock.At
			seen[pair], purchases = true, append(purchases, purchase)
		}
	}
	return purchases
}
