package api

import (
	"bytes"
	"cmp"
	"log/slog"
	"net/http"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/format/sheet"
	"podium/internal/http/route"
	"podium/internal/teaching/grading"
	"podium/internal/text/fault"
)

func init() {
	const host, graded = "/contests/{contest}", "/contests/{contest}/submissions/{id}"
	format := parameter("query", "format", "csv, the default, or xlsx.")
	subject(func(a *api) {
		handleBody(a, "POST "+host+"/questions", route.Judge, "Write a problem that is graded by hand, and place it in a contest",
			a.askQuestion, onlyOnce)
		handleBody(a, "PUT "+host+"/extensions/{user}", route.Judge, "Give one student more time; none takes it back",
			func(c *route.Call, extension enrolment.Extension) (entrantReply, error) {
				entrant, err := a.Enrolment.Extend(c, c.Seat, c.Path("user"), extension)
				return a.entrantOf(c, entrant, err)
			})
		handleBody(a, "POST "+host+"/timer", route.Participant|route.HandIn, "Start one's personal timer", a.startTimer)
		handleBody(a, "POST "+host+"/finish", route.Participant|route.HandIn, "End one's time in an exam, or under a timer, now",
			func(c *route.Call, _ nothing) (entrantReply, error) {
				entrant, err := a.Enrolment.Finish(c, c.Seat)
				return a.entrantOf(c, entrant, err)
			})

		handleBody(a, "PUT "+graded+"/grade", route.Grader, "Grade a submission", func(c *route.Call, body gradeBody) (nothing, error) {
			return nothing{}, a.Grading.Grade(c, c.Seat, c.ID("id"), grading.Given(body))
		})
		handle(a, "DELETE "+graded+"/grade", route.Grader, "Take a grade away", func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Grading.Ungrade(c, c.Seat, c.ID("id"))
		})
		handleBody(a, "POST "+graded+"/comments", route.Grader, "Comment on a line",
			func(c *route.Call, body lineCommentBody) (grading.Comment, error) {
				return a.Grading.Comment(c, c.Seat, c.ID("id"), grading.Comment{File: body.File, Line: body.Line, Text: body.Text})
			}, onlyOnce)
		handle(a, "DELETE "+graded+"/comments/{comment}", route.Grader, "Remove a comment", func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Grading.RemoveComment(c, c.Seat, c.ID("id"), c.ID("comment"))
		})
		handle(a, "GET /submissions/{id}/feedback", route.Submitter, "Read a submission's grade and comments, once they are released",
			func(c *route.Call, _ *nothing) (grading.Feedback, error) {
				return a.Grading.Feedback(c, c.User, c.ID("id"))
			})
		handleBody(a, "PUT "+host+"/grades/release", route.Judge, "Release the grades and comments, and later ones at once",
			func(c *route.Call, _ nothing) (nothing, error) {
				return nothing{}, a.Grading.Release(c, c.Seat, true)
			})
		handle(a, "DELETE "+host+"/grades/release", route.Judge, "Take the release back", func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Grading.Release(c, c.Seat, false)
		})

		handle(a, "GET "+host+"/grades", route.Observer, "Read every entrant's marks, with unreleased grades",
			func(c *route.Call, _ *nothing) (*grading.Marks, error) {
				return a.Grading.Marks(c, c.Seat.Contest, c.Query("group"))
			}, groupParameter)
		stream(a, "GET "+host+"/grades/export", route.Observer, "Download the marks", "*/*", a.exportMarks, format, groupParameter)
		stream(a, "GET "+host+"/sources", route.Observer, "Download the sources that count, as one zip", "application/zip", a.exportSources,
			groupParameter, parameter("query", "all", "true for every submission."))
		handle(a, "GET "+host+"/insight", route.Observer, "Read the distribution, the progress and the most failed tests",
			func(c *route.Call, _ *nothing) (*grading.Insight, error) {
				return a.Grading.Insight(c, c.Seat, c.Query("group"))
			}, groupParameter)
		handle(a, "GET "+host+"/similarity", route.Observer, "List the most similar pairs of submissions",
			func(c *route.Call, _ *nothing) (likenessList, error) {
				pairs, err := a.Grading.Alike(c, c.Seat, c.Query("task"))
				return likenessList{pairs}, err
			}, parameter("query", "task", "Only the task of this label."))
		handle(a, "GET "+host+"/similarity/{first}/{second}", route.Observer, "Read two submissions with the lines that they share",
			func(c *route.Call, _ *nothing) (sideList, error) {
				sides, err := a.Grading.Compare(c, c.Seat, c.ID("first"), c.ID("second"))
				return sideList{sides[:]}, err
			})

		section := parameter("query", "group", "Only the students of this section.")
		handle(a, "GET /courses/{course}/grades", route.CourseAssistant, "Read the grade book, with unreleased grades",
			func(c *route.Call, _ *nothing) (*grading.Book, error) {
				return a.Grading.Book(c, c.Course.Course, c.Query("group"))
			}, section)
		stream(a, "GET /courses/{course}/grades/export", route.CourseAssistant, "Download the grade book", "*/*", a.exportBook, format, section,
			parameter("query", "layout", "canvas or moodle, for the table that this platform imports."))
	})
}

type gradeBody grading.Given

type lineCommentBody struct {
	File int    `json:"file,omitempty" doc:"Counts the submission's files from 0."`
	Line int    `json:"line"`
	Text string `json:"text"`
}

type likenessList struct {
	Pairs []grading.Likeness `json:"pairs"`
}

type sideList struct {
	Sides []grading.Side `json:"sides"`
}

func (a *api) startTimer(c *route.Call, _ nothing) (entrantReply, error) {
	entrant, err := a.Enrolment.StartTimer(c, c.Seat)
	return a.entrantOf(c, entrant, err)
}

func (a *api) askQuestion(c *route.Call, question grading.Question) (contest.TaskSettings, error) {
	if err := c.Check(route.Staff); err != nil {
		return contest.TaskSettings{}, err
	}
	language, _, _ := strings.Cut(string(c.Language()), "-")
	return taskSettings(a.Grading.Ask(c, c.Seat, question, language))
}

func (a *api) exportMarks(c *route.Call) error {
	marks, err := a.Grading.Marks(c, c.Seat.Contest, c.Query("group"))
	if err != nil {
		return err
	}
	return sendGrades(c, c.Seat.Slug, marks.Table(c.Language()))
}

func (a *api) exportBook(c *route.Call) error {
	book, err := a.Grading.Book(c, c.Course.Course, c.Query("group"))
	if err != nil {
		return err
	}
	table, err := book.TableFor(c.Query("layout"), c.Language())
	if err != nil {
		return err
	}
	return sendGrades(c, c.Course.Slug, table)
}

func sendGrades(c *route.Call, slug string, table sheet.Table) error {
	format, write, contentType := cmp.Or(c.Query("format"), "csv"), sheet.WriteCSV, "text/csv; charset=utf-8"
	if format == "xlsx" {
		write, contentType = sheet.WriteXLSX, xlsxType
	} else if format != "csv" {
		return fault.Invalid("unknown_format", "Grades come as csv or xlsx, not as %q.", format)
	}
	var file bytes.Buffer
	if err := write(&file, table); err != nil {
		return err
	}
	c.Download(slug+"-grades."+format, contentType)
	_, _ = file.WriteTo(c.Writer)
	return nil
}

func (a *api) exportSources(c *route.Call) error {
	write, err := a.Grading.Sources(c, c.Seat, c.Query("group"), c.Query("all") == "true")
	if err != nil {
		return err
	}
	c.Download(c.Seat.Slug+"-sources.zip", "application/zip")
	if err := write(c.Writer); err != nil {
		// Breaking the connection is the only way left to say that the file is not whole.
		slog.Warn("a zip of sources was cut short", "contest", c.Seat.Slug, "error", err)
		panic(http.ErrAbortHandler)
	}
	return nil
}
