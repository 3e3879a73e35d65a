package queue

import (
	"cmp"
	"context"
	"math"
	"slices"

	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Catalog lists every language that is declared, whether or not a worker has it.
func (s *Service) Catalog() []judge.Declared { return s.catalog }

// LanguageOf returns the id of the language that a file is in by its name, or "". What is handed in to a suite names none.
func (s *Service) LanguageOf(fileName string) string {
	return judge.Detect(s.catalog, []job.File{{Name: fileName}})
}

// KnownLanguages returns the ids of the catalogue's languages, and of those that only a worker declares.
func (s *Service) KnownLanguages(ctx context.Context) (ids []string, err error) {
	for _, declared := range s.catalog {
		ids = append(ids, declared.ID)
	}
	offered, err := s.Languages(ctx)
	for _, language := range offered {
		if !slices.Contains(ids, language.ID) {
			ids = append(ids, language.ID)
		}
	}
	return ids, err
}

// Languages returns those that some worker has installed, in the catalogue's order. Until a worker
// has reported, it returns all that are declared, so that submissions can wait for the first.
func (s *Service) Languages(ctx context.Context) ([]job.Language, error) {
	return s.languages.Get(ctx, "", func(ctx context.Context) ([]job.Language, error) {
		workers, err := s.Workers(ctx)
		if err != nil {
			return nil, err
		}
		// The worker that was heard last speaks for a language's version and flags.
		slices.SortFunc(workers, func(a, b Worker) int { return b.SeenAt.Compare(a.SeenAt.Time) })
		var installed, declared []job.Language
		for _, worker := range workers {
			for _, language := range worker.Report.V.Languages {
				if !hasLanguage(installed, language.ID) {
					installed = append(installed, language)
				}
			}
		}
		place := map[string]int{}
		for i, language := range s.catalog {
			place[language.ID] = i - len(s.catalog)
			declared = append(declared, job.Language{ID: language.ID, Name: language.Name, Extensions: language.Extensions, TimeFactor: 1})
		}
		if len(installed) == 0 {
			installed = declared
		}
		slices.SortStableFunc(installed, func(a, b job.Language) int { return place[a.ID] - place[b.ID] })
		return installed, s.applyTimeFactors(ctx, installed)
	})
}

func hasLanguage(languages []job.Language, id string) bool {
	return slices.ContainsFunc(languages, func(language job.Language) bool { return language.ID == id })
}

// LanguagesAmong returns the offered languages whose ids are allowed; all of them for none.
func (s *Service) LanguagesAmong(ctx context.Context, allowed []string) ([]job.Language, error) {
	languages, err := s.Languages(ctx)
	return slices.DeleteFunc(slices.Clone(languages), func(language job.Language) bool {
		return len(allowed) > 0 && !slices.Contains(allowed, language.ID)
	}), err
}

func (s *Service) applyTimeFactors(ctx context.Context, languages []job.Language) error {
	var set []struct {
		Language string `db:"language"`
		Percent  int    `db:"percent"`
	}
	err := s.db.Select(ctx, &set, "SELECT language, percent FROM time_factors")
	for _, factor := range set {
		for i := range languages {
			if languages[i].ID == factor.Language {
				languages[i].TimeFactor = float64(factor.Percent) / 100
			}
		}
	}
	return err
}

// TimeFactor returns the factor that is in force for a language.
func (s *Service) TimeFactor(ctx context.Context, id string) (float64, error) {
	languages, err := s.Languages(ctx)
	at := slices.IndexFunc(languages, func(language job.Language) bool { return language.ID == id })
	if at < 0 {
		return 0, cmp.Or(err, fault.NotFound("language_not_found", "No worker has the language %q.", id))
	}
	return languages[at].TimeFactor, err
}

// SetTimeFactor makes every worker stretch time limits by a factor, of two decimal places, for one
// language. A factor of 0 goes back to that of the workers' languages file.
func (s *Service) SetTimeFactor(ctx context.Context, by *account.User, id string, factor float64) error {
	if factor != 0 && (factor < 0.1 || factor > 100) {
		return fault.Invalid("invalid_time_factor", "A time factor must be from 0.1 to 100.")
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		before, err := s.TimeFactor(ctx, id)
		if err != nil {
			return err
		}
		s.languages.Forget(ctx, "")
		err = s.db.Exec(ctx, "DELETE FROM time_factors WHERE language = ?", id)
		if err == nil && factor != 0 {
			err = s.db.Exec(ctx, "INSERT INTO time_factors (language, percent) VALUES (?, ?)", id, int64(math.Round(factor*100)))
		}
		if err != nil {
			return err
		}
		after, err := s.TimeFactor(ctx, id)
		if err != nil {
			return err
		}
		description := audit.WithChanges(locale.Say("Changed the time factor of %s.", id),
			map[string]float64{"time_factor": before}, map[string]float64{"time_factor": after})
		return s.audit.Record(ctx, 0, by, audit.Action{Code: "time_factor_set", Description: description})
	})
}
