package spec

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"podium/internal/text/fault"
)

func blobOf(digit string) Blob { return Blob{Hash: strings.Repeat(digit, 64), Size: 1} }

func sound() Revision {
	return Revision{
		Kind:   Batch,
		Limits: Limits{MemoryKB: 1, OutputKB: 1, SourceKB: 1},
		Tests: []Test{
			{Name: "a", Input: blobOf("1"), Answer: blobOf("2"), Subtask: "x"},
			{Name: "b", Input: blobOf("1"), Answer: blobOf("3"), Subtask: "y"},
		},
		Subtasks: []Subtask{{Name: "x", Points: 30 * Point, Aggregate: Min}, {Name: "y", Points: 5, Aggregate: Sum, Requires: []string{"x"}}},
		Checker:  Checker{Convention: Testlib, Program: &Program{Files: []File{{"c.cpp", blobOf("4")}}}},
	}
}

func TestValidate(t *testing.T) {
	for i, c := range []struct {
		code   string
		change func(*Revision)
	}{
		{"", func(*Revision) {}},
		{"invalid_revision", func(r *Revision) { r.Kind = "" }},
		{"invalid_limit", func(r *Revision) { r.Limits.TimeMS = MaxTimeMS + 1 }},
		{"invalid_limit", func(r *Revision) { r.Limits.MemoryKB = 0 }},
		{"no_tests", func(r *Revision) { r.Tests = nil }},
		{"invalid_test", func(r *Revision) { r.Tests[1].Name = "a" }},
		{"invalid_test", func(r *Revision) { r.Tests[1].Answer = Blob{} }},
		{"invalid_test", func(r *Revision) { r.Subtasks = r.Subtasks[:1] }},
		{"invalid_score", func(r *Revision) { r.Tests[0].Points = -1 }},
		{"invalid_subtask", func(r *Revision) { slices.Reverse(r.Subtasks) }},
		{"invalid_subtask", func(r *Revision) { r.Tests = r.Tests[:1] }},
		{"invalid_subtask", func(r *Revision) { r.Subtasks[0].Aggregate = "avg" }},
		{"invalid_checker", func(r *Revision) { r.Checker.Program = nil }},
		{"invalid_checker", func(r *Revision) { r.Tests[0].Tokens = &TokenOptions{AbsoluteTolerance: new(math.NaN())} }},
		{"invalid_interactor", func(r *Revision) { r.Kind = Interactive }},
		{"invalid_file_name", func(r *Revision) { r.Checker.Program.Files[0].Name = "../c.cpp" }},
		{"invalid_file_name", func(r *Revision) { r.OutputFile = "a/b" }},
		{"no_flags", func(r *Revision) { r.Kind = Flag }},
		{"", func(r *Revision) { *r = Revision{Kind: Flag, Challenge: &Challenge{Flags: []Secret{{Value: "("}}}} }},
		{"invalid_flag", func(r *Revision) {
			*r = Revision{Kind: Flag, Challenge: &Challenge{Flags: []Secret{{Value: "a)|(b", Regexp: true}}}}
		}},
	} {
		revision := sound()
		c.change(&revision)
		if err := revision.Validate(); fault.Code(err) != c.code {
			t.Errorf("case %d: got %v, want %q", i, err, c.code)
		}
	}
}

func TestBlobsNamesEachOnce(t *testing.T) {
	p := Package{
		Revision: sound(), Attachments: []File{{"a", blobOf("1")}, {"b", blobOf("5")}}, Statements: []Statement{{}, {PDF: new(blobOf("6"))}},
		Solutions: []Solution{{Program: Program{Files: []File{{"s", blobOf("7")}}}}},
	}
	p.Revision.Harness = map[string]Harness{"c": {Files: []File{{"g", blobOf("8")}}}}
	p.Revision.Interactor = &Interactor{Program: Program{Files: []File{{"i", blobOf("9")}}}}
	got := ""
	for _, blob := range p.Blobs() {
		got += blob.Hash[:1]
	}
	if got != "498123567" {
		t.Errorf("got %s", got)
	}
}

func TestMaxScore(t *testing.T) {
	if with, without := sound().MaxScore(), (Revision{}).MaxScore(); with.String() != "30.0005" || without != FullScore {
		t.Errorf("got %s and %s", with, without)
	}
}

func TestAPatternMatchesTheWholeFlag(t *testing.T) {
	pattern, err := Secret{Value: "a|b+", Regexp: true, IgnoreCase: true}.Pattern()
	if err != nil || !pattern.MatchString("BB") || pattern.MatchString("ab") || pattern.MatchString("a\n") {
		t.Errorf("got %v, %v", pattern, err)
	}
}

func TestScoresSurviveJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		score := Score(rapid.Int64Range(-int64(MaxScore), int64(MaxScore)).Draw(t, "score"))
		text, _ := json.Marshal(score)
		var again Score
		if err := json.Unmarshal(text, &again); err != nil || again != score {
			t.Fatalf("%s gave %s, %v", text, again, err)
		}
	})
	for _, text := range []string{"", "NaN", "0.00001", "1e10", "1,5"} {
		if _, err := ParseScore(text); fault.Code(err) != "invalid_score" {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestVerdictsKeepTheirStoredNumbers(t *testing.T) {
	for i, code := range strings.Fields("AC WA TLE MLE OLE RE CE SE") {
		var verdict Verdict
		if err := verdict.UnmarshalText([]byte(code)); err != nil || int(verdict) != i+1 || Verdicts()[i].String() != code {
			t.Errorf("%s: got %d, %v", code, verdict, err)
		}
	}
}

func TestTimeRuleRoundsUpToAtLeastOneStep(t *testing.T) {
	for slowest, want := range map[int64]int64{0: 500, 200: 500, 201: 1000} {
		if got := (TimeRule{Multiplier: 2.5, StepMS: 500}).Limit(slowest); got != want {
			t.Errorf("%d ms: got %d, want %d", slowest, got, want)
		}
	}
}
