package locale

import (
	"maps"
	"regexp"
	"strings"
	"testing"
)

func TestAWordingChangesFormatsAndLeavesArgumentsAlone(t *testing.T) {
	t.Parallel()
	course, exam, chinese := English.In(Course), English.In(Exam), Match("zh-CN").In(Course)
	const banned = "You are banned from this contest. The jury's reason: %s"
	for _, c := range [][2]string{
		{course.Text(banned, "a team contest"), "You are banned from this homework. The staff's reason: a team contest"},
		{exam.Text(banned, Say("Entrants")), "You are banned from this exam. The staff's reason: Students"},
		{English.Text(banned, "x"), "You are banned from this contest. The jury's reason: x"},
		{chinese.Text(banned, "比赛"), "你已被本次作业封禁。教师给出的原因：比赛"},
		{exam.Text("A contest can have at most %d tasks.", 9), "An exam can have at most 9 tasks."},
		{course.Text("%d entrants", 1), "1 student"},
		{course.Text("Leave contest_time out."), "Leave contest_time out."},
		{exam.Text("Ask the jury"), "Ask the teachers"},
		{chinese.Reword("The program crashed."), "程序崩溃了。"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestAWordingsPhrasesExistAndKeepTheirArguments(t *testing.T) {
	t.Parallel()
	all := builtIn()
	for worded, laid := range all.overlays {
		for english, translation := range laid.Phrases {
			if _, found := all.strings[Match("zh-CN")][english]; !found {
				t.Errorf("unused in %s: %q", worded, english)
			} else if !maps.Equal(verbsOf(english), verbsOf(translation.Other)) {
				t.Errorf("other arguments in %s: %q", worded, english)
			}
		}
	}
}

// A word that Chinese leaves in English is a value that people type, such as the view "jury".
func TestAWordingKeepsTheValuesThatARefusalOffers(t *testing.T) {
	t.Parallel()
	value := regexp.MustCompile(`请使用.*\b(jury|entrants|contest|team)\b`)
	for english, chinese := range builtIn().strings[Match("zh-CN")] {
		worded, _ := English.In(Course).Translation(english)
		if kept := value.FindStringSubmatch(chinese.Other); kept != nil && !strings.Contains(worded.Other, kept[1]) {
			t.Errorf("%q became %q: list it in the wording's phrases", english, worded.Other)
		}
	}
}
