package guides

import (
	"regexp"
	"strings"
	"testing"

	"podium/internal/testing/testenv"
)

func TestTheFirstHomework(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "python3")
	follow(t, "first-homework", func(g *guide) {
		teacher := g.administrator("class.csv", "counting-words.zip", "words.py")
		teacher.open("Courses")
		teacher.getStarted("A course with homework", "Drop a roster", "class.csv", "Programming 1", "Create the course")
		teacher.press("Download password links")
		link := regexp.MustCompile(`student1.*(/password\?[^"]+)`).FindStringSubmatch(g.read("password-links.csv"))[1]
		teacher.picture("homework-course", 640)

		teacher.open("Set the first homework")
		teacher.fill("Title", "Week 1")
		teacher.open("Create")
		teacher.choose("Drop packages here, or choose them", "counting-words.zip")
		teacher.window.See("#jury-tasks tr:not(:has(.warn))", "Counting words")
		teacher.window.See("#toasts p", "")
		teacher.picture("homework-tasks", 520)

		teacher.open("Rubrics")
		teacher.fill("Points by hand, on top of the judge's", "10")
		teacher.open("Save")
		teacher.press("Add an item")
		teacher.fill("What it says", "Names say what they hold")
		teacher.fill("Points", "10")
		teacher.open("Add")

		student := g.newWindow()
		student.window.Go(link)
		student.fill("New password", password)
		student.open("Save and sign in")
		student.openNamed("Week 1")
		student.openNamed("Counting words")
		student.choose("Choose files", "words.py")
		student.press("Submit")
		student.window.See(".receipt", "60")
		student.window.Wait("document.querySelector('[name=source]').value.includes('text.split()')")
		student.window.ClickAndLoad(".receipt a", "")
		student.window.Click("summary", "test_case_and_punctuation")
		student.picture("homework-result", 720)

		teacher.open("Grading")
		teacher.open("1 ungraded")
		teacher.window.Click("#sources .ln", "2")
		teacher.fill("Comment", "Punctuation stays on the words.")
		teacher.press("Add")
		teacher.window.See("#sources", "Punctuation stays")
		teacher.do("label", "Names say what they hold", "e.click()")
		teacher.picture("homework-grading", 640)
		teacher.open("Save and go to the next")
		teacher.confirm("Release the grades")
		student.window.Eval("location.reload()")
		student.window.See("main", "Punctuation stays")
		student.window.See("main h2", "110")

		teacher.window.ClickAndLoad("a", "Programming 1")
		teacher.open("Grade book")
		teacher.press("Excel")
		teacher.press("CSV")
		g.saved("*.xlsx")
		if book := g.read("programming-1*.csv"); !strings.Contains(book, "Sample Student 1,Monday,70,63.64") {
			g.Errorf("the grade book is:\n%s", book)
		}
		teacher.picture("homework-book", 520)
	})
}
