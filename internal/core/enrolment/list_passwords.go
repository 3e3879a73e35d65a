package enrolment

import (
	"context"

	"podium/internal/format/teamlist"
	"podium/internal/people/account"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

type secret struct{ password, hash string }

// checkAccounts refuses repeated names and passwords that cannot be set, and says of each account whether it is new.
func (s *Service) checkAccounts(ctx context.Context, accounts []*teamlist.Account) (isNew []bool, _ error) {
	isNew, lines := make([]bool, len(accounts)), map[string]int{}
	for i, a := range accounts {
		if line := lines[name.Key(a.UserName)]; line != 0 && a.UserName != "" {
			return nil, a.Blame(fault.Invalid("repeated_user", "The user %s is on line %d too.", a.UserName, line))
		}
		lines[name.Key(a.UserName)] = a.Line
		_, err := s.accounts.ByName(ctx, a.UserName)
		isNew[i] = fault.Is(err, fault.KindNotFound)
		if isNew[i] {
			err = nil
		}
		if isNew[i] && a.Password != "" {
			err = account.CheckNewPassword(a.Password)
		}
		if err != nil {
			return nil, a.Blame(err)
		}
	}
	return isNew, nil
}

// secretsFor hashes the passwords of the new accounts, which is too slow to do under the contest's lock. Given ones take
// minutes for a large list, so the import is rehearsed first: a bad last row is then found at once.
func secretsFor(
	ctx context.Context, accounts []*teamlist.Account, isNew []bool, progress *progress, rehearse func(context.Context) (Enrolment, error),
) (secrets []secret, err error) {
	secrets = make([]secret, len(accounts))
	var (
		given  []string
		places []int
	)
	for i, a := range accounts {
		if isNew[i] && a.Password != "" {
			given, places = append(given, a.Password), append(places, i)
		} else if isNew[i] {
			if secrets[i].password, secrets[i].hash, err = account.NewPassword(ctx); err != nil {
				return nil, err
			}
		}
	}
	if len(given) == 0 {
		return secrets, nil
	}
	if _, err := rehearse(ctx); err != nil {
		return nil, err
	}
	progress.total.Store(int64(len(given)))
	for i, hash := range account.HashPasswords(given, func() { progress.done.Add(1) }) {
		secrets[places[i]] = secret{given[i], hash}
	}
	return secrets, nil
}
