package grading_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// twinBook keeps all that has happened to one homework, and works each mark out from nothing by the words of the manual.
// Its figures are whole points and its penalties tenths, so that nothing is rounded before the total.
type twinBook struct {
	due, end   time.Time
	lastCounts bool
	tasks      []*twinTask
	// extraDays and a work's student go by who hands in: a group, or a student who is in none.
	extraDays   map[string]int
	groups      map[string]string
	adjustments map[string]int
	sent        []*twinWork
}

type twinTask struct {
	label, language  string
	full, handPoints int
	held             bool
	items            map[int64]int
}

type twinWork struct {
	id            int64
	student, text string
	task          *twinTask
	at            time.Time
	judged        int
	grade         *twinGrade
}

type twinGrade struct {
	whole *int
	hand  int
	items []int64
}

var (
	twinPenalties = []int{10, 30, 50}
	twinStudents  = []string{"ada", "bob", "cy"}
)

func (t *twinTask) written() bool { return t.language == "" }

func (t *twinTask) mostByHand() int {
	if t.written() {
		return t.full + t.handPoints
	}
	return t.handPoints
}

func (w *twinWork) score() int {
	switch {
	case w.grade == nil:
		return w.judged
	case w.grade.whole != nil:
		return *w.grade.whole
	}
	hand := w.grade.hand
	for _, item := range w.grade.items {
		hand += w.task.items[item]
	}
	return max(0, w.judged+min(hand, w.task.mostByHand()))
}

// inTime returns what a student has sent to a task before their end, oldest first.
func (b *twinBook) inTime(student string, task *twinTask) []*twinWork {
	return slices.DeleteFunc(slices.Clone(b.sent), func(w *twinWork) bool {
		return w.student != student || w.task != task || !w.at.Before(b.end.AddDate(0, 0, b.extraDays[student]))
	})
}

// earned returns hundredths of a point.
func (b *twinBook) earned(w *twinWork, score int) int {
	late := w.at.Sub(b.due.AddDate(0, 0, b.extraDays[w.student]))
	if late < 0 {
		return 100 * score
	}
	return (100 - twinPenalties[min(int(late/(24*time.Hour)), len(twinPenalties)-1)]) * score
}

func (b *twinBook) mark(student string, task *twinTask, withGrades bool) (mark int) {
	var all []*twinWork
	for _, w := range b.inTime(student, task) {
		copied := *w
		if !withGrades {
			copied.grade = nil
		}
		all = append(all, &copied)
	}
	for i, w := range all {
		stands := w
		for _, earlier := range all[:i] {
			if w.grade == nil && earlier.grade != nil && earlier.text == w.text {
				stands = earlier
			}
		}
		replaced := w.grade == nil && slices.ContainsFunc(all[i+1:], func(later *twinWork) bool {
			return later.grade != nil && (later.grade.whole != nil || b.earned(later, later.judged) >= b.earned(w, w.judged))
		})
		switch {
		case stands.grade == nil && task.written():
		case b.lastCounts:
			mark = b.earned(w, stands.score())
		case !replaced && stands == w:
			mark = max(mark, b.earned(w, w.score()))
		}
	}
	return mark
}

func (b *twinBook) handsInAs(student string) string { return cmp.Or(b.groups[student], student) }

// inClass reports whether some student's work is that of a group, or of one alone.
func (b *twinBook) inClass(author string) bool {
	return slices.ContainsFunc(twinStudents, func(student string) bool { return b.handsInAs(student) == author })
}

// standing returns a student's points, and what they are out of.
func (b *twinBook) standing(student string, withGrades bool) (points, outOf float64) {
	hundredths := 0
	for _, task := range b.tasks {
		hundredths += b.mark(b.handsInAs(student), task, withGrades)
		tried := func(w *twinWork) bool { return b.inClass(w.student) && len(b.inTime(w.student, task)) > 0 }
		if !task.held || slices.ContainsFunc(b.sent, tried) {
			outOf += float64(task.full + task.handPoints)
		}
	}
	if withGrades {
		hundredths = max(0, hundredths+100*b.adjustments[student])
	}
	return float64(hundredths) / 100, outOf
}

// term does random things to a course and to its twin alike.
type term struct {
	*rand.Rand
	*sitetest.Class
	twin     twinBook
	clock    time.Time
	released bool
}

func (m *term) handIn(student string, task *twinTask) {
	if task.held {
		return
	}
	text := m.IntN(4)
	work := &twinWork{student: m.twin.handsInAs(student), task: task, text: fmt.Sprint("// ", text), at: m.clock}
	work.id = handIn(m.Site, student, task.label, task.language, work.text, work.at)
	if !task.written() {
		work.judged = []int{0, 40, 100, 100}[text]
		m.Record(job.Result{Verdict: spec.WrongAnswer, Score: spec.Score(work.judged) * spec.Point})
	}
	m.twin.sent = append(m.twin.sent, work)
}

func (m *term) grade(work *twinWork) {
	path := fmt.Sprintf("/contests/h/submissions/%d/grade", work.id)
	switch m.IntN(6) {
	case 0:
		work.grade = nil
		m.Assistant.Delete(path)
	case 1, 2:
		work.grade = &twinGrade{whole: new(m.IntN(work.task.full + 1))}
		m.Assistant.Put(path, M{"score": work.grade.whole})
	default:
		items := slices.DeleteFunc(slices.Sorted(maps.Keys(work.task.items)), func(int64) bool { return m.IntN(3) == 0 })
		work.grade = &twinGrade{hand: work.task.mostByHand() - m.IntN(20), items: items}
		m.Assistant.Put(path, M{"hand_score": work.grade.hand, "items": append([]int64{}, items...)})
	}
}

func (m *term) changeRubric(task *twinTask) {
	path, points, items := "/contests/h/tasks/"+task.label+"/rubric", m.IntN(20)-10, slices.Sorted(maps.Keys(task.items))
	switch roll := m.IntN(6); {
	case roll == 0:
		task.handPoints = m.IntN(3) * 10
		m.Teacher.Patch(path, M{"hand_points": task.handPoints})
	case roll == 1 || len(items) < 2:
		task.items[m.Assistant.Post(path+"/items", M{"text": "So", "points": points}).Int("id")] = points
	case roll == 2:
		delete(task.items, items[0])
		m.Assistant.Delete(fmt.Sprint(path, "/items/", items[0]))
	default:
		item := items[m.IntN(len(items))]
		task.items[item] = points
		m.Assistant.Patch(fmt.Sprint(path, "/items/", item), M{"points": points})
	}
}

func (m *term) regroup(student string) {
	left := m.twin.groups[student]
	m.twin.groups[student] = []string{"", "Owls", "Owls", "Larks"}[m.IntN(4)]
	m.Teacher.Post("/contests/h/work-groups", M{"name": m.twin.groups[student], "members": []string{student}})
	if !m.twin.inClass(left) && !slices.ContainsFunc(m.twin.sent, func(w *twinWork) bool { return w.student == left }) {
		delete(m.twin.extraDays, left)
	}
}

func (m *term) step() {
	student, task := m.Students[m.IntN(len(m.Students))].Name, m.twin.tasks[m.IntN(len(m.twin.tasks))]
	switch roll := m.IntN(112); {
	case roll >= 104:
		m.regroup(student)
	case roll >= 100:
		m.twin.adjustments[student] = m.IntN(41) - 20
		m.Assistant.Patch("/contests/h/students/"+student+"/adjustment", M{"points": m.twin.adjustments[student]})
	case roll < 35 || len(m.twin.sent) == 0:
		m.handIn(student, task)
	case roll < 63:
		m.grade(m.twin.sent[m.IntN(len(m.twin.sent))])
	case roll < 81:
		m.changeRubric(task)
	case roll < 87:
		days := m.IntN(3)
		m.twin.extraDays[m.twin.handsInAs(student)] = days
		m.Teacher.Put("/contests/h/extensions/"+student, M{"days": days})
	case roll < 93:
		task.held = !task.held && m.IntN(2) == 0
		m.Teacher.Patch("/contests/h/tasks/"+task.label, M{"held": task.held})
	case roll < 96:
		m.twin.lastCounts = !m.twin.lastCounts
		m.Teacher.Patch("/contests/h", M{"last_counts": m.twin.lastCounts})
	case m.released:
		m.released = false
		m.Teacher.Delete("/contests/h/grades/release")
	default:
		m.released = true
		m.Teacher.Put("/contests/h/grades/release", M{})
	}
}

func (m *term) check() {
	m.T.Helper()
	book := m.Teacher.Get(m.Path + "/grades")
	for i, student := range m.Students {
		points, outOf := m.twin.standing(student.Name, true)
		total := math.Round(math.Round(100*points)*100/max(outOf, 1)) / 100
		book.Expect("homework.0.out_of", outOf, fmt.Sprint("rows.", i, ".cells.0.points"), points, fmt.Sprint("rows.", i, ".total"), total)
		points, _ = m.twin.standing(student.Name, m.released)
		student.Get(m.Path+"/homework").Expect("homework.0.points", points, "homework.0.out_of", outOf)
	}
}

func TestTheGradeBookAgreesWithItsNaiveTwin(t *testing.T) {
	t.Parallel()
	const steps, day = 120, 24 * time.Hour
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			start := time.Now().UTC().Truncate(time.Hour).Add(-10 * day)
			m := &term{Rand: rand.New(rand.NewPCG(seed, 0)), Class: sitetest.Start(t).Class("c", twinStudents...), clock: start}
			m.twin = twinBook{due: start.Add(4 * day), end: start.Add(8 * day), extraDays: map[string]int{}, tasks: []*twinTask{
				{label: "A", language: "cpp", full: 100, items: map[int64]int{}}, {label: "B", full: 20, items: map[int64]int{}, held: seed%2 == 0},
			}}
			m.twin.groups, m.twin.adjustments = map[string]string{}, map[string]int{}
			m.Homework("h", M{"starts_at": start, "due_at": m.twin.due, "ends_at": m.twin.end, "late_percent": twinPenalties}, "A")
			m.Teacher.Post("/contests/h/questions", M{"title": "Why?", "points": 20})
			m.Teacher.Patch("/contests/h/tasks/B", M{"held": m.twin.tasks[1].held})
			for step := range steps {
				m.clock = m.clock.Add(10 * day / steps)
				m.step()
				m.check()
				if t.Failed() {
					t.Fatalf("they differ after step %d", step)
				}
			}
			rebuildsTheSame(m.Class, "h")
			m.check()
		})
	}
}
