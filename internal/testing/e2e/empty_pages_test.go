package e2e

import (
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
)

func TestAnEmptyPageTellsEachReaderTheirOwnNextStep(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	class := s.Class("cs", "ada")
	student := class.Students[0]
	expect := func(path, forStaff, forStudent string) {
		t.Helper()
		staffs, students := class.Teacher.Page(path), student.Page(path)
		if !strings.Contains(staffs, forStaff) || !strings.Contains(students, forStudent) || strings.Contains(students, forStaff) {
			t.Errorf("%s does not say %q to the teacher alone, and %q to the student", path, forStaff, forStudent)
		}
	}
	expect("/", "Press Get started", "that you have entered appear here")
	expect(class.Path, "Press New homework", "once a teacher sets some")
	class.Homework("week", nil)
	expect("/contests/week", "Add or release tasks", "as they are released")
}
