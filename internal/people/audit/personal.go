package audit

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/store/personal"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Personal says what the log holds of people. An erasure leaves every entry, with its action, its time and who did it.
func (l *Log) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			// The descriptions are left out, since they tell of others and of what a jury keeps back.
			{Table: "audit_entries", User: "user_id", Export: "happened_at, contest_id, action"},
		},
		Erase: l.erase,
	}
}

type storedEntry struct {
	ID          int64                  `db:"id"`
	ContestID   db.Ref                 `db:"contest_id"`
	UserID      db.Ref                 `db:"user_id"`
	Description db.JSON[locale.Phrase] `db:"description"`
	Reason      string                 `db:"reason"`
}

// erase reads the whole log, since an entry names those whom it is about only in its text.
func (l *Log) erase(ctx context.Context, person *personal.Person) error {
	censors, err := l.censorsFor(ctx, person)
	if err != nil {
		return err
	}
	var changed []storedEntry
	err = l.db.Each(ctx, func(rows *sqlx.Rows) error {
		var entry storedEntry
		err := rows.StructScan(&entry)
		applies, found := censors[int64(entry.ContestID)]
		if !found {
			applies = censors[0]
		}
		if applies.censor(&entry, int64(entry.UserID) == person.UserID && (found && entry.ContestID != 0 || !person.Staff)) {
			changed = append(changed, entry)
		}
		return err
	}, "SELECT id, contest_id, user_id, description, reason FROM audit_entries")
	for i := 0; i < len(changed) && err == nil; i++ {
		entry := changed[i]
		err = l.db.Exec(ctx, "UPDATE audit_entries SET description = ?, reason = ? WHERE id = ?", entry.Description, entry.Reason, entry.ID)
	}
	return err
}

// censorsFor returns, by contest, a censor that also knows what the person's own entrants were called. That of 0 is for all others.
func (l *Log) censorsFor(ctx context.Context, person *personal.Person) (map[int64]censor, error) {
	names := map[int64][]string{0: nil}
	for _, entrant := range person.Own() {
		names[entrant.ContestID] = append(names[entrant.ContestID], entrant.Names...)
	}
	censors := map[int64]censor{}
	for contestID, own := range names {
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(own, person.Names))))
		keys := map[string]bool{}
		for _, one := range all {
			// Anyone can take another's user name as their display name, and must not have the lines about that user erased by it.
			taken, err := l.db.Find(ctx, new(int64), "SELECT id FROM "+account.UserRows+" u WHERE name_key = ? AND id <> ?", name.Key(one),
				person.UserID)
			if err != nil {
				return nil, err
			}
			keys[name.Key(one)] = !taken && one != "" && one != person.Placeholder()
		}
		all = slices.DeleteFunc(all, func(one string) bool { return !keys[name.Key(one)] })
		censors[contestID] = censor{keys, personal.NewNames(all), person.Placeholder()}
	}
	return censors, nil
}

// A censor takes one person out of entries.
type censor struct {
	keys        map[string]bool
	names       personal.Names
	placeholder string
}

// censor reports whether it has changed an entry. One about the person loses its reason and its old and new values. One of the
// person's own affairs loses every text. Any other loses only their names.
func (c censor) censor(entry *storedEntry, ownAffair bool) (changed bool) {
	description, about := loadedPhrase(entry.Description.V), ownAffair
	withEachText(description, func(text string) string {
		about = about || c.keys[name.Key(text)]
		return text
	})
	entry.Description.V = withEachText(description, func(text string) string {
		left := c.names.Redact(text)
		_, err := strconv.ParseFloat(text, 64)
		switch isNumber := err == nil; {
		case c.keys[name.Key(text)] || text == c.placeholder:
			left = c.placeholder
		case ownAffair && !isNumber, about && strings.Contains(text, oldValueMark):
			left = personal.Erased
		}
		changed = changed || left != text
		return left
	})
	reason := entry.Reason
	entry.Reason = c.names.Redact(reason)
	if about && reason != "" {
		entry.Reason = personal.Erased
	}
	return changed || entry.Reason != reason
}

// withEachText converts the texts of a loaded description, also in its parts.
func withEachText(phrase locale.Phrase, convert func(string) string) locale.Phrase {
	return withEachArgument(phrase, func(arg any) any {
		switch arg := arg.(type) {
		case locale.Phrase:
			return withEachText(arg, convert)
		case string:
			return convert(arg)
		}
		return arg
	})
}
