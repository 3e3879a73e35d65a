// Package personal is how the owner of a table says what it holds of people, and what becomes of that in an export, in an
// erasure and in a merge. It knows no table itself.
//
// Each owner returns a Holder, and the site lists them all. Most rows need only a line of Rows. A test holds those lines against
// the schema, so a new column that names a user or holds text fails it until somebody has decided about it.
package personal

import (
	"context"
	"slices"
	"time"

	"podium/internal/store/db"
)

// Erased stands in the place of a text that has gone.
const Erased = "[erased]"

// Delete is the Rows.Erase that removes the rows.
const Delete = "DELETE"

// Replace returns the Rows.Erase that puts Erased into a column.
func Replace(column string) string { return column + " = '" + Erased + "'" }

// Rows says how some rows of a table concern a person. A table has one Rows for each way.
type Rows struct {
	Table string
	// One of these three is set. It names the column that holds the id of the user, of an entrant that is theirs alone, or of a
	// submission that they sent.
	User, Entrant, Submission string
	// Only is a further condition.
	Only string
	// Export lists the columns that the person may download. It is empty for rows that are secret, or only derived from others.
	Export string
	// Erase is Delete, the assignments of an UPDATE, or empty for rows that stay or that Holder.Erase deals with.
	Erase string
	// Unique lists the columns of a unique key that has User among them. Where two merged accounts both have a row, the kept one's stays.
	Unique string
	// Unmerged keeps a merge from giving the rows to the kept account, because they are void or Holder.Merge deals with them.
	Unmerged bool
}

// Holder is one package's part. Each function may be nil.
type Holder struct {
	Rows []Rows
	// Find adds to what is known of a person, before anything is exported or erased. Holders are asked in their order.
	Find func(context.Context, *Person) error
	// Export adds what Rows cannot. It must hold nothing that the person could not see in a page now.
	Export func(context.Context, *Person, *Archive) error
	// Erase does what Rows cannot, or refuses. It runs before the holder's Rows, under the locks of the person's contests.
	Erase func(context.Context, *Person) error
	// EraseWork is Erase for submissions, which also go without their senders.
	EraseWork func(context.Context, *Work) error
	// Merge does what moving the Rows does not, or refuses. It runs before any are moved, under the locks of both people's contests.
	Merge func(context.Context, Pair) error
	// ExpireAddresses forgets the network addresses that were seen before a time.
	ExpireAddresses func(ctx context.Context, before time.Time) error
}

// Work is some submissions, whose content goes and whose results stay.
type Work struct {
	Submissions []int64
	// Files gathers the hashes of the stored files that erased rows have named. Others may name them too.
	Files []string
}

// Holders is all that a site holds of people.
type Holders struct {
	db  *db.DB
	all []Holder
}

// New returns an empty list.
func New(database *db.DB) *Holders { return &Holders{db: database} }

// Add lists holders after those that were added before. The site calls it before it serves.
func (h *Holders) Add(holders ...Holder) { h.all = append(h.all, holders...) }

// All returns the holders in their order.
func (h *Holders) All() []Holder { return h.all }

// Find returns all that leads to a user.
func (h *Holders) Find(ctx context.Context, userID int64) (*Person, error) {
	person := &Person{UserID: userID}
	for _, holder := range h.all {
		if holder.Find == nil {
			continue
		}
		if err := holder.Find(ctx, person); err != nil {
			return nil, err
		}
	}
	person.Contests = slices.Compact(slices.Sorted(slices.Values(person.Contests)))
	return person, nil
}

// Erase erases a person and their work, in the caller's transaction.
func (h *Holders) Erase(ctx context.Context, person *Person) error {
	for _, holder := range h.all {
		if holder.Erase != nil {
			if err := holder.Erase(ctx, person); err != nil {
				return err
			}
		}
		for _, rows := range holder.Rows {
			if rows.Submission != "" {
				continue
			}
			if err := h.erase(ctx, rows, rows.idsOf(person)); err != nil {
				return err
			}
		}
	}
	return h.EraseWork(ctx, &person.Work)
}

// EraseWork erases the content of submissions and what was said of them, in the caller's transaction.
func (h *Holders) EraseWork(ctx context.Context, work *Work) error {
	for _, holder := range h.all {
		if holder.EraseWork != nil {
			if err := holder.EraseWork(ctx, work); err != nil {
				return err
			}
		}
		for _, rows := range holder.Rows {
			if rows.Submission == "" {
				continue
			}
			if err := h.erase(ctx, rows, work.Submissions); err != nil {
				return err
			}
		}
	}
	return nil
}

// ExpireAddresses has every holder forget the network addresses that were seen before a time.
func (h *Holders) ExpireAddresses(ctx context.Context, before time.Time) error {
	for _, holder := range h.all {
		if holder.ExpireAddresses == nil {
			continue
		}
		if err := holder.ExpireAddresses(ctx, before); err != nil {
			return err
		}
	}
	return nil
}

// Batch is how many ids go into one statement.
const Batch = 400

func (h *Holders) erase(ctx context.Context, rows Rows, ids []int64) error {
	statement := "UPDATE " + rows.Table + " SET " + rows.Erase
	switch rows.Erase {
	case "":
		return nil
	case Delete:
		statement = "DELETE FROM " + rows.Table
	}
	for some := range slices.Chunk(ids, Batch) {
		if err := h.db.Exec(ctx, statement+rows.where(), some); err != nil {
			return err
		}
	}
	return nil
}

func (r Rows) where() string {
	where := " WHERE " + r.User + r.Entrant + r.Submission + " IN (?)"
	if r.Only != "" {
		where += " AND (" + r.Only + ")"
	}
	return where
}

func (r Rows) idsOf(person *Person) (ids []int64) {
	switch {
	case r.User != "":
		return []int64{person.UserID}
	case r.Submission != "":
		return person.Submissions
	}
	for _, entrant := range person.Own() {
		ids = append(ids, entrant.ID)
	}
	return ids
}
