package shadowing

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"podium/internal/cli/client"
	"podium/internal/format/clics"
	"podium/internal/hall/shadow"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

const (
	// rest lies between two rounds, and again is how often one is made without news: a scoreboard can change by itself, and
	// a source that was refused may be taken once the jury has added its task.
	rest, again = 500 * time.Millisecond, 20 * time.Second
	// patience outlasts anything that happens to the server during a contest.
	patience = 24 * time.Hour
)

// Shadowing follows one origin for one contest of a server.
type Shadowing struct {
	Origin *Origin
	Server *client.Client
	// ServerURL is the address that Server calls.
	ServerURL string
	// Contest is the slug. If it is empty, the origin's id is taken. A contest that does not exist is made.
	Contest string
	// Languages holds, by the origin's id, the language to judge in.
	Languages map[string]string
	// Once stops at what has happened so far. Otherwise it goes on until the feed's end.
	Once bool
	// Watch is given the report after each round.
	Watch func(shadow.Report)

	// troubled holds when each source was last refused.
	troubled map[string]time.Time
	// standings is the last scoreboard that could be read.
	standings []clics.Standing
	warned    map[string]bool
}

// Run returns the last report, once the feed has ended and all is judged.
func (s *Shadowing) Run(ctx context.Context) (report shadow.Report, _ error) {
	s.troubled, s.warned = map[string]time.Time{}, map[string]bool{}
	events := &feed{origin: s.Origin, once: s.Once, follower: &clics.Follower{}}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error { return events.read(ctx) })
	both.Go(func() (err error) {
		defer stop()
		report, err = s.follow(ctx, events)
		return err
	})
	err := both.Wait()
	return report, err
}

func (s *Shadowing) follow(ctx context.Context, events *feed) (report shadow.Report, _ error) {
	var (
		told   state
		toldAt time.Time
	)
	for {
		select {
		case <-time.After(rest):
		case <-ctx.Done():
			return report, ctx.Err()
		}
		now, err := events.now()
		if err != nil {
			return report, err
		}
		// During a break the server is told nothing, so that its page shows how old the comparison is.
		isNews := now.news != told.news || now.ended != told.ended || now.connected && time.Since(toldAt) > again
		if now.Record == nil || (!isNews && report.WaitingHere == 0) {
			continue
		}
		if told.Record == nil {
			if err := s.findContest(ctx, now.Record); err != nil {
				return report, err
			}
		}
		if isNews {
			if err := s.tell(ctx, now.Record); err != nil {
				return report, err
			}
			told, toldAt = now, time.Now()
		}
		report = shadow.Report{}
		if err := s.call(ctx, http.MethodGet, "/shadow", nil, &report); err != nil {
			return report, err
		}
		s.Watch(report)
		if told.ended && report.WaitingHere == 0 {
			return report, nil
		}
	}
}

// call calls a route of the contest until the server answers. Each of them is safe to repeat.
func (s *Shadowing) call(ctx context.Context, method, path string, body, reply any) error {
	return client.Retry(ctx, patience, func() error {
		return s.Server.Call(ctx, method, "/contests/"+url.PathEscape(s.Contest)+path, body, reply)
	}, func(cause error, wait time.Duration) { slog.Warn(cause.Error(), "next try in", wait) })
}

func (s *Shadowing) findContest(ctx context.Context, record *clics.Record) error {
	s.Contest = cmp.Or(s.Contest, name.Slug(record.ID), "shadow")
	// Each copy would come back through the feed, to be copied again.
	if strings.EqualFold(s.Origin.contest.String(), s.ServerURL+"/api/clics/contests/"+s.Contest) {
		return fault.Invalid("own_origin", "A contest cannot shadow itself. Name another with --into.")
	}
	slog.Info("shadowing", "contest", s.Contest, "teams", len(record.Teams), "submissions so far", len(record.Submissions))
	// A server that has never answered is more likely to be mistyped than away, so this is not tried again.
	err := s.Server.Call(ctx, http.MethodGet, "/contests/"+url.PathEscape(s.Contest), nil, nil)
	if !fault.Is(err, fault.KindNotFound) {
		return err
	}
	return s.Server.Call(ctx, http.MethodPost, "/contests", map[string]any{
		"slug": s.Contest, "title": cmp.Or(name.ForeignLine(record.Name), s.Contest), "rules": record.Settings.Rules,
		"starts_at": record.Settings.StartsAt, "ends_at": record.Settings.EndsAt,
	}, nil)
}

func (s *Shadowing) warnOnce(warning string) {
	if !s.warned[warning] {
		s.warned[warning] = true
		slog.Warn(warning)
	}
}

// tell gives the server the origin's state, and the sources that it then asks for.
func (s *Shadowing) tell(ctx context.Context, record *clics.Record) error {
	for _, warning := range record.Warnings {
		s.warnOnce(warning)
	}
	if standings, err := s.Origin.standings(ctx); err == nil {
		s.standings = standings
	} else {
		s.warnOnce("the origin's scoreboard cannot be read, so ranks are compared with the last one, if any: " + err.Error())
	}
	var reply struct{ Wanted []string }
	if err := s.call(ctx, http.MethodPut, "/shadow", s.describe(record), &reply); err != nil {
		return err
	}
	slices.Sort(reply.Wanted)
	for _, sent := range record.Submissions {
		if _, wanted := slices.BinarySearch(reply.Wanted, sent.ID); wanted && time.Since(s.troubled[sent.ID]) > again {
			if err := s.carry(ctx, sent); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Shadowing) carry(ctx context.Context, sent clics.Submission) (err error) {
	source := shadow.Source{ID: sent.ID, Language: cmp.Or(s.Languages[sent.LanguageID], sent.LanguageID), EntryPoint: sent.EntryPoint}
	if source.Zip, err = s.Origin.source(ctx, sent); err != nil {
		source.Trouble = name.ForeignLine(err.Error())
	}
	var reply struct{ Trouble string }
	err = s.call(ctx, http.MethodPost, "/shadow/sources", source, &reply)
	if reply.Trouble != "" {
		s.troubled[sent.ID] = time.Now()
	}
	return err
}

func (s *Shadowing) describe(record *clics.Record) shadow.Origin {
	settings := record.Settings
	origin := shadow.Origin{
		URL: s.Origin.contest.String(), ID: cmp.Or(record.ID, path.Base(s.Origin.contest.Path)), Points: score.TraitsOf(settings.Rules).Points,
		StartsAt: settings.StartsAt, EndsAt: settings.EndsAt, FreezesAt: settings.FreezesAt, PenaltyMinutes: settings.PenaltyMinutes,
		CompileErrorCosts: settings.CompileErrorCosts, Standings: s.standings,
	}
	for _, verdict := range record.Verdicts {
		origin.Verdicts = append(origin.Verdicts, verdict.String())
	}
	for _, problem := range record.Problems {
		origin.Problems = append(origin.Problems, shadow.Problem{ID: problem.ID, Label: problem.Label, Color: problem.Color})
	}
	for _, team := range record.Teams {
		origin.Teams = append(origin.Teams, shadow.Team{
			ID: team.ID, Name: team.Name, Organization: team.Organization, Country: team.CountryCode, Groups: team.Groups, Hidden: team.Hidden,
		})
	}
	for _, sent := range record.Submissions {
		origin.Submissions = append(origin.Submissions, shadow.Sent{
			ID: sent.ID, Team: record.Teams[sent.Team].ID, Label: record.Problems[sent.Problem].Label, At: sent.At, Verdict: sent.Verdict,
			Score: sent.Score,
		})
	}
	return origin
}
