package lms

import (
	"cmp"
	"context"

	"podium/internal/core/contest"
	"podium/internal/store/outbox"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
	"podium/internal/text/locale"
)

// Report says what has become of a course's grades.
type Report struct {
	Homework []HomeworkReport `json:"homework"`
	Unknown  []course.Member  `json:"unknown" doc:"The students whom the platform has not named yet, and whose grades stay here."`
}

// HomeworkReport says what has become of one homework's grades.
type HomeworkReport struct {
	Slug     string        `json:"slug"`
	Title    string        `json:"title"`
	Released bool          `json:"released"`
	Sent     int           `json:"sent"`
	Waiting  int           `json:"waiting"`
	Refused  int           `json:"refused"`
	Failure  string        `json:"failure,omitempty" doc:"Why one of them waits or was refused."`
	Grades   []GradeReport `json:"grades"`
}

// GradeReport says what has become of one student's grade. With an out_of of 0, it is being taken out of the platform.
type GradeReport struct {
	User string `json:"user"`
	Name string `json:"name"`
	grading.ReleasedMark
	outbox.Status
}

// Report returns what has been sent to a linked course's platform, what waits and what it has refused.
func (s *Service) Report(ctx context.Context, link *Link) (*Report, error) {
	taught, err := s.courses.ByID(ctx, link.CourseID)
	if err != nil {
		return nil, err
	}
	members, err := s.courses.Members(ctx, taught.ID)
	if err != nil {
		return nil, err
	}
	subjects, err := s.subjects(ctx, link)
	if err != nil {
		return nil, err
	}
	report, students := &Report{Homework: []HomeworkReport{}, Unknown: []course.Member{}}, []course.Member{}
	for _, member := range members {
		if subjects[member.UserID] != "" {
			students = append(students, member)
		} else if member.Role == course.Student {
			report.Unknown = append(report.Unknown, member)
		}
	}
	all, err := s.courses.Homework(ctx, taught)
	for _, homework := range all {
		one, err := s.reportOn(ctx, link, homework, students)
		if err != nil {
			return nil, err
		}
		report.Homework = append(report.Homework, one)
	}
	return report, err
}

var noColumn = locale.Say("The platform has not said where these grades go. Add a link to this homework there, and click it once.")

func (s *Service) reportOn(ctx context.Context, link *Link, homework *contest.Contest, students []course.Member) (HomeworkReport, error) {
	report := HomeworkReport{Slug: homework.Slug, Title: homework.Title, Grades: []GradeReport{}}
	queued, err := s.queuedGrades(ctx, homework.ID)
	if err != nil {
		return report, err
	}
	statuses, err := s.outbox.Statuses(ctx, batchOf(homework.ID))
	if err != nil {
		return report, err
	}
	// A grade without a message of its own waits for its column.
	column := statuses[wholeColumn]
	if column == nil || column.State == outbox.Sent {
		column = &outbox.Status{State: outbox.Waiting}
		if link.Context.Grades.LineItems == "" {
			column.Failure = noColumn.String()
		}
	}
	counts := map[outbox.State]*int{outbox.Sent: &report.Sent, outbox.Waiting: &report.Waiting, outbox.Refused: &report.Refused}
	for _, student := range students {
		mark, status := queued[student.UserID].ReleasedMark, statuses[student.UserID]
		if mark.OutOf == 0 && (status == nil || status.State == outbox.Sent) {
			continue
		}
		status = cmp.Or(status, column)
		*counts[status.State]++
		report.Failure = cmp.Or(report.Failure, status.Failure)
		report.Grades = append(report.Grades, GradeReport{student.Name, student.DisplayName, mark, *status})
	}
	report.Released, err = s.grading.Released(ctx, homework.ID)
	return report, err
}
