// Package audit keeps the record of what juries and administrators did, and why. It does not know
// what an action means, and no entry is ever removed.
package audit

import (
	"context"

	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// MaxReason bounds a reason, in characters.
const MaxReason = 2000

// Log is a site's audit log.
type Log struct{ db *db.DB }

// New returns the log in a database.
func New(database *db.DB) *Log { return &Log{db: database} }

// Action is something that was done.
type Action struct {
	// Code is the snake_case name that programs match on.
	Code string
	// Description is for people. Its arguments are stored as text, so its verbs are all %s.
	Description locale.Phrase
	Reason      string
}

// Entry is an action as it was recorded.
type Entry struct {
	ID int64 `db:"id"`
	// User is empty for what Podium or a command did.
	User        string                 `db:"user_name"`
	Code        string                 `db:"action"`
	Description db.JSON[locale.Phrase] `db:"description"`
	Reason      string                 `db:"reason"`
	At          db.Time                `db:"happened_at"`
}

// RequireReason refuses an action that needs a reason and has none.
func RequireReason(reason string) error { return name.Required(locale.Say("The reason"), reason) }

// Record adds an action, in the transaction that does it. A contestID of 0 stands for the site.
func (l *Log) Record(ctx context.Context, contestID int64, by *account.User, action Action) error {
	if err := name.Prose(locale.Say("The reason"), action.Reason, MaxReason); err != nil {
		return err
	}
	return l.db.Exec(ctx,
		"INSERT INTO audit_entries (contest_id, user_id, action, description, reason, happened_at) VALUES (?, ?, ?, ?, ?, ?)", db.Ref(contestID),
		by.Ref(), action.Code, db.AsJSON(storedPhrase(action.Description)), action.Reason, db.Now())
}

// RecordGroupRole notes that the groups of a provider or a directory have given a user a role.
func (l *Log) RecordGroupRole(ctx context.Context, given account.GivenRole) error {
	return l.Record(ctx, 0, nil, Action{
		Code:        "role_changed",
		Description: WithOld(locale.Say("Groups in %s gave %s the role %s.", given.Provider, given.User.Name, given.User.Role), given.Before),
	})
}

// RecordKeptRole says why a provider's groups have not decided a user's role.
func (l *Log) RecordKeptRole(ctx context.Context, kept account.GivenRole) error {
	return l.Record(ctx, 0, nil, Action{Code: "role_kept", Description: locale.Say(
		"%s keeps the role %s: %s named none of their groups, because there are too many. Have it send only this site's groups.",
		kept.User.Name, kept.User.Role, kept.Provider)})
}

// RecordFactorRemoval notes that a user's second factor is gone.
func (l *Log) RecordFactorRemoval(ctx context.Context, act account.Act) error {
	return l.Record(ctx, 0, act.By,
		Action{Code: "second_factor_removed", Description: locale.Say("Removed the second factor of %s.", act.User.Name)})
}

// MoveToSite puts the entries of a contest that is being deleted into the site's log, each with the contest's slug.
func (l *Log) MoveToSite(ctx context.Context, contestID int64, slug string) error {
	var entries []Entry
	err := l.db.Select(ctx, &entries, "SELECT id, description FROM audit_entries WHERE contest_id = ?", contestID)
	for i := 0; i < len(entries) && err == nil; i++ {
		description := locale.Say("In the deleted contest %s: %s", slug, entries[i].Description.V)
		err = l.db.Exec(ctx, "UPDATE audit_entries SET contest_id = NULL, description = ? WHERE id = ?", db.AsJSON(description), entries[i].ID)
	}
	return err
}

// List returns a contest's entries, or with a contestID of 0 the site's, newest first.
func (l *Log) List(ctx context.Context, contestID int64, page db.Page) (entries []Entry, next int64, err error) {
	where, args := "a.contest_id IS NULL", []any{}
	if contestID != 0 {
		where, args = "a.contest_id = ?", []any{contestID}
	}
	err = l.db.Select(ctx, &entries, `SELECT a.id, COALESCE(u.name, '') AS user_name, a.action, a.description, a.reason, a.happened_at
		FROM audit_entries a LEFT JOIN `+account.UserRows+` u ON u.id = a.user_id WHERE `+where+" AND a.id < ? ORDER BY a.id DESC LIMIT ?",
		append(args, page.Below(), page.Fetch())...)
	for i, entry := range entries {
		entries[i].Description.V = loadedPhrase(entry.Description.V)
	}
	entries, next = db.Cut(page, entries, func(e Entry) int64 { return e.ID })
	return entries, next, err
}
