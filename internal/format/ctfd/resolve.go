package ctfd

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"podium/internal/format/tree"
	"podium/internal/model/event"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

// builder resolves the references between tables.
type builder struct {
	*Record
	*tables
	// challengeAt holds each challenge's index in the record.
	challengeAt                           map[int64]int
	isAccount, isUser, isHint, isOffBoard map[int64]bool
}

func (t *tables) record(from *tree.Tree, uploads string) (*Record, error) {
	config := map[text]string{}
	for _, row := range t.config {
		config[row.Key] = strings.TrimSpace(string(row.Value))
	}
	mode := config["user_mode"]
	b := builder{
		Record: &Record{
			Name: config["ctf_name"], Description: config["ctf_description"],
			TeamMode: strings.EqualFold(mode, "teams") || mode == "" && len(t.teams) > 0,
		},
		tables:      t,
		challengeAt: map[int64]int{}, isAccount: map[int64]bool{}, isUser: map[int64]bool{}, isHint: map[int64]bool{},
		isOffBoard: map[int64]bool{},
	}
	b.addAccounts()
	if err := b.addChallenges(); err != nil {
		return nil, err
	}
	b.addSite(config, uploads)
	b.addParts(from)
	if err := b.addSubmissions(); err != nil {
		return nil, err
	}
	if err := b.setSchedule(config); err != nil {
		return nil, err
	}
	b.addAwards()
	b.addAccess(config)
	return b.Record, nil
}

func (b *builder) warn(format string, args ...any) {
	b.Warnings = append(b.Warnings, fmt.Sprintf(format, args...))
}

func (b *builder) addAccounts() {
	brackets := map[number][]string{}
	for _, row := range b.brackets {
		brackets[row.ID] = []string{string(row.Name)}
		if row.Type == "" || (row.Type == "teams") == b.TeamMode {
			b.Brackets = append(b.Brackets, Bracket{row.ID.id(), string(row.Name), string(row.Description)})
		}
	}
	rows := b.users
	if b.TeamMode {
		rows = b.teams
	}
	for _, row := range b.users {
		b.isUser[row.ID.id()] = true
	}
	for _, row := range rows {
		if row.ID.id() <= 0 || b.isAccount[row.ID.id()] {
			continue
		}
		b.isAccount[row.ID.id()], b.isOffBoard[row.ID.id()] = true, bool(row.Hidden || row.Banned)
		b.Accounts = append(b.Accounts, Account{ID: row.ID.id(), Captain: b.user(row.CaptainID), Entrant: event.Entrant{
			Name: string(row.Name), Organization: string(row.Affiliation), Groups: brackets[row.BracketID],
			Hidden: bool(row.Hidden), Banned: bool(row.Banned),
		}})
	}
	for _, row := range b.users {
		b.Users = append(b.Users, User{
			ID: row.ID.id(), Name: string(row.Name), Email: string(row.Email), Admin: row.Type == "admin",
			Account: b.account(row.ID, row.TeamID), PasswordHash: string(row.Password), Banned: bool(row.Banned),
		})
	}
}

// account returns whose row a user's deed counts for, or 0.
func (b *builder) account(user, team number) int64 {
	id := user.id()
	if b.TeamMode {
		id = team.id()
	}
	if !b.isAccount[id] {
		return 0
	}
	return id
}

func (b *builder) user(id number) int64 {
	if !b.isUser[id.id()] {
		return 0
	}
	return id.id()
}

func (b *builder) setSchedule(config map[text]string) error {
	var times [3]time.Time
	for i, key := range []text{"start", "freeze", "end"} {
		seconds, err := strconv.ParseFloat(cmp.Or(config[key], "0"), 64)
		if usable := err == nil && seconds >= 0 && seconds < 1e11; !usable {
			return fault.Invalid("invalid_config", "The setting %q in config.json is %q, and not a time in Unix seconds.", key, config[key])
		}
		if seconds > 0 {
			times[i] = time.UnixMicro(int64(seconds * 1e6)).UTC()
		}
	}
	start, freeze, end := times[0], times[1], times[2]
	b.Access.Start, b.Access.Freeze, b.Access.End = start, freeze, end
	hold := func(from, until time.Time) {
		if start.IsZero() || from.Before(start) {
			start = from
		}
		if until.After(end) {
			end = until
		}
	}
	for _, s := range b.Submissions {
		hold(s.At.Truncate(time.Second), s.At.Truncate(time.Second).Add(time.Second))
	}
	if !freeze.IsZero() {
		hold(freeze, freeze)
		b.Settings.FreezesAt = &freeze
	}
	if start.IsZero() {
		// Nothing has happened, so any window will do.
		start = cmp.Or(end, time.Date(2000, time.January, 2, 0, 0, 0, 0, time.UTC)).AddDate(0, 0, -1)
	}
	hold(start, start.Add(time.Second))
	b.Settings.Rules, b.Settings.StartsAt, b.Settings.EndsAt = event.CTF, start, end
	return score.ValidateSettings(b.Settings)
}
