package importing

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"time"

	"podium/internal/core/contest"
	"podium/internal/format/clics"
	"podium/internal/format/ctfd"
	"podium/internal/format/manifest"
	"podium/internal/format/tree"
	"podium/internal/model/event"
	"podium/internal/people/account"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// StartOptions are the settings that a contest needs besides its tasks.
type StartOptions struct {
	Title    string      `query:"title" required:"true"`
	Slug     string      `query:"slug" doc:"Made from the title by default."`
	Rules    event.Rules `query:"rules" required:"true"`
	StartsAt time.Time   `query:"starts_at" required:"true"`
	EndsAt   time.Time   `query:"ends_at" required:"true"`
	TeamSize int         `query:"team_size" default:"1"`
	Public   bool        `query:"public" doc:"Lets anyone read and enter it. Otherwise entering takes a code."`
	FileName string      `query:"name" maxLength:"200" doc:"The archive's file name, which gives the slug of a package that has none."`
	tree.Options
}

// Start creates a contest of all the problems or challenges in an upload, whole or not at all. A CTFd
// export brings its own title and teams, and the times that it has.
func (s *Service) Start(ctx context.Context, by *account.User, upload io.Reader, options StartOptions, forms Forms) (_ Applied, err error) {
	if options.Slug == "" {
		if options.Slug, err = freeSlug(ctx, options.Title, "contest", s.contests.BySlug); err != nil {
			return Applied{}, err
		}
	}
	a := &application{Service: s, ApplyOptions: ApplyOptions{Options: options.Options}, forms: forms, by: by, fresh: true}
	err = a.receive(upload, options.FileName, func(path string, from *tree.Tree) error {
		if !ctfd.Detect(from) {
			fields := options.fields()
			if err := a.addContestFile(fields, options, from); err != nil {
				return err
			}
			return a.run(ctx, &manifest.Manifest{Settings: fields, Entries: []manifest.Entry{{Path: "."}}}, from)
		}
		imported, err := s.ImportCTFd(ctx, by, path, CTFdOptions{
			Slug: options.Slug, Public: options.Public, Accounts: by.IsAdmin(), Names: options.Names, typed: &options,
		})
		a.result.Slug = imported.Slug
		a.result.Surprises = []locale.Phrase{
			locale.Say("A CTFd export keeps its own title, teams and times, where it has any. Check the start and the end in the settings."),
		}
		for _, warning := range imported.Warnings {
			a.note(locale.Say("%s", locale.Stored{warning}))
		}
		return err
	})
	return a.result, err
}

// addContestFile takes from a contest.yaml what the form does not ask for.
func (a *application) addContestFile(fields manifest.Fields, typed StartOptions, from *tree.Tree) error {
	stated, err := clics.ReadContestFile(from)
	if stated == nil {
		return err
	}
	maps.Copy(fields, manifest.ScoringOf(stated, typed.StartsAt, typed.EndsAt))
	if !stated.Start.IsZero() && (!stated.Start.Equal(typed.StartsAt) || stated.Duration != typed.EndsAt.Sub(typed.StartsAt)) {
		a.result.Surprises = append(a.result.Surprises, locale.Say("The times that you typed are used. %s has the start %s and the length %s.",
			clics.ContestFile, stated.Start.Format(time.RFC3339), stated.Duration.String()))
	}
	return nil
}

func (o StartOptions) fields() manifest.Fields {
	fields := manifest.Fields{
		"slug": stored(o.Slug), "title": stored(o.Title), "rules": stored(o.Rules),
		"starts_at": stored(o.StartsAt), "ends_at": stored(o.EndsAt), "team_size": stored(o.TeamSize),
	}
	if o.Public {
		fields["visibility"] = stored(contest.Public)
	} else {
		fields["entry"] = stored(contest.EntryCode)
	}
	return fields
}

// freeSlug makes a slug that find does not know, from a title or, if that gives none, the fallback.
func freeSlug[T any](ctx context.Context, title, fallback string, find func(context.Context, string) (T, error)) (string, error) {
	wanted := cmp.Or(name.Slug(title), fallback)
	for slug, suffix := wanted, 2; ; suffix++ {
		if _, err := find(ctx, slug); fault.Is(err, fault.KindNotFound) {
			return slug, nil
		} else if err != nil {
			return "", err
		}
		slug = fmt.Sprintf("%s-%d", wanted, suffix)
	}
}
