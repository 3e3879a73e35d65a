package pages

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/tasklist"
	"podium/internal/ctf/challenge"
	"podium/internal/http/route"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		// The tiles follow the board's socket.
		addPage(p, "/contests/{contest}/challenges", route.Spectator, "challenges", p.loadChallenges).
			in(contestMenu, 20, locale.Say("Challenges")).when(showsTiles)
		addPage(p, "/contests/{contest}/entrants/{id}", route.Spectator, "entrant", p.loadRecord)
		addPanel(p, "board-top", 10, route.Reader, "board-history", onlyIf(func(c *route.Call) bool { return c.Seat.Traits().SolvesOnly }))
	})
}

func showsTiles(c *route.Call) bool { return c.Seat.Traits().Tiles }

// seatView is the view whose values and solves the caller's task pages show.
func seatView(c *route.Call) board.View {
	if c.Seat.Observes() {
		return board.Jury
	}
	return board.Public
}

// tileGroup is the tiles of one category.
type tileGroup struct {
	Category      string
	Tiles         template.HTML
	Solved, Count int
}

// tile is all that one tile shows.
type tile struct {
	Base, Label, Title                             string
	Value                                          spec.Score
	Solves, Blood                                  int
	Solved, Locked, Withdrawn, Released, TakesFlag bool
}

// solver is one line of those who have solved a challenge.
type solver struct {
	Base string
	board.Solve
}

var tiles, solvers = newRepeated[tile]("tile"), newRepeated[solver]("solver")

func tileGroupOf(c *route.Call, tasks []tasklist.Standing) (group tileGroup, err error) {
	base, language, now, shown := contestPath(c.Seat.Slug), c.Language(), time.Now(), make([]tile, len(tasks))
	for i, task := range tasks {
		shown[i] = tile{
			Base: base, Label: task.Label, Title: task.Problem.TitleIn(language), Value: task.Value, Solves: task.Solves,
			Blood: task.Own.Blood, Solved: task.Own.Solved, Locked: task.Locked, Withdrawn: task.Withdrawn != "",
			Released: c.Seat.Released(task.Task, now), TakesFlag: task.Problem.Kind.Traits().TakesFlag(),
		}
		if task.Own.Solved {
			group.Solved++
		}
	}
	group.Category, group.Count = tasks[0].Category, len(tasks)
	group.Tiles, err = tiles.each(language, shown)
	return group, err
}

type challengesData struct {
	Groups []tileGroup
	// Challenge is the one that is open, or Refusal says why it is not.
	Challenge *openChallenge
	Refusal   string
	// Own is nil unless the reader has entered.
	Own *board.Row
}

func (p *pages) loadChallenges(c *route.Call) (*challengesData, error) {
	tasks, err := p.Tasks.List(c, c.Seat)
	if err != nil {
		return nil, err
	}
	var groups []tileGroup
	for _, tasks := range board.ByCategory(tasks, func(task tasklist.Standing) string { return task.Category }) {
		group, err := tileGroupOf(c, tasks)
		if err != nil {
			return nil, err
		}
		groups = append(groups, group)
	}
	data := &challengesData{Groups: groups}
	if label := c.Query("task"); label != "" {
		// A task that closes while it is open must not take the page with it.
		if data.Challenge, err = p.openChallenge(c, label, tasks); fault.As(err) != nil {
			data.Refusal, err = c.Language().Refusal(fault.As(err)), nil
		}
	}
	if err == nil && c.Seat.Entrant != nil {
		err = p.Boards.Read(c, c.Seat.ID, func(b *board.Board) {
			own, _ := b.OwnRow(c.Seat.EntrantID(), time.Now())
			data.Own = &own
		})
	}
	return data, err
}

// openChallenge is a flag task as the shared template "challenge" shows it.
type openChallenge struct {
	tasklist.Standing
	*challenge.Briefing
	Statement statement
	// Solvers holds a line for each of the first who have solved it.
	Solvers template.HTML
}

// Render shows a hint, which may refer to the attachments as the statement does.
func (o *openChallenge) Render(text string) template.HTML {
	return renderText(text, o.Statement.Files)
}

// HintTitle returns the title of the hint of a number.
func (o *openChallenge) HintTitle(number int) string { return o.Hints[number-1].Title }

// openChallenge returns nil for a task that takes a program.
func (p *pages) openChallenge(c *route.Call, label string, tasks []tasklist.Standing) (*openChallenge, error) {
	task, placed, err := p.Tasks.Open(c, c.Seat, label)
	if err != nil {
		return nil, err
	}
	open := &openChallenge{Standing: tasklist.Standing{Task: task, Problem: placed}}
	if i := slices.IndexFunc(tasks, func(listed tasklist.Standing) bool { return listed.ID == task.ID }); i >= 0 {
		open.Standing = tasks[i]
	}
	if open.Briefing, err = p.Challenges.Briefing(c, c.Seat, task); err != nil || open.Briefing == nil {
		return nil, err
	}
	if open.Statement, err = p.statementOf(c, placed, contestPath(c.Seat.Slug)+"/tasks/"+url.PathEscape(task.Label)); err != nil {
		return nil, err
	}
	if open.Instance != nil {
		open.Statement.HTML = open.Render(open.Fill(open.Statement.Chosen.Markdown))
	}
	open.Solvers, err = p.firstSolvers(c, task)
	return open, err
}

// firstSolvers is built once for each version of the board.
func (p *pages) firstSolvers(c *route.Call, task *contest.Task) (template.HTML, error) {
	const shownSolvers = 50
	page, err := p.Boards.Page(c, c.Seat.ID, board.Query{View: seatView(c)})
	if err != nil {
		return "", err
	}
	base, language := contestPath(c.Seat.Slug), c.Language()
	return live.Derive(page, fmt.Sprint("solvers ", task.ID, base, language), func() (template.HTML, error) {
		all, err := p.Challenges.Solvers(c, c.Seat, seatView(c), task.Label)
		if err != nil {
			return "", err
		}
		lines := make([]solver, min(len(all), shownSolvers))
		for i := range lines {
			lines[i] = solver{base, all[i]}
		}
		return solvers.each(language, lines)
	})
}

type recordData struct {
	Record challenge.Record
	Series []board.Series
}

func (p *pages) loadRecord(c *route.Call) (*recordData, error) {
	query, err := c.BoardQuery()
	if err != nil {
		return nil, err
	}
	record, err := p.Challenges.Record(c, c.Seat, query.View, c.ID("id"))
	if err != nil {
		return nil, err
	}
	line := board.Series{Entrant: record.Row.Entrant, Name: record.Row.Name, Points: []board.Point{}}
	var sum board.Point
	for _, gain := range record.Gains {
		sum = board.Point{At: gain.At, Score: sum.Score + gain.Score}
		line.Points = append(line.Points, sum)
	}
	slices.Reverse(record.Gains)
	return &recordData{Record: record, Series: []board.Series{line}}, nil
}

// CurveOf returns a task's points as its form starts with them.
func (v *view) CurveOf(task *contest.Task) event.Points {
	if task == nil {
		return score.DefaultPoints()
	}
	return *cmp.Or(task.Points, new(score.DefaultPoints()))
}
