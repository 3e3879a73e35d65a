package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/brand"
	"podium/internal/site"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
	"podium/internal/text/fault"
)

func init() { acts = append(acts, sampleCourse) }

const (
	courseSlug = "demo-course"
	day        = 24 * time.Hour
)

var answers = []string{
	"Each pile fits in 32 bits, but their sum may need one more, so I keep it in a 64-bit integer.",
	"An int wraps round past about two billion.\nTwo large piles together are more than that.",
	"I used Python, whose integers grow as they need to.",
}

func sampleCourse(ctx context.Context, s *site.Site, host *account.User) (func(context.Context) error, error) {
	students, err := simulatedUsers(ctx, s)
	if err != nil {
		return nil, err
	}
	taught, err := s.Courses.BySlug(ctx, courseSlug)
	if fault.Is(err, fault.KindNotFound) {
		err = s.DB.Tx(ctx, func(ctx context.Context) error { return createCourse(ctx, s, host, students) })
		if err == nil {
			taught, err = s.Courses.BySlug(ctx, courseSlug)
		}
	}
	if err != nil || len(taught.ContestIDs) == 0 {
		return nil, err
	}
	// The last few never start, as in any class.
	return func(ctx context.Context) error {
		return doHomework(ctx, s, taught.ContestIDs[0], students[rand.N(len(students)-3)])
	}, nil
}

func createCourse(ctx context.Context, s *site.Site, host *account.User, students []*account.User) error {
	seat, err := s.Courses.Create(ctx, host, course.Settings{
		Slug: courseSlug, Title: "Demo course: first steps in programming", Joinable: true,
		Description: "Your classmates are **simulated**. Sign in as the administrator to see the grade book, to grade and to compare sources.",
	})
	if err != nil {
		return err
	}
	roster := []string{"username,name,section"}
	for i, student := range students {
		roster = append(roster, fmt.Sprintf("%s,%s,%s", student.Name, student.Shown(), []string{"Monday", "Thursday"}[i%2]))
	}
	if _, err := s.Courses.ImportRoster(ctx, seat, strings.NewReader(strings.Join(roster, "\n")), course.RosterOptions{}); err != nil {
		return err
	}
	if err := setHomework(ctx, s, seat); err != nil {
		return err
	}
	_, err = s.Brand.Update(ctx, host, func(b *brand.Brand) error {
		if b.FrontPage == "" {
			b.FrontPage = fmt.Sprintf(
				"This is a demo. Enter a contest below, or [join the sample course](/courses?code=%s) for homework and an exam.", seat.JoinCode)
		}
		return nil
	})
	return err
}

// setHomework sets one homework that is in its late period, one that is due next week, and an exam.
func setHomework(ctx context.Context, s *site.Site, seat *course.Seat) error {
	now := time.Now().Truncate(time.Hour)
	first, second, exam := contest.DefaultSettings(), contest.DefaultSettings(), contest.DefaultSettings()
	first.Title, first.StartsAt, first.DueAt, first.EndsAt = "Numbers and loops", now.Add(-8*day), new(now.Add(-day/2)), now.Add(6*day)
	first.LatePercent = []int{10, 25, 50}
	second.Title, second.StartsAt, second.DueAt = "Recursion", now, new(now.Add(7*day))
	exam.Title, exam.StartsAt, exam.EndsAt, exam.Weight = "Midterm", now.Add(14*day), now.Add(15*day), new(3*spec.Point)
	exam.Exam, exam.TimerMinutes = true, 90
	for i, settings := range []contest.Settings{first, second, exam} {
		assigned, err := s.Courses.Assign(ctx, seat, settings)
		if err != nil {
			return err
		}
		jury := &contest.Seat{Contest: assigned, User: seat.User}
		_, err = importExample(ctx, s, seat.User, jury, "problems/"+[]string{"sum", "lighthouse", "tram"}[i])
		if err == nil && i == 0 {
			_, err = s.Grading.Ask(ctx, jury, grading.Question{
				Title:     "How large is large?",
				Points:    20 * spec.Point,
				Statement: "Which type holds the sum in your program, and why is it large enough?",
			}, "en")
		}
		if err == nil && i == 0 {
			err = setRubrics(ctx, s, assigned.ID, seat.User)
		}
		if err == nil && i == 0 {
			_, err = importExample(ctx, s, seat.User, jury, "quiz")
		}
		if err == nil && i == 0 {
			_, err = importExample(ctx, s, seat.User, jury, "counting-words")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setRubrics gives the program marks for style on top of the judge's, and the written question a rubric of its own.
func setRubrics(ctx context.Context, s *site.Site, contestID int64, teacher *account.User) error {
	jury, err := s.Contests.SeatByID(ctx, contestID, teacher)
	if err != nil {
		return err
	}
	for i, rubric := range [][]grading.Criterion{{
		{Text: "Names say what they hold", Points: 6 * spec.Point},
		{Text: "The layout is even", Points: 4 * spec.Point},
		{Text: "Code that is never run", Points: -3 * spec.Point},
	}, {
		{Text: "Names the type", Points: 8 * spec.Point},
		{Text: "Bounds the largest sum", Points: 12 * spec.Point},
		{Text: "Confuses bits with digits", Points: -4 * spec.Point},
	}} {
		for _, criterion := range rubric {
			if _, err := s.Grading.AddItem(ctx, jury, jury.Tasks[i].ID, criterion); err != nil {
				return err
			}
		}
	}
	return s.Grading.SetHandPoints(ctx, jury, jury.Tasks[0].ID, 10*spec.Point)
}

// doHomework hands something in as of a moment since the opening, so that the plots have a past and
// some work is late.
func doHomework(ctx context.Context, s *site.Site, contestID int64, student *account.User) error {
	seat, err := s.Contests.SeatByID(ctx, contestID, student)
	if err != nil {
		return err
	}
	tasks, err := s.Tasks.List(ctx, seat)
	if len(tasks) == 0 {
		return err
	}
	at := time.Now().Add(-min(rand.N(7*day), rand.N(7*day)))
	for _, task := range tasks {
		if err := guessQuiz(ctx, s, seat, task, at); err != nil {
			return err
		}
		if err := attemptSuite(ctx, s, seat, task, at); err != nil {
			return err
		}
		if task.Problem.Kind.Traits().DecidedBy == spec.ByPerson && task.Own.Attempts+task.Own.Pending == 0 {
			answer := submission.InMemory(job.File{Content: []byte(answers[rand.N(len(answers))])})
			if _, err := s.Submissions.Submit(ctx, seat, submission.Request{Task: task.Label, Files: answer, ReceivedAt: at}); err != nil {
				return err
			}
		}
	}
	return submitProgram(ctx, s, contestID, student, at)
}
