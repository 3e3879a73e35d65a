// Package balloon lists the balloons that a contest's solves have earned, and notes which have been
// handed out. What is due is read from the board each time, so bans and rejudges need no word here.
package balloon

import (
	"context"
	"strconv"
	"sync"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/store/prepared"
	"podium/internal/text/fault"
)

// Topic is the notice that the jury's pages get when a balloon is handed out or taken back.
const Topic = "balloons"

// Balloon is one entrant's solve of one task.
type Balloon struct {
	Entrant  int64     `json:"entrant"`
	Name     string    `json:"name"`
	Location string    `json:"location,omitempty" doc:"The entrant's seat."`
	Task     string    `json:"task"`
	Color    string    `json:"color,omitempty"`
	SolvedAt time.Time `json:"solved_at"`
	First    bool      `json:"first,omitempty" doc:"The first solve of its task."`
	Frozen   bool      `json:"frozen,omitempty" doc:"The public board does not show this solve."`
	HandedBy string    `json:"handed_by,omitempty"`
	HandedAt time.Time `json:"handed_at,omitzero"`
}

// List is a contest's balloons, oldest first.
type List struct {
	Due      []Balloon `json:"due"`
	Handed   []Balloon `json:"handed"`
	Withheld int       `json:"withheld" doc:"How many are left out because the public board hides their solves."`
}

// Service holds the balloons of a site.
type Service struct {
	db       *db.DB
	boards   *live.Boards
	contests *contest.Service
	// latest holds the last lists of each contest, until a balloon is handed out or taken back.
	latest *cache.Cache[*lists]
}

// lists holds a contest's two lists, without and with the frozen solves, as of one position in its ledger.
type lists struct {
	mu       sync.Mutex
	position int64
	made     map[bool]*Listing
}

// Listing is a List that is shared between its readers, so nobody may change it.
type Listing struct {
	List
	// Reply returns it as the API gives it.
	Reply func() (*prepared.JSON, error)
}

// New returns the balloons in a database.
func New(database *db.DB, messages *bus.Bus, boards *live.Boards, contests *contest.Service) *Service {
	return &Service{db: database, boards: boards, contests: contests, latest: cache.New[*lists](messages, "balloons", 16)}
}

type cell struct{ entrant, task int64 }

// List returns the balloons for the jury. A balloon tells the hall of a solve, so those that the
// public board hides are not due unless withFrozen asks for them.
func (s *Service) List(ctx context.Context, seat *contest.Seat, withFrozen bool) (*Listing, error) {
	latest, err := s.latest.Get(ctx, strconv.FormatInt(seat.ID, 10), func(context.Context) (*lists, error) { return &lists{}, nil })
	if err != nil {
		return nil, err
	}
	latest.mu.Lock()
	defer latest.mu.Unlock()
	position, err := s.boards.Position(ctx, seat.ID)
	if err != nil {
		return nil, err
	}
	if latest.position != position || latest.made == nil {
		latest.position, latest.made = position, map[bool]*Listing{}
	}
	if latest.made[withFrozen] == nil {
		list, err := s.list(ctx, seat.ID, withFrozen)
		if err != nil {
			return nil, err
		}
		latest.made[withFrozen] = &Listing{list, sync.OnceValues(func() (*prepared.JSON, error) { return prepared.Encode(list) })}
	}
	return latest.made[withFrozen], nil
}

func (s *Service) list(ctx context.Context, contestID int64, withFrozen bool) (List, error) {
	list := List{Due: []Balloon{}, Handed: []Balloon{}}
	var all, public []board.Solve
	colors := map[int64]string{}
	err := s.boards.Read(ctx, contestID, func(b *board.Board) {
		all, public = b.Solves(board.Jury, 0), b.Solves(board.Public, 0)
		for _, task := range b.Tasks(board.Jury) {
			colors[task.ID] = task.Color
		}
	})
	if err != nil {
		return list, err
	}
	entrants, err := s.contests.AllEntrants(ctx, contestID)
	if err != nil {
		return list, err
	}
	locations := make(map[int64]string, len(entrants))
	for _, entrant := range entrants {
		locations[entrant.ID] = entrant.Location
	}
	shown := make(map[cell]bool, len(public))
	for _, solve := range public {
		shown[cell{solve.Entrant, solve.TaskID}] = true
	}
	handed, err := s.handed(ctx, contestID)
	if err != nil {
		return list, err
	}
	for _, solve := range all {
		key := cell{solve.Entrant, solve.TaskID}
		given, isHanded := handed[key]
		if !shown[key] && !withFrozen && !isHanded {
			list.Withheld++
			continue
		}
		balloon := Balloon{
			Entrant: solve.Entrant, Name: solve.Name, Task: solve.Task, SolvedAt: solve.At, First: solve.Blood == 1, Frozen: !shown[key],
			HandedBy: given.By, HandedAt: given.At.Time, Color: colors[solve.TaskID], Location: locations[solve.Entrant],
		}
		if isHanded {
			list.Handed = append(list.Handed, balloon)
		} else {
			list.Due = append(list.Due, balloon)
		}
	}
	return list, nil
}

type handing struct {
	EntrantID int64   `db:"entrant_id"`
	TaskID    int64   `db:"task_id"`
	By        string  `db:"name"`
	At        db.Time `db:"handed_at"`
}

func (s *Service) handed(ctx context.Context, contestID int64) (map[cell]handing, error) {
	var rows []handing
	err := s.db.Select(ctx, &rows, "SELECT b.entrant_id, b.task_id, u.name, b.handed_at FROM balloons b JOIN "+account.UserRows+
		" u ON u.id = b.user_id WHERE b.contest_id = ?", contestID)
	handed := make(map[cell]handing, len(rows))
	for _, row := range rows {
		handed[cell{row.EntrantID, row.TaskID}] = row
	}
	return handed, err
}

// HandOut notes that the caller takes a balloon to its entrant. Of two runners who reach for the
// same one, the second is refused.
func (s *Service) HandOut(ctx context.Context, seat *contest.Seat, entrantID int64, label string) error {
	task, err := seat.OpenTask(label)
	if err != nil {
		return err
	}
	solved := false
	err = s.boards.Read(ctx, seat.ID, func(b *board.Board) {
		for _, solve := range b.Solves(board.Jury, task.ID) {
			solved = solved || solve.Entrant == entrantID
		}
	})
	if err != nil {
		return err
	}
	if !solved {
		return fault.NotFound("balloon_not_found", "That entrant has not solved %s, so no balloon is due.", task.Label)
	}
	err = s.db.Exec(ctx, "INSERT INTO balloons (contest_id, entrant_id, task_id, user_id, handed_at) VALUES (?, ?, ?, ?, ?)",
		seat.ID, entrantID, task.ID, seat.User.ID, db.Now())
	if s.db.IsDuplicate(err) {
		err = fault.Conflict("balloon_taken", "Someone has already taken this balloon out.")
	}
	s.changed(ctx, seat.ID)
	return err
}

// TakeBack makes a balloon due again.
func (s *Service) TakeBack(ctx context.Context, seat *contest.Seat, entrantID int64, label string) error {
	task, err := seat.OpenTask(label)
	if err != nil {
		return err
	}
	defer s.changed(ctx, seat.ID)
	return s.db.Exec(ctx, "DELETE FROM balloons WHERE contest_id = ? AND entrant_id = ? AND task_id = ?", seat.ID, entrantID, task.ID)
}

func (s *Service) changed(ctx context.Context, contestID int64) {
	s.latest.Forget(ctx, strconv.FormatInt(contestID, 10))
	s.boards.Notify(contestID, live.Jury, Topic)
}
