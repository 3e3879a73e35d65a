package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"golang.org/x/text/encoding/simplifiedchinese"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

func TestATeacherGetsFromARosterToTheGradeSheet(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "g++")
	s := sitetest.Start(t)
	s.StartJudge(1)
	account := s.User("teacher")
	s.Admin.Patch("/users/teacher", M{"role": "staff"})
	teacher := account.Window()
	teacher.Go("/courses")
	teacher.Click("button", "New course")
	teacher.Fill("title", "Programming", "slug", "cs")
	teacher.ClickAndLoad("button", "Create")

	roster, _ := simplifiedchinese.GB18030.NewEncoder().Bytes([]byte("2027 春;;\r\n\r\n学号;姓名;班级\r\n0071;张三;A\r\n0072;Ada;A\r\n0073;=Eve;B\r\n"))
	teacher.Choose("[name=roster]", saved(t, "roster.csv", roster))
	teacher.See(".notice", "not Unicode")
	teacher.Fill("charset", "GB18030")
	teacher.See(".list-preview", "张三")
	teacher.ClickAndLoad("button", "Import")
	teacher.Click("#members button", "Password link")
	teacher.Click("button", "Create")
	teacher.See("code.secret", "/password?")
	link := teacher.Eval("document.querySelector('dialog:modal code.secret').textContent")

	hoursFromNow := func(hours int) string {
		return teacher.Eval(fmt.Sprintf("new Date(Date.now() + %d * 3600e3).toLocaleString('sv').replace(' ', 'T').slice(0, 16)", hours))
	}
	teacher.Go("/courses/cs")
	teacher.ClickAndLoad("a", "New homework")
	teacher.Fill("title", "Sums", "starts_at", hoursFromNow(-100), "due_at", hoursFromNow(-30), "ends_at", hoursFromNow(48), "late_percent",
		"10, 25, 50")
	teacher.ClickAndLoad("button", "Create")
	teacher.Choose("[data-api$='/tasks/import'] input", saved(t, "sum.zip", sitetest.Zip(t, sitetest.SumPackage()).Content))
	teacher.See("#toasts", "Imported.")
	teacher.Click("button", "New written question")
	teacher.Fill("title", "Overflow", "points", "50", "statement", "Why is `int` too small?")
	teacher.ClickAndLoad("button", "Create")

	student := sitetest.OpenWindow(t, s.URL)
	student.Go(strings.TrimPrefix(link, s.URL))
	student.Fill("password", "correct horse")
	student.ClickAndLoad("main button", "")
	student.Wait("location.pathname === '/courses/cs'")
	student.ClickAndLoad("a", "Sums")
	student.ClickAndLoad("td a", "Sum")
	student.See(".notice", "loses 25%")
	student.Write(sitetest.RightCpp)
	student.Click("button", "Submit")
	student.See("#latest-submissions", "Accepted")
	student.Go("/contests/cs-1/tasks/B")
	student.Fill("source", "The sum may need 33 bits.")
	student.Click("button", "Submit")
	student.See("#latest-submissions", "Handed in")
	ada := s.As("0072")
	ada.Await(ada.Submit("cs-1", "A"))
	ada.Post("/contests/cs-1/submissions", M{"task": "B", "source": "It overflows."})

	teacher.Go("/contests/cs-1/jury/grading")
	teacher.Click("button[data-set-user='0072']", "Extend")
	teacher.Fill("days", "2")
	teacher.ClickAndLoad("button", "Save")
	teacher.ClickAndLoad("a[href*='task=B']", "2 ungraded")
	for _, step := range []struct{ name, keys string }{{"张三", "42"}, {"Ada", "f"}} {
		teacher.See("h1", step.name)
		teacher.Wait("document.activeElement.name === 'score'")
		teacher.Click(".ln", "1")
		teacher.Fill("text", "Say how many bits there are.")
		teacher.Click("button", "Add")
		teacher.See(".line-comment", "how many bits")
		teacher.Wait("document.activeElement.name === 'score'")
		teacher.Press(step.keys + kb.Enter)
	}
	teacher.Click("button", "Release the grades")
	teacher.ClickAndLoad("button.primary, button.danger", "")
	student.Go("/submissions/2")
	student.See("#grade", "42 out of 50")
	student.See(".line-comment", "how many bits")

	// 张三 is in the second late step: (100 + 42) × 0.75 = 106.5 of 150. Ada's extension covers her.
	const want = "\uFEFFUser name,Name,Class section,\"Sums (out of 150, weight 1)\",Total (%),State of Sums,Cheating\r\n" +
		"0071,张三,A,106.5,71,Late,\r\n0072,Ada,A,150,100,,\r\n0073,'=Eve,B,0,0,Not handed in,\r\n"
	teacher.Go("/courses/cs/grades")
	teacher.See("td", "106.5")
	if got := account.Page(teacher.Eval("document.querySelector('a[download]').getAttribute('href')")); got != want {
		t.Errorf("the sheet is\n%s", got)
	}
}

func TestAnExamIsSetChangedAndSatInTheBrowser(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("cs", "ada")
	window := c.Teacher.Window()
	window.Go(c.Path)
	window.ClickAndLoad("a", "New exam")
	window.Fill("title", "Midterm", "timer_minutes", "45", "networks", "127.0.0.0/8, 192.0.2.7")
	window.ClickAndLoad("button", "Create")
	c.Teacher.Post("/contests/cs-1/tasks/import", sitetest.Zip(t, sitetest.SumPackage()))
	window.Go("/contests/cs-1/jury/settings")
	window.Fill("starts_at", "2020-01-01T09:00", "weight", "2.5")
	window.ClickAndLoad("button", "Save")
	c.Teacher.Get(
		"/contests/cs-1",
	).Expect("exam", true, "timer_minutes", 45, "networks.#", 2, "weight", 2.5, "feedback", "verdict", "phase", "running")

	ada := c.Students[0]
	window.Eval(fmt.Sprintf("document.cookie = %q", "podium_session="+ada.Token+"; path=/"))
	window.Go("/contests/cs-1")
	window.Click("button", "Start the timer")
	window.ClickAndLoad("button.primary, button.danger", "")
	window.ClickAndLoad("td a", "Sum")
	window.Choose("[name=files]", saved(t, "sum.py", []byte("# \xd5\xc5\xc8\xfd\n")))
	window.See(".notice", "not Unicode")
	window.Eval("((field) => (field.value = 'GB18030', field.dispatchEvent(new Event('change'))))(document.querySelector('.notice select'))")
	window.See(".notice pre", "张三")
	window.Click("button", "Submit")
	window.See("#latest-submissions", "In the queue")
	if source := ada.Page("/api/v1/submissions/1/files/sum.py"); source != "# 张三\n" {
		t.Errorf("the source is %q", source)
	}
}

// BenchmarkAClassSendsJavaAtOnce takes as long as the last of 120 verdicts does, with two slots.
func BenchmarkAClassSendsJavaAtOnce(b *testing.B) {
	// No two sources are the same, so no cache can spare a compilation.
	const program = `import java.util.Scanner;
public class Main {
	public static void main(String[] arguments) {
		Scanner in = new Scanner(System.in);
		long sum%[1]d = in.nextLong() + in.nextLong();
		System.out.println(sum%[1]d);
	}
}`
	testenv.Tool(b, "javac")
	names := make([]string, 120)
	for i := range names {
		names[i] = fmt.Sprint("student", i)
	}
	c := sitetest.Start(b).Class("c", names...)
	c.Homework("h", nil, "A")
	c.StartJudge(2)
	sent := 0
	send := func(students []*sitetest.Client) {
		replies := make([]sitetest.Reply, len(students))
		var class sync.WaitGroup
		began := time.Now()
		for i, student := range students {
			sent++
			body := M{"task": "A", "language": "java", "source": fmt.Sprintf(program, sent)}
			class.Go(func() { replies[i] = student.Try("POST", "/contests/h/submissions", body) })
		}
		class.Wait()
		b.ReportMetric(time.Since(began).Seconds(), "s-to-last-receipt")
		for i := range students {
			students[i].Await(replies[i].OK().Int("id")).Expect("verdict", "AC")
		}
	}
	// The first Java program of a judge also builds its class archive.
	send(c.Students[:1])
	for b.Loop() {
		send(c.Students)
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s-to-last-verdict")
	c.Teacher.Get("/contests/h/insight").Expect("distribution.9", len(names))
}
