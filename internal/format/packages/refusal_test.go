package packages_test

import (
	"strings"
	"testing"
)

const summingGrader = `import sys

points = 0  # so far
worst = "AC"
for row in sys.stdin:
    result, gained = row.split()
    points += float(gained)
    if result != "AC":
        worst = result
points = min(points, 100)
if points > 0:
    worst = "AC"
print("%s %f" % (worst, points))
`

func TestAGraderOfThePackagesOwnIsRunUnlessItOnlySums(t *testing.T) {
	t.Parallel()
	own := scoredPackage +
		"== data/testdata.yaml\n{grading: custom, on_reject: continue, grader_flags: max, accept_score: 0, range: 0 100}\n" +
		"== data/secret/testdata.yaml\n{grading: default, grader_flags: first_error}\n== graders/g.py\n"
	p := read(t, own+summingGrader)
	equal(t, "subtasks", p.Revision.Subtasks, "[{g1 40 min 0 []} {g2 60 sum 0 []}]")
	for was, is := range map[string]string{
		"min(points, 100)": "min(points, 90)", "worst = result": "points = 0", "points = 0": "points = 5",
		"float(gained)": "float(gained) / 2", "    worst = result": "    break", "(worst, points)": "(worst, points * 2)",
	} {
		equal(t, is, read(t, own+strings.Replace(summingGrader, was, is, 1)).Revision.Grader != nil, true)
	}
}

func TestWhatFollowsARejectionRequiresWhatCameBefore(t *testing.T) {
	t.Parallel()
	const root, secret, g2 = "== data/testdata.yaml\n", "== data/secret/testdata.yaml\n", "== data/secret/g2/testdata.yaml\n"
	const goesOn = "}\n" + secret + "on_reject: continue"
	for _, c := range []struct{ settings, want string }{
		{g2 + "{on_reject: break, accept_score: 30}", "[{g1 40 min 0 []} {g2/1 30 sum 0 []} {g2/2 30 sum 0 [g2/1]}]"},
		{secret + "on_reject: break\n" + g2 + "{grader_flags: min, accept_score: 60}", "[{g1 40 min 0 []} {g2 60 min 0 [g1]}]"},
		{root + "{accept_score: 0" + goesOn, "[{sample 0 sum 0 []} {g1 40 min 0 [sample]} {g2 60 sum 0 [sample]}]"},
		{root + "{accept_score: 0, grader_flags: always_accept" + goesOn, "[{g1 40 min 0 []} {g2 60 sum 0 []}]"},
	} {
		equal(t, c.settings, read(t, scoredPackage+c.settings+"\n").Revision.Subtasks, c.want)
	}
	const scoring = "== problem.yaml\n{type: scoring, validation: custom score}\n== output_validators/v.py\n"
	for _, settings := range []string{
		g2 + "{on_reject: break, grader_flags: max}",
		scoring + g2 + "{on_reject: break, range: 0 60}",
		secret + "on_reject: break\n== data/secret/g1/testdata.yaml\n{on_reject: continue, grader_flags: accept_if_any_accepted}",
	} {
		refused(t, asZip(t, scoredPackage+settings+"\n"), "unsupported_problem", "on_reject: break")
	}
}

func TestUnboundedScoresAreRefusedOnlyIfAValidatorGivesThem(t *testing.T) {
	t.Parallel()
	modern := minimal + "== problem.yaml\n{problem_format_version: 2025-09, type: scoring}\n" +
		"== data/secret/test_group.yaml\nmax_score: unbounded\n"
	read(t, modern).warns("takes 100")
	refused(t, asZip(t, modern+"== output_validator/v.py\nopen('score.txt')\n"), "unsupported_problem", "Set max_score")
	legacy := minimal + "== problem.yaml\n{type: scoring, validation: custom score}\n== output_validators/v.py\n"
	refused(t, asZip(t, legacy), "unsupported_problem", "Set range")
	read(t, legacy+"== data/testdata.yaml\naccept_score: 7\n").warns("up to 7 points")
}

func TestWhatHasNoSayInAVerdictRefusesNothing(t *testing.T) {
	t.Parallel()
	const extra = "== testdata/config.yaml\nuser_extra_files: [execute.sh]\n== testdata/execute.sh\n#!/bin/bash\n"
	const modern = "== problem.yaml\nproblem_format_version: 2025-09\n== static_validator/v.py\n"
	for _, text := range []string{
		minimal + "== problem.yaml\ngrading: {objective: min}\n",
		minimal + "== output_validators/a/a.py\n== output_validators/b/b.py\n",
		minimal + modern,
		hydroPackage + extra + "./foo\n",
		pairs(".out", "manager1") + "== manager.cpp\n",
		pairs(".out", "1") + "== input_checker.py\n== solutions/task_manager.cpp\n",
		pairs(".out", "1") + "== problem.json\n{\"title\": \"Sum\"}\n",
	} {
		read(t, text)
	}
	for naming, text := range map[string]string{
		"static_validator": minimal + modern + "== data/secret/test_group.yaml\nstatic_validation_score: pass-fail\n",
		"execute.sh":       hydroPackage + extra + "./foo | ./second\n",
		"Luogu":            pairs(".out", "1") + "== config.yml\n1.in: {timeLimit: 3000}\n",
	} {
		refused(t, asZip(t, text), "unsupported_problem", naming)
	}
	beside := append(parse("== old.rar\nRar!\x1a\x07\n"), file{name: "a.zip", content: string(zipBytes(t, parse(minimal)))})
	readAll(t, upload(t, zipBytes(t, beside)))[0].warns("RAR")
	refused(t, asZip(t, "== old.rar\nRar!\x1a\x07\n"), "not_a_zip", "RAR")
}
