package packages_test

import (
	"strings"
	"testing"
)

var polygonPackage = `== problem.xml
<?xml version="1.0" encoding="utf-8"?>
<problem short-name="bridges">
<names><name language="russian" value="Мосты"/><name language="english" value="Bridges"/></names>
<statements><statement language="english" path="statements/english/problem.tex" type="application/x-tex"/></statements>
<judging input-file="in.txt" output-file=""><testset name="tests">
<time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>4</test-count>
<input-path-pattern>tests/%02d.in</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test sample="true" group="0"/><test group="2" points="60.0"/><test group="1" points="15"/><test group="1" points="25"/></tests>
<groups><group name="1" points-policy="complete-group"/>
<group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group></groups>
</testset></judging>
<files><resources><file path="files/testlib.h"/>
<file path="files/grader.cpp" for-types="cpp.*"><assets><asset name="solution"/></assets></file></resources></files>
<assets><checker><source path="files/check.cpp" type="cpp.g++17"/></checker><solutions>
<solution tag="main"><source path="a.py" type="python.2"/></solution>
<solution tag="time-limit-exceeded-or-accepted"><source path="a.py" type="python.3"/></solution>
<solution tag="do-not-run"><source path="a.py" type="python.3"/></solution></solutions></assets>
<tags><tag value="dsu"/></tags></problem>
== a.py
== files/testlib.h
== files/check.cpp
== files/grader.cpp
== statements/english/example.01
in tests/01
== statements/english/example.01.a
answer tests/01
== statements/english/problem.tex
\begin{problem}{Bridges}{in.txt}{standard output}{1.5 seconds}{64 megabytes}
Count $$$n$$$.
\InputFile
Say \t{YES}.
\Example
\begin{example}\exmpfile{example.01}{example.01.a}\end{example}
\end{problem}
` + pairs(".a", "tests/01", "tests/02", "tests/03", "tests/04")

func TestPolygon(t *testing.T) {
	p := read(t, polygonPackage)
	equal(t, "about", []any{p.Slug, p.Title, p.Tags, p.Revision.InputFile, p.Warnings}, "[bridges Bridges [dsu] in.txt []]")
	equal(t, "limits", []int64{p.Revision.Limits.TimeMS, p.Revision.Limits.MemoryKB}, "[1500 65536]")
	equal(t, "checker", []any{p.Revision.Checker.Convention, names(p.Revision.Checker.Program.Files)}, "[testlib [check.cpp testlib.h]]")
	equal(t, "grader", names(p.Revision.Harness["cpp"].Files), "[grader.cpp]")
	equal(t, "subtasks", p.Revision.Subtasks, "[{0 0 sum 0 []} {1 40 min 0 []} {2 60 sum 0 [1]}]")
	equal(t, "tests", p.tests(), "1*@0=0 2@2=60 3@1=40 4@1=40")
	equal(t, "statement", p.Statements[0].Markdown, "Count $n$.\n\n## Input\n\nSay `YES`.\n")
	equal(t, "solutions", p.solutions(), "[a.py]python2[] [AC] false\n[a.py][] [AC TLE] false\n[a.py][] [] true")

	p = read(t, polygonPackage+"== statements/english/example.01.a\nby hand\n")
	equal(t, "own sample", []bool{p.Revision.Tests[0].Sample, strings.Contains(p.Statements[0].Markdown, "by hand")}, "[false true]")
	refused(t, asZip(t, polygonPackage+"== tests/03.in\nabsent\n"), "missing_file", "tests/03.in")
	refused(t, asZip(t, polygonPackage+"== problem.xml\n<problem>"), "invalid_xml", "problem.xml")
}

func FuzzPolygon(f *testing.F) { fuzzPackages(f, polygonPackage) }

var hydroPackage = "== problem.yaml\n{title: 求和, pid: P7, tag: [数学]}\n== additional_file/a.png\n" +
	"== problem_zh.md\n![](file://a.png)\n```input1\n1\n```\n" + pairs(".out", "testdata/a1", "testdata/a10", "testdata/a2")

const hydroConfig = `== testdata/config.yaml
time: 1.5s
memory: 64MB
filename: sum
checker_type: testlib
checker: {file: chk.cc, lang: cc}
subtasks:
  - {id: 2, if: [1], type: sum, cases: [{input: a1.in, output: a1.out, score: 10}, {input: a2.in, output: a2.out}]}
  - {id: 1, score: 25, time: 2000ms, cases: [{input: a1.in, output: a1.out}]}
== testdata/chk.cc
`

func TestHydro(t *testing.T) {
	p := read(t, hydroPackage)
	equal(t, "about", []any{p.Slug, p.Title, p.Tags, names(p.Attachments), p.Warnings}, "[P7 求和 [数学] [a.png] []]")
	equal(t, "defaults", []any{p.Revision.Limits.TimeMS, p.Revision.Limits.MemoryKB, p.Revision.Checker.Convention}, "[1000 262144 lines]")
	equal(t, "tests found by name", p.tests(), "a1@1=33 a2@1=33 a10@1=34")
	equal(t, "statement", p.Statements[0].Language+p.Statements[0].Markdown, "zh![](a.png)\n\n**输入 1**\n\n```\n1\n```")

	p = read(t, "== config.yaml\nsubtasks: [{id: 2, score: 70}]\n"+pairs(".ans", "a1-1", "a1-2", "a2_1"))
	equal(t, "groups found by name", p.Revision.Subtasks, "[{1 30 min 0 []} {2 70 min 0 []}]")

	p = read(t, hydroPackage+hydroConfig)
	equal(t, "subtasks", p.Revision.Subtasks, "[{1 25 min 0 []} {2 75 sum 0 [1]}]")
	equal(t, "listed tests", p.tests(), "a1@2=10 a2@2=65 1-1/a1@1=25")
	equal(t, "judging", []any{p.Revision.Limits.TimeMS, p.Revision.Limits.MemoryKB, p.Revision.OutputFile, p.Revision.Checker.Convention},
		"[2000 65536 sum.out testlib]")
	p.warns("differ in their time limit")
	refused(t, asZip(t, hydroPackage+"== testdata/a2.out\nabsent\n"), "missing_file", "testdata/a2.in")
}

func TestAProblemThatCannotBeJudgedIsLeftOutOfSeveralWithAWarning(t *testing.T) {
	quiz := under("2", hydroPackage+"== testdata/config.yaml\ntype: remote_judge\n")
	read(t, under("1", hydroPackage)+quiz).warns("type: remote_judge")
	refused(t, asZip(t, quiz), "unsupported_problem", "type: remote_judge")
}

func TestAnOutputOnlyProblemHasRoomForOutputsUnlessItStatesALimit(t *testing.T) {
	const kattis = "== problem.yaml\nproblem_format_version: 2025-09\ntype: submit-answer\n"
	equal(t, "Kattis", read(t, minimal+kattis).Revision.Limits.SourceKB, 16384)
	equal(t, "stated", read(t, minimal+kattis+"limits: {code: 300}\n").Revision.Limits.SourceKB, 300)
	equal(t, "Hydro", read(t, pairs(".out", "testdata/1")+"== testdata/config.yaml\ntype: submit_answer\n").Revision.Limits.SourceKB, 16384)
}

func FuzzHydro(f *testing.F) { fuzzPackages(f, hydroPackage, hydroPackage+hydroConfig) }

const fpsFile = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE fps PUBLIC "-//x//EN" "fps.dtd">
<fps version="1.2"><generator name="x"/>
<item><title><![CDATA[A &amp; B]]></title><time_limit unit="s">0.5</time_limit><memory_limit unit="kb">4096</memory_limit>
<description><![CDATA[<p style="x">Add<script>x()</script>

<img src="http://old.example/a.png"></p>]]></description><input>[md]**two**[/md]</input><output><![CDATA[<span ` +
	`class="md">*one*</span>]]></output><hint/>
<img><src>http://old.example/a.png</src><base64>UE5H</base64></img>
<sample_input>1 &lt; 2</sample_input><sample_output>
  <![CDATA[ 3]]>
</sample_output>
<test_input><![CDATA[a]]]]><![CDATA[>b` + "\x1a\r\n" + `]]></test_input><test_output>1</test_output>
<test_input>2</test_input><test_input>4</test_input>
<prepend language="C++">// before</prepend><append language="C++">int main() {}</append><template language="Fortran">x</template>
<solution language="C++">// before
int f;
int main() {}</solution><solution language="Pascal">begin end.</solution><spj language="C">int main() {}</spj></item>
<item><title>Remote</title><remote_oj>x</remote_oj></item>
<item><title>Hello</title><sample_output>hi</sample_output><spj>registerTestlibCmd</spj></item></fps>`

func TestFPS(t *testing.T) {
	problems := readAll(t, upload(t, []byte(fpsFile)))
	p, tests := problems[0], problems[0].Revision.Tests
	equal(t, "about", []any{len(problems), p.Title, p.Revision.Limits.TimeMS, p.Revision.Limits.MemoryKB}, "[2 A & B 500 4096]")
	equal(t, "tests", p.tests(), "sample1* test1 test2")
	equal(t, "data", []string{p.content(tests[0].Input), p.content(tests[0].Answer), p.content(tests[1].Input), p.content(tests[2].Answer)},
		"[1 < 2  3 a]]>b\x1a\n 4]")
	equal(t, "statement", p.Statements[0].Markdown,
		"<div><p>Add\n&#10;<img src=\"a.png\"></p></div>\n\n## Input\n\n**two**\n\n## Output\n\n*one*\n\n")
	equal(t, "picture", p.content(p.Attachments[0].Blob), "PNG")
	equal(t, "hidden code", p.Revision.Harness["cpp"].Before+p.content(p.Solutions[0].Program.Files[0].Blob), "// before\nint f;\n")
	equal(t, "checkers", []any{p.Revision.Checker.Convention, problems[1].Revision.Checker.Convention}, "[hustoj testlib]")
	for _, warning := range []string{"Remote", "fortran", "test_input stands"} {
		p.warns(warning)
	}
	problems[1].warns("no tests but its samples")

	gbk := "<?xml version='1.0' encoding='GBK'?><fps><item><title>\xc7\xf3\xba\xcd</title><sample_output>1</sample_output></item></fps>"
	equal(t, "declared encoding", read(t, "== set/problem.xml\n"+gbk).Title, "求和")
	refused(t, upload(t, []byte(fpsFile[:len(fpsFile)-30])), "invalid_xml", "number 3")
	refused(t, upload(t, []byte(strings.Replace(fpsFile, "<test_input>4</test_input>", "", 1))), "missing_file", "A & B")
}

func TestFormulasInHTMLSurvive(t *testing.T) {
	pasted := `<span class="katex"><span><mi>n</mi><annotation>n\le 5</annotation></span><span>n≤5</span></span>`
	p := read(t,
		"== a.xml\n<fps><item><sample_output>1</sample_output><description><![CDATA[$1<i<N$<br />"+pasted+".]]></description></item></fps>")
	equal(t, "statement", p.Statements[0].Markdown, "<div>$1&lt;i&lt;N$<br/>$n\\le 5$.</div>\n\n")
}

func FuzzFPS(f *testing.F) { fuzzPackages(f, "== a.xml\n"+fpsFile) }

var plainTests = under("wrap/stars", pairs(".out", "t10", "t2", "sample1")+"== T1.IN\n== t1.ANS\n== std.cpp\n== problem.md\nCount.\n")

func TestPlain(t *testing.T) {
	p := read(t, plainTests+"== __MACOSX/wrap/._t2.in\n")
	equal(t, "about", []any{p.Slug, p.Statements[0].Markdown, p.Revision.Subtasks}, "[stars Count.\n [{all 100 sum 0 []}]]")
	equal(t, "tests", p.tests(), "sample1* T1@all=33.3333 t2@all=33.3333 t10@all=33.3334")
	p.warns("std.cpp")
	equal(t, "folders by role", read(t, "== input/input1.txt\n== output/output1.txt\n").tests(), "1@all=100")
	refused(t, asZip(t, plainTests+"== wrap/stars/t3.in\n"), "missing_file", "wrap/stars/t3.in")
	refused(t, asZip(t, plainTests+"== wrap/stars/t3.out\n"), "missing_file", "wrap/stars/t3.out")
}

func FuzzPlain(f *testing.F) { fuzzPackages(f, plainTests) }
