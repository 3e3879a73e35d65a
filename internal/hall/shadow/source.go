package shadow

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/format/clics"
	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// Source is the program of one of the origin's submissions, or why it could not be had.
type Source struct {
	ID         string `json:"id" doc:"The origin's id of the submission."`
	Language   string `json:"language,omitempty" doc:"If no language here has this id, the files' names decide."`
	EntryPoint string `json:"entry_point,omitempty"`
	Zip        []byte `json:"zip,omitempty"`
	Trouble    string `json:"trouble,omitempty" maxLength:"2000" doc:"In place of the zip."`
}

// Take has a source judged, once. What keeps it from being judged is kept for the report, and returned.
func (s *Service) Take(ctx context.Context, seat *contest.Seat, source Source) (trouble string, _ error) {
	err := s.underLock(ctx, seat, func(ctx context.Context, seat *contest.Seat) error {
		trouble = ""
		var row copied
		found, err := s.db.Find(ctx, &row, selectCopies+" AND origin_id = ?", seat.ID, source.ID)
		switch {
		case !found:
			return cmp.Or(err, fault.NotFound("submission_not_found", "The origin has no submission %q.", source.ID))
		case row.SubmissionID != 0:
			return nil
		case source.Trouble != "":
			trouble = source.Trouble
		default:
			// A submission is refused before anything of it is written.
			if row.SubmissionID, err = s.relay(ctx, seat, row.Origin.V, source); fault.As(err) != nil {
				trouble = err.Error()
			} else if err != nil {
				return err
			}
		}
		return s.db.Exec(ctx, "UPDATE shadowed_submissions SET submission_id = ?, trouble = ? WHERE contest_id = ? AND origin_id = ?",
			row.SubmissionID, trouble, seat.ID, source.ID)
	})
	return trouble, err
}

func (s *Service) relay(ctx context.Context, seat *contest.Seat, sent Sent, source Source) (id int64, _ error) {
	entrants, err := s.entrantsByTeam(ctx, seat.ID)
	entrant := entrants[name.ForeignLine(sent.Team)]
	if entrant == nil {
		return 0, cmp.Or(err, fault.NotFound("entrant_not_found", "No entrant has the id %q.", sent.Team))
	}
	files, err := clics.Sources(source.Zip, source.EntryPoint)
	if err != nil {
		return 0, err
	}
	offered, err := s.queue.Languages(ctx)
	if err != nil {
		return 0, err
	}
	language := source.Language
	if !slices.ContainsFunc(offered, func(one job.Language) bool { return one.ID == language }) {
		language = cmp.Or(judge.Detect(s.queue.Catalog(), files), language)
	}
	request := submission.Request{Task: labelOf(sent.Label), Language: language, Files: submission.InMemory(files...), ReceivedAt: sent.At}
	stored, err := s.submissions.Relay(ctx, seat, entrant.ID, request)
	if err != nil {
		return 0, err
	}
	return stored.ID, nil
}
