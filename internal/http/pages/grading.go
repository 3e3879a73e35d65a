package pages

import (
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/teaching/grading"
	"podium/internal/text/locale"
	"podium/internal/text/markup"
)

func init() {
	const jury = "/contests/{contest}/jury"
	// Where only an accept counts, a grade could only say what a ruling says.
	partial := func(c *route.Call) bool { return !c.Seat.Traits().PassOrFail }
	subject(func(p *pages) {
		grades := addPage(p, jury+"/grading", route.Observer, "jury-grading", p.loadMarks)
		grades.in(juryMenu, marking+5, locale.Say("Grading")).when(partial)
		grades.in(contestMenu, 85, locale.Say("Grading")).when(func(c *route.Call) bool { return c.Seat.Traits().Coursework })
		p.file(jury+"/grading/next", route.Observer, p.goToUngraded)
		addPage(p, jury+"/grading/{id}", route.Observer, "jury-grade", p.loadGradePage)
		addPage(p, jury+"/rubrics", route.Observer, "jury-rubrics", p.loadRubrics).in(juryMenu, marking+10, locale.Say("Rubrics")).
			when(func(c *route.Call) bool { return c.Seat.Traits().Coursework })
		addPage(
			p,
			jury+"/insight",
			route.Observer,
			"jury-insight",
			p.loadInsight,
		).in(
			juryMenu,
			finishing+10,
			locale.Say("Statistics"),
		).when(
			partial,
		)
		addPage(p, jury+"/similarity", route.Observer, "jury-similarity", func(c *route.Call) (*similarityData, error) {
			pairs, err := p.Grading.Alike(c, c.Seat, c.Query("task"))
			return &similarityData{Pairs: pairs}, err
		}).in(juryMenu, finishing+15, locale.Say("Similarity")).when(func(c *route.Call) bool { return !showsTiles(c) })
		addPage(p, jury+"/similarity/{first}/{second}", route.Observer, "jury-pair", p.loadPair)
		addPanel(p, "task-tools-jury", 10, route.Judge, "question-new",
			onlyIf(func(c *route.Call) bool { return c.User.IsStaff() && partial(c) }))
	})
}

type similarityData struct{ Pairs []grading.Likeness }

func (p *pages) sectionsOf(c *route.Call) (sections []string, err error) {
	err = p.Boards.Read(c, c.Seat.ID, func(b *board.Board) { sections = b.Groups() })
	return sections, err
}

type marksData struct {
	Marks        *grading.Marks
	Sections     []string
	OpenRegrades int
}

func (p *pages) loadMarks(c *route.Call) (*marksData, error) {
	marks, err := p.Grading.Marks(c, c.Seat.Contest, c.Query("group"))
	if err != nil {
		return nil, err
	}
	open, err := p.Grading.OpenRegrades(c, c.Seat.ID)
	if err != nil {
		return nil, err
	}
	sections, err := p.sectionsOf(c)
	return &marksData{Marks: marks, Sections: sections, OpenRegrades: open}, err
}

// goToUngraded leads to the next submission of a task that has no grade and no other grader, or back to the table.
func (p *pages) goToUngraded(c *route.Call) error {
	after, err := c.Number("after")
	if err != nil {
		return err
	}
	id, err := p.Grading.Next(c, c.Seat, c.Query("task"), c.Query("group"), after)
	if err != nil {
		return err
	}
	next := contestPath(c.Seat.Slug) + "/jury/grading"
	if id != 0 {
		next += fmt.Sprint("/", id)
	}
	if group := c.Query("group"); group != "" {
		next += "?group=" + url.QueryEscape(group)
	}
	http.Redirect(c.Writer, c.Request, next, http.StatusSeeOther)
	return nil
}

type gradeData struct {
	submissionData
	Judged spec.Score
	// Left counts the task's ungraded submissions, and Next is the path to the next of them.
	Left int
	Next string
	// Given is the grade as the form shows it. HandedTo names another grader who has the submission.
	Given    grading.Given
	Rubric   *grading.Rubric
	HandedTo string
}

// Applies reports whether the grade has an item of the rubric.
func (d *gradeData) Applies(item int64) bool { return slices.Contains(d.Given.Items, item) }

// ByParts reports whether the form offers the rubric and points by hand.
func (d *gradeData) ByParts() bool { return d.Rubric.InUse() || d.Given.HandScore != nil }

type rubricsData struct{ Rubrics []taskRubric }

type taskRubric struct {
	*grading.Rubric
	Title string
}

func (p *pages) loadRubrics(c *route.Call) (*rubricsData, error) {
	data := &rubricsData{}
	for _, task := range c.Seat.Tasks {
		rubric, err := p.Grading.Rubric(c, c.Seat.Contest, task)
		if err != nil {
			return nil, err
		}
		placed, err := p.Contests.ProblemOf(c, task)
		if err != nil {
			return nil, err
		}
		data.Rubrics = append(data.Rubrics, taskRubric{rubric, placed.TitleIn(c.Language())})
	}
	return data, nil
}

func (p *pages) loadGradePage(c *route.Call) (*gradeData, error) {
	graded, err := p.Grading.Gradable(c, c.Seat, c.ID("id"))
	if err != nil {
		return nil, err
	}
	shown, err := p.loadSubmission(c)
	if err != nil {
		return nil, err
	}
	marks, err := p.Grading.Marks(c, c.Seat.Contest, c.Query("group"))
	if err != nil {
		return nil, err
	}
	task := c.Seat.TaskByID(graded.TaskID)
	data := &gradeData{submissionData: *shown}
	data.Commentable = c.Seat.Grades()
	data.Left, data.Judged = len(marks.Ungraded(task.Label, 0)), graded.JudgedScore
	data.Next = contestPath(c.Seat.Slug) + "/jury/grading/next?" +
		url.Values{"task": {task.Label}, "after": {fmt.Sprint(graded.EntrantID)}, "group": {c.Query("group")}}.Encode()
	grade, err := p.Grading.GradeOf(c, graded.ID)
	if err != nil {
		return nil, err
	}
	if data.Rubric, err = p.Grading.Rubric(c, c.Seat.Contest, task); err != nil {
		return nil, err
	}
	data.Given = grade.Given()
	data.HandedTo, err = p.Grading.HandedTo(c, c.Seat, graded.ID)
	return data, err
}

// The size of a plot's area, in the units of its SVG.
const plotWidth, plotHeight = 400, 140

type plotBar struct{ X, Y, Height, Count, From int }

type insightData struct {
	Insight  *grading.Insight
	Sections []string
	Bars     []plotBar
	// Started and Finished are the points of two lines, which end at Latest. It is nil before the start.
	Started, Finished string
	Latest            *grading.Progress
}

func (p *pages) loadInsight(c *route.Call) (*insightData, error) {
	insight, err := p.Grading.Insight(c, c.Seat, c.Query("group"))
	if err != nil {
		return nil, err
	}
	bars, tallest := make([]plotBar, len(insight.Distribution)), max(1, slices.Max(insight.Distribution[:]))
	for i, count := range insight.Distribution {
		height := plotHeight * count / tallest
		bars[i] = plotBar{X: i * plotWidth / len(bars), Y: plotHeight - height, Height: height, Count: count, From: 10 * i}
	}
	var started, finished strings.Builder
	data := &insightData{Insight: insight, Bars: bars}
	for i, point := range insight.Progress {
		x, all := i*plotWidth/(len(insight.Progress)-1), max(1, insight.Entrants)
		fmt.Fprintf(&started, "%d,%d ", x, plotHeight-plotHeight*point.Started/all)
		fmt.Fprintf(&finished, "%d,%d ", x, plotHeight-plotHeight*point.Finished/all)
		data.Latest = &point
	}
	data.Started, data.Finished = started.String(), finished.String()
	data.Sections, err = p.sectionsOf(c)
	return data, err
}

type shownSide struct {
	grading.Side
	HTML    template.HTML
	Cheated bool
}

type pairData struct{ Sides []shownSide }

func (p *pages) loadPair(c *route.Call) (*pairData, error) {
	sides, err := p.Grading.Compare(c, c.Seat, c.ID("first"), c.ID("second"))
	if err != nil {
		return nil, err
	}
	var shown []shownSide
	for _, side := range sides {
		entrant, err := p.Contests.Entrant(c, c.Seat.ID, side.Entrant)
		if err != nil {
			return nil, err
		}
		shown = append(shown, shownSide{side, markup.Code(side.Text, side.Language), entrant.Cheated})
	}
	return &pairData{Sides: shown}, nil
}
