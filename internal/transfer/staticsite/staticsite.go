// Package staticsite turns a finished CTF into plain files that open from a folder or any web server. They hold what a
// visitor could see of a public contest, and of its secrets only those that the jury asks for.
package staticsite

import (
	"context"
	"fmt"
	"html/template"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/ctf/flagcheck"
	"podium/internal/ctf/instance"
	"podium/internal/ctf/showcase"
	"podium/internal/ctf/writeup"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Extras are what a site holds only if the jury asks.
type Extras struct{ Hints, Flags, WriteUps bool }

// Service exports the contests of a site.
type Service struct {
	blobs     *blob.Dir
	boards    *live.Boards
	contests  *contest.Service
	flags     *flagcheck.Service
	showcases *showcase.Service
	writeUps  *writeup.Service
}

// New returns the exports of a site.
func New(
	blobs *blob.Dir, boards *live.Boards, contests *contest.Service, flags *flagcheck.Service, showcases *showcase.Service,
	writeUps *writeup.Service,
) *Service {
	return &Service{blobs, boards, contests, flags, showcases, writeUps}
}

// Site is all that an export holds, before it is written.
type Site struct {
	Title, Banner string
	Start, End    time.Time
	Description   template.HTML
	Language      locale.Language
	Frozen        bool
	Pages         []page
	Challenges    []*challenge
	// Boards has that of everyone first, and then one for each group.
	Boards []ranking
	Teams  []*team

	blobs  *blob.Dir
	accent string
	// files holds the hash of each stored file, by its path in the site.
	files map[string]string
	// moved holds the file that takes the place of each address on the server.
	moved map[string]string
}

type link struct{ Title, File string }

type page struct {
	link
	Listed bool
	HTML   template.HTML
}

type challenge struct {
	board.Task
	File, Author, Connection string
	HTML                     template.HTML
	Downloads, WriteUps      []link
	Hints                    []hint
	Flags                    []spec.Secret
	Solvers                  []board.Solve
}

type hint struct {
	Number int
	Title  string
	HTML   template.HTML
}

type ranking struct {
	Group, File string
	Rows        []board.Row
	Graph       []board.Series
}

type team struct {
	board.Row
	Gains    []board.Gain
	WriteUps []link
}

func teamFile(entrantID int64) string { return fmt.Sprintf("team-%d.html", entrantID) }

// challengeFile relies on a label being a slug.
func challengeFile(label string) string { return "challenge-" + label + ".html" }

// Gather reads a contest that is over, for its jury. The board is the public one, so a freeze stays in place.
func (s *Service) Gather(ctx context.Context, seat *contest.Seat, extras Extras, language locale.Language) (*Site, error) {
	if !seat.Traits().Tiles {
		return nil, fault.Conflict("not_a_ctf", "Only a CTF exports as a site. Export the board of this contest instead.")
	} else if !seat.IsOver() {
		return nil, fault.Conflict("not_ended", "A contest exports as a site once it has ended for everyone.")
	}
	base := "/contests/" + seat.Slug
	site := &Site{
		Title: seat.Title, Start: seat.StartsAt, End: seat.EndsAt, Language: language, blobs: s.blobs, files: map[string]string{},
		moved: map[string]string{base: "index.html", base + "/challenges": "index.html", base + "/board": "board.html"},
	}
	site.Description = site.render(seat.Description, "", nil)
	if err := s.boards.Read(ctx, seat.ID, site.takeBoard); err != nil {
		return nil, err
	}
	for _, one := range site.Challenges {
		site.moved[base+"/tasks/"+one.Label] = one.File
		if err := s.describe(ctx, seat, site, one, extras); err != nil {
			return nil, err
		}
	}
	if err := s.addPages(ctx, seat, site); err != nil || !extras.WriteUps {
		return site, err
	}
	return site, s.addWriteUps(ctx, seat, site)
}

func (site *Site) takeBoard(b *board.Board) {
	site.Frozen = b.Frozen()
	for i, group := range append([]string{""}, b.Groups()...) {
		file := fmt.Sprintf("board-%d.html", i)
		if group == "" {
			file = "board.html"
		}
		site.Boards = append(site.Boards, ranking{group, file, b.Table(board.Public, group).Rows, b.Graph(board.Public, group)})
	}
	for _, row := range site.Boards[0].Rows {
		site.Teams = append(site.Teams, &team{Row: row, Gains: b.Gains(board.Public, row.Entrant)})
	}
	solvers := map[int64][]board.Solve{}
	for _, solve := range b.Solves(board.Public, 0) {
		solvers[solve.TaskID] = append(solvers[solve.TaskID], solve)
	}
	for _, task := range b.Tasks(board.Public) {
		site.Challenges = append(site.Challenges, &challenge{Task: task, File: challengeFile(task.Label), Solvers: solvers[task.ID]})
	}
}

// describe gives a challenge its texts and files. A withdrawn one keeps only its solves, as on the server.
func (s *Service) describe(ctx context.Context, seat *contest.Seat, site *Site, one *challenge, extras Extras) error {
	task := seat.TaskByID(one.ID)
	if task == nil || task.Withdrawn != "" {
		return nil
	}
	placed, err := s.contests.ProblemOf(ctx, task)
	if err != nil {
		return err
	}
	secrets, err := s.flags.ChallengeOf(ctx, task)
	if err != nil {
		return err
	}
	// Nothing runs any more, so capitals stand where a service's address would.
	var service *instance.Status
	if secrets != nil && secrets.Service != nil {
		service = &instance.Status{}
	}
	folder := "files/" + task.Label
	render := func(markdown string) template.HTML {
		return site.render(service.Fill(markdown), folder, placed.Attachments)
	}
	one.Author, one.HTML = placed.Source, render(placed.Statement(string(site.Language)).Markdown)
	for _, file := range placed.Listed() {
		one.Downloads = append(one.Downloads, link{file.Name, site.add(folder, file)})
	}
	if secrets == nil {
		return nil
	}
	guarded, err := s.contests.Guarded(ctx, seat, task)
	one.Connection = service.FillText(secrets.Connection)
	free := secrets.OpenHints(nil)
	for i, given := range secrets.Hints {
		if free[given.ID] || extras.Hints && !guarded {
			one.Hints = append(one.Hints, hint{i + 1, given.Title, render(given.Markdown)})
		}
	}
	if extras.Flags && seat.Entrusted(task, placed) {
		one.Flags = secrets.Flags
	}
	return err
}

func (s *Service) addPages(ctx context.Context, seat *contest.Seat, site *Site) error {
	files, err := s.showcases.Files(ctx, seat.ID)
	if err != nil {
		return err
	}
	look, err := s.showcases.Look(ctx, seat.ID)
	if err != nil {
		return err
	}
	site.accent, site.Banner = showcase.AccentStyle(look.Accent), site.addNamed("pictures", files, look.Banner)
	pages, err := s.showcases.Pages(ctx, seat)
	for _, one := range pages {
		if one.Audience == showcase.Everyone {
			file := "page-" + one.Slug + ".html"
			site.moved["/contests/"+seat.Slug+"/pages/"+one.Slug] = file
			site.Pages = append(site.Pages, page{link{one.Title, file}, !one.Unlisted, site.render(one.Markdown, "pictures", files)})
		}
	}
	return err
}

// addWriteUps leaves out those of entrants who have no row.
func (s *Service) addWriteUps(ctx context.Context, seat *contest.Seat, site *Site) error {
	all, err := s.writeUps.List(ctx, seat)
	for _, one := range all {
		author := slices.IndexFunc(site.Teams, func(team *team) bool { return team.Entrant == one.Entrant })
		if author < 0 {
			continue
		}
		file := one.File()
		file.Name = one.Path()
		address := site.add("write-ups", file)
		site.Teams[author].WriteUps = append(site.Teams[author].WriteUps, link{one.Name, address})
		if about := slices.IndexFunc(site.Challenges, func(task *challenge) bool { return task.ID == one.TaskID }); about >= 0 {
			site.Challenges[about].WriteUps = append(site.Challenges[about].WriteUps, link{one.EntrantName, address})
		}
	}
	return err
}
