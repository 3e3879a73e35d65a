package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEachFormatGivesItsTests(t *testing.T) {
	for content, want := range map[string]string{
		"\uFEFFTAP version 14\r\n1..5\r\nok 1 - adds \\# 1\r\n    not ok 1 - inner\r\n" +
			"not ok 2 takes\r\n  ---\r\n  got: 3\r\n  ...\r\n" +
			"ok 3 # SKIP later\r\nnot ok 4 - soon # todo\r\nokay\r\nok\r\nBail out! Gone\r\nok 6": "adds # 1=1;takes=0 got: 3;3=2;soon=2;5=1;",
		`<?xml version="1.0" encoding="ISO-8859-1"?><testsuites><testsuite><testsuite>
			<testcase classname="C" name="caf` + "\xe9" + `"/></testsuite>
			<testcase name="b"><failure message="3 is not 4">at b</failure></testcase><testcase name="c"><skipped/></testcase>
			<testcase name="d"><error message="boom"/></testcase><testcase name="e" status="notrun"/>
			</testsuite></testsuites>`: "C.café=1;b=0 3 is not 4\nat b;c=2;d=0 boom;e=2;",
		`{"visibility": "hidden", "tests": [{"name": "a", "number": 1.1, "score": "2", "max_score": 2, "visibility": "visible"},
			{"score": 1, "max_score": 2, "output": "half"},
			{"name": "c", "status": "failed", "visibility": "after_due_date"}]}`: "1.1 a=1 2;2=0 half 1 never;c=0 after_due;",
	} {
		report, err := Read([]byte(content))
		got := ""
		for _, line := range report.Lines {
			words := []string{fmt.Sprintf("%s=%d", line.Name, line.Status), strings.TrimSpace(line.Message), "", string(line.Shown)}
			if line.Score != nil {
				words[2] = line.Score.String()
			}
			got += strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ") + ";"
		}
		if got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
	for _, cut := range []string{`{"tests": [`, `<testsuite><testcase name="a"/>`} {
		if _, err := Read([]byte(cut)); err == nil {
			t.Errorf("%s was taken for whole", cut)
		}
	}
}
