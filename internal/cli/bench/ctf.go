package bench

import (
	"archive/zip"
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"sync/atomic"
	"time"
)

const (
	tasks    = 50
	pageSize = 100
	ctfPath  = "/contests/ctf"
)

// size is that of a CTF.
type size struct{ teams, solves, wrong int }

func (r *run) usualSize() size { return size{r.sized(1500), r.sized(15_000), r.sized(100_000)} }

func (s size) pages() int { return (s.teams + pageSize - 1) / pageSize }

// cells lists every pair of team and task, as team*tasks + task, in the order in which they are
// solved. Some teams are stronger and some tasks easier, as on a real board.
func (s size) cells() []int {
	random := rand.New(rand.NewPCG(1, 1))
	var rounds [8][]int
	for _, cell := range random.Perm(s.teams * tasks) {
		hardness := (float64(cell/tasks)/float64(s.teams) + float64(cell%tasks)/tasks + random.Float64()) / 3
		round := int(hardness * float64(len(rounds)))
		rounds[round] = append(rounds[round], cell)
	}
	var all []int
	for _, round := range rounds {
		all = append(all, round...)
	}
	return all
}

func label(task int) string  { return fmt.Sprint("task-", task) }
func flagOf(task int) string { return fmt.Sprintf("flag{%d}", task) }

// writeExport saves a running CTF as CTFd would, which is the quickest way to a large one through the routes.
func (r *run) writeExport(s size) (path string) {
	file := must(os.CreateTemp(r.scratch, "export-*.zip"))
	defer file.Close()
	archive := zip.NewWriter(file)
	table := func(name string, rows int, row func(i int) object) {
		to := bufio.NewWriter(must(archive.Create("db/" + name + ".json")))
		opening := `{"results": [`
		for i := range rows {
			must(io.WriteString(to, opening))
			check(json.NewEncoder(to).Encode(row(i)))
			opening = ","
		}
		must(io.WriteString(to, "]}"))
		check(to.Flush())
	}
	start, cells, attempts := time.Now().Add(-2*time.Hour), s.cells(), s.solves+s.wrong
	config := [][2]any{{"user_mode", "users"}, {"start", start.Unix()}, {"end", start.Add(24 * time.Hour).Unix()}}
	table("config", len(config), func(i int) object { return object{"key": config[i][0], "value": config[i][1]} })
	table("challenges", tasks, func(i int) object {
		return object{
			"id": i + 1, "name": label(i), "category": fmt.Sprint("category ", i/10), "type": "dynamic", "state": "visible",
			"value": 500, "initial": 500, "minimum": 50, "decay": s.teams, "function": "logarithmic",
		}
	})
	table("flags", tasks, func(i int) object {
		return object{"id": i + 1, "challenge_id": i + 1, "type": "static", "content": flagOf(i)}
	})
	table("users", s.teams, func(i int) object { return object{"id": i + 1, "name": fmt.Sprint("team-", i), "type": "user"} })
	table("submissions", attempts, func(i int) object {
		cell, kind, sent := cells[i*7919%len(cells)], "incorrect", "flag{no}"
		if solved := i * s.solves / attempts; (i+1)*s.solves/attempts > solved {
			cell, kind, sent = cells[solved], "correct", flagOf(cells[solved]%tasks)
		}
		at := start.Add(time.Duration(i+1) * (time.Hour / time.Duration(attempts)))
		return object{"id": i + 1, "challenge_id": cell%tasks + 1, "user_id": cell/tasks + 1, "type": kind, "provided": sent, "date": at.UTC()}
	})
	check(archive.Close())
	return file.Name()
}

func (s *server) importExport(path string) {
	file := must(os.Open(path))
	defer file.Close()
	s.fetch(http.MethodPost, "/api/v1/contests/import/ctfd?slug=ctf&public=true&accounts=true", file)
}

// ctf is a server with a running CTF.
type ctf struct {
	*server
	size
	// tokens has one for each team. order lists the cells, of which so many are solved.
	tokens []string
	order  []int
	solved atomic.Int64
}

func (r *run) newCTF(s size, flags ...string) *ctf {
	r.say("making a contest of %d teams, %d solves and %d wrong flags", s.teams, s.solves, s.wrong)
	c := &ctf{server: r.newServer(1, r.DatabaseURL, flags...), size: s, tokens: make([]string, s.teams), order: s.cells()}
	c.importExport(r.writeExport(s))
	c.solved.Store(int64(s.solves))
	// The limit is checked as in any contest, but no team has more tasks to solve than it allows.
	c.fetch(http.MethodPatch, "/api/v1"+ctfPath, object{"submissions_per_minute": tasks})
	spread(16, s.teams, func(team int) { c.tokens[team] = c.as(fmt.Sprint("team-", team)).token })
	// The import's memory is not the running contest's.
	c.restart()
	c.awaitBoard()
	return c
}

// awaitBoard asks until the board has loaded, since one that takes long says so.
func (s *server) awaitBoard() {
	s.run.until("the board", func() bool { return attempt(func() { s.board(1) }) == nil })
}

func (r *run) usualContest() *ctf {
	if r.usual == nil {
		r.usual = r.newCTF(r.usualSize())
	}
	return r.usual
}

func (c *ctf) team(i int) caller { return caller{c.ctx, c.url, c.tokens[i]} }

func (c *ctf) visitor() caller { return caller{ctx: c.ctx, url: c.url} }

// nextCell returns a cell that nobody has solved, and counts it as solved.
func (c *ctf) nextCell() int { return c.order[c.solved.Add(1)-1] }

// solve makes one new solve.
func (c *ctf) solve() {
	cell := c.nextCell()
	reply := call[struct{ Verdict string }](c.team(cell/tasks), http.MethodPost, ctfPath+"/submissions",
		object{"task": label(cell % tasks), "flag": flagOf(cell % tasks)})
	if reply.Verdict != "AC" {
		check(fmt.Errorf("a right flag got %q", reply.Verdict))
	}
}

type boardPage struct {
	Version int64
	Rows    []struct{ Solved int64 }
}

func (c caller) board(page int) boardPage {
	return call[boardPage](c, http.MethodGet, fmt.Sprint(ctfPath, "/board?page=", page), nil)
}

// checkBoard fails unless the board has every team, and every solve that was acknowledged.
func (c *ctf) checkBoard() {
	var teams, solves int64
	for page := range c.pages() {
		for _, row := range c.visitor().board(page + 1).Rows {
			teams, solves = teams+1, solves+row.Solved
		}
	}
	if teams != int64(c.teams) || solves != c.solved.Load() {
		check(fmt.Errorf("the board has %d teams and %d solves, but should have %d and %d", teams, solves, c.teams, c.solved.Load()))
	}
}
