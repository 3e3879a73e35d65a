package clicsapi

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/format/clics"
	"podium/internal/hall/clarification"
	"podium/internal/people/account"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// setByServer holds the properties that only the capabilities of an administrator may give, which Podium lacks.
type setByServer struct {
	ID          *json.RawMessage `json:"id"`
	Time        *json.RawMessage `json:"time"`
	ContestTime *json.RawMessage `json:"contest_time"`
}

func (p setByServer) check() error {
	if p != (setByServer{}) {
		return fault.Invalid("set_by_server", "The server sets id, time and contest_time. Leave them out.")
	}
	return nil
}

// SubmissionPost is what a team sends.
type SubmissionPost struct {
	setByServer
	ProblemID  string `json:"problem_id"`
	LanguageID string `json:"language_id"`
	TeamID     string `json:"team_id"`
	EntryPoint string `json:"entry_point"`
	Files      []struct {
		Data []byte `json:"data"`
		Mime string `json:"mime"`
	} `json:"files"`
}

// unpack returns the files of the post's one zip.
func (p SubmissionPost) unpack() ([]submission.File, error) {
	if len(p.Files) != 1 || (p.Files[0].Mime != "" && p.Files[0].Mime != "application/zip") {
		return nil, fault.Invalid("invalid_files", "The property files must hold one zip, with its base64 in data.")
	}
	files, err := clics.Sources(p.Files[0].Data, p.EntryPoint)
	return submission.InMemory(files...), err
}

// Posted is an object that has just been made.
type Posted struct {
	Object
	// ID names it within its collection, and At is its time.
	ID string
	At time.Time
}

// Submit stores a submission. The request says when and from where it came, and may have its files instead of the post.
func (s *Service) Submit(ctx context.Context, seat *contest.Seat, post SubmissionPost, request submission.Request) (Posted, error) {
	teams, err := s.teamsFor(ctx, seat)
	if err := cmp.Or(err, post.check(), checkOwnTeam(seat, teams, post.TeamID)); err != nil {
		return Posted{}, err
	}
	if post.ProblemID == "" {
		return Posted{}, fault.Invalid("invalid_request", "A submission needs a problem_id.")
	}
	if len(request.Files) == 0 {
		if request.Files, err = post.unpack(); err != nil {
			return Posted{}, err
		}
	}
	offered, err := s.queue.Languages(ctx)
	if err != nil {
		return Posted{}, err
	}
	request.Task, request.Language = labelOf(seat, post.ProblemID), post.LanguageID
	for _, language := range offered {
		if idOf(language.ID) == post.LanguageID {
			request.Language = language.ID
		}
	}
	stored, err := s.submissions.Submit(ctx, seat, request)
	if err != nil {
		return Posted{}, err
	}
	at := stored.ReceivedAt.Time
	object := submissionObject{
		identity: identity{key(stored.ID)}, LanguageID: idOf(cmp.Or(stored.Language, noLanguage)), ProblemID: idOf(seat.Task(request.Task).Label),
		TeamID: teamID(teams, stored.EntrantID), Time: instant{at}, ContestTime: span(seat.Clock(seat.Entrant).Elapsed(at)),
		Files: []fileReference{},
	}
	return Posted{object, object.ID, at}, nil
}

// teamsFor returns the teams' ids as the caller reads them.
func (s *Service) teamsFor(ctx context.Context, seat *contest.Seat) (ids map[int64]string, _ error) {
	err := s.inMirror(ctx, seat.ID, func(m *mirror) error {
		ids = m.teamIDsIn(viewOf(seat))
		return nil
	})
	return ids, err
}

func checkOwnTeam(seat *contest.Seat, teams map[int64]string, id string) error {
	if id != "" && (seat.Entrant == nil || id != teamID(teams, seat.Entrant.ID)) {
		return fault.Forbidden("not_own_team", "You are not in the team %q, so you cannot send for it.", id)
	}
	return nil
}

// labelOf returns the label of the task that has an id. An unknown id is left for the task's owner to refuse.
func labelOf(seat *contest.Seat, problemID string) string {
	tasks := seat.VisibleTasks()
	if i := slices.IndexFunc(tasks, func(task *contest.Task) bool { return idOf(task.Label) == problemID }); i >= 0 {
		return tasks[i].Label
	}
	return problemID
}

// ClarificationPost is a team's question.
type ClarificationPost struct {
	setByServer
	Text       string `json:"text"`
	ProblemID  string `json:"problem_id"`
	FromTeamID string `json:"from_team_id"`
	ToTeamID   string `json:"to_team_id"`
	ReplyToID  string `json:"reply_to_id"`
}

// Ask sends a team's question to the jury. One in reply to a message is a new question about the same task.
func (s *Service) Ask(ctx context.Context, seat *contest.Seat, post ClarificationPost) (Posted, error) {
	teams, err := s.teamsFor(ctx, seat)
	if err := cmp.Or(err, post.check(), checkOwnTeam(seat, teams, post.FromTeamID)); err != nil {
		return Posted{}, err
	}
	if post.ToTeamID != "" {
		return Posted{}, fault.Invalid("invalid_request", "A team's question goes to the jury. Leave to_team_id out.")
	}
	label := labelOf(seat, post.ProblemID)
	if post.ReplyToID != "" {
		messages, err := s.clarifications.Messages(ctx, seat)
		i := slices.IndexFunc(messages, func(message clarification.Message) bool { return key(message.ID) == post.ReplyToID })
		if i < 0 {
			return Posted{}, cmp.Or(err, errNoObject("clarifications", post.ReplyToID))
		}
		if task := seat.TaskByID(messages[i].TaskID); label == "" && task != nil && seat.Sees(task) {
			label = task.Label
		}
	}
	message, err := s.clarifications.Ask(ctx, seat, label, post.Text)
	if err != nil {
		return Posted{}, err
	}
	at := message.At.Time
	object := clarificationObject{
		identity: identity{key(message.ID)}, FromTeamID: teamID(teams, message.EntrantID), Text: message.Text, Time: instant{at},
		ContestTime: span(seat.Clock(nil).Elapsed(at)),
	}
	if task := seat.TaskByID(message.TaskID); task != nil {
		object.ProblemID = idOf(task.Label)
	}
	return Posted{object, object.ID, at}, nil
}

// OpenContests returns the contests to which a user can submit now: only their exam, if they sit one.
func (s *Service) OpenContests(ctx context.Context, user *account.User) (open []*contest.Contest, _ error) {
	if sitting, err := s.contests.Sitting(ctx, user); err != nil {
		return nil, err
	} else if sitting != nil {
		return []*contest.Contest{sitting.Contest}, nil
	}
	hosts, _, err := s.contests.List(ctx, user, db.Page{Limit: db.MaxPageSize})
	for _, host := range hosts {
		seat, err := s.contests.SeatByID(ctx, host.ID, user)
		if err != nil {
			return nil, err
		}
		phase := seat.Clock(seat.Entrant).Phase(time.Now())
		if (seat.Entrant != nil && phase != score.Upcoming || seat.Judges()) && phase != score.Ended {
			open = append(open, host)
		}
	}
	return open, err
}
