package kattis

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/model/spec"
)

const expectationsFile = "submissions/submissions.yaml"

var expectedResults = regexp.MustCompile(`(?i)@EXPECTED_RESULTS@:[ \t]*([A-Z_, \t-]+)`)

// verdictWords holds the words of submissions.yaml and of DOMjudge's @EXPECTED_RESULTS@.
var verdictWords = map[string][]spec.Verdict{
	"AC": {spec.Accepted}, "CORRECT": {spec.Accepted}, "ACCEPTED": {spec.Accepted},
	"WA": draft.Wrong, "WRONG-ANSWER": draft.Wrong, "NO-OUTPUT": {spec.WrongAnswer}, "OUTPUT-LIMIT": {spec.OutputLimit},
	"TLE": draft.Slow, "TIMELIMIT": draft.Slow, "TIME-LIMIT-EXCEEDED": draft.Slow,
	"RTE": draft.Crashed, "RUN-ERROR": draft.Crashed, "RUN-TIME-ERROR": draft.Crashed,
	"COMPILER-ERROR": {spec.CompileError},
}

// expectation is one entry of submissions.yaml.
type expectation struct {
	Language, Entrypoint string
	Permitted            draft.Strings
	Required             draft.Strings
	Score                any
}

func (r *reader) readSolutions() {
	var expectations map[string]expectation
	r.YAML(expectationsFile, &expectations)
	for _, folder := range r.Tree.List("submissions") {
		for _, name := range r.Tree.List(path.Join("submissions", folder)) {
			full := path.Join("submissions", folder, name)
			if name[0] == '-' {
				continue
			}
			solution := spec.Solution{Path: full, Program: r.program(full), Expected: folder}
			r.expectByFolder(&solution)
			if solution.Permitted == nil && r.Tree.IsFile(full) {
				r.expectByComment(&solution)
			}
			r.expectByPattern(&solution, expectations)
			switch {
			case solution.Permitted == nil:
				solution.Skipped = "the folder " + folder + " states no expected verdict"
				r.Warn("submissions/%s is not a standard folder, so its solutions are not checked.", folder)
			case len(solution.Program.Files) == 0 || r.Tree.IsFile(full) && path.Ext(name) == "":
				solution.Skipped = "not a source file"
			}
			r.Solutions = append(r.Solutions, solution)
		}
	}
}

func (r *reader) expectByFolder(s *spec.Solution) {
	// Before 2025-09 a folder named only the worst verdict, and in a scored problem the first.
	lenient := r.config.Version != "2025-09"
	switch strings.ReplaceAll(strings.ToLower(s.Expected), "-", "_") {
	case "accepted":
		s.Permitted = draft.PassOr()
	case "wrong_answer":
		s.Required, s.Permitted = draft.Wrong, draft.PassOr(draft.Wrong)
	case "time_limit_exceeded", "time_limit":
		s.Required, s.Permitted = draft.Slow, draft.PassOr(draft.Slow)
		if lenient {
			s.Permitted = draft.PassOr(draft.Slow, draft.Wrong)
		}
	case "run_time_error", "runtime_error":
		s.Required, s.Permitted = draft.Crashed, draft.PassOr(draft.Crashed)
		if lenient {
			s.Permitted = draft.PassOr(draft.Failure)
		}
	case "rejected":
		s.Required, s.Permitted = draft.Failure, draft.PassOr(draft.Failure)
	case "brute_force":
		s.Required, s.Permitted = slices.Concat(draft.Slow, draft.Crashed), draft.PassOr(draft.Slow, draft.Crashed)
	case "partially_accepted":
		s.Partial, s.Permitted = true, draft.PassOr(draft.Failure)
	}
	if lenient && r.has("scoring") && s.Required != nil {
		s.Permitted = draft.PassOr(draft.Failure)
	}
}

func (r *reader) expectByComment(s *spec.Solution) {
	match := expectedResults.FindSubmatch(r.SourceHead(s.Path))
	if match == nil {
		return
	}
	s.Expected = strings.Trim(string(match[1]), " \t-")
	allowed := r.verdicts(s.Path, strings.Split(s.Expected, ","))
	if !slices.Contains(allowed, spec.Accepted) {
		s.Required, allowed = allowed, draft.PassOr(allowed)
	}
	s.Permitted = allowed
}

// expectByPattern applies submissions.yaml. An entry named like the folder replaces its defaults;
// any other adds to them.
func (r *reader) expectByPattern(s *spec.Solution, expectations map[string]expectation) {
	name := strings.TrimPrefix(s.Path, "submissions/")
	for _, pattern := range slices.Sorted(maps.Keys(expectations)) {
		if !matches(pattern, name) {
			continue
		}
		entry := expectations[pattern]
		if entry.Language != "" {
			s.Program.Language = entry.Language
		}
		s.Entry = cmp.Or(entry.Entrypoint, s.Entry)
		if entry.Score != nil {
			r.Warn("%s expects certain scores, which are not checked.", expectationsFile)
		}
		if entry.Required != nil {
			s.Required = r.verdicts(expectationsFile, entry.Required)
		}
		if entry.Permitted != nil {
			permitted := r.verdicts(expectationsFile, entry.Permitted)
			if s.Permitted != nil && pattern != path.Dir(name) {
				permitted = slices.DeleteFunc(permitted, func(v spec.Verdict) bool { return !slices.Contains(s.Permitted, v) })
			}
			s.Permitted = permitted
		} else if s.Permitted == nil && entry.Required != nil {
			s.Permitted = draft.PassOr(draft.Failure)
		}
	}
}

// matches reports whether a glob with * and {a,b} names a solution or its folder.
func matches(glob, name string) bool {
	depth := 0
	var pattern strings.Builder
	for _, char := range glob {
		switch {
		case char == '*':
			pattern.WriteString("[^/]*")
		case char == '{':
			depth++
			pattern.WriteString("(?:")
		case char == '}' && depth > 0:
			depth--
			pattern.WriteString(")")
		case char == ',' && depth > 0:
			pattern.WriteString("|")
		default:
			pattern.WriteString(regexp.QuoteMeta(string(char)))
		}
	}
	matched, err := regexp.MatchString("^"+pattern.String()+"(/|$)", name)
	return err == nil && matched
}

func (r *reader) verdicts(file string, words []string) []spec.Verdict {
	var verdicts []spec.Verdict
	for _, word := range words {
		meant, known := verdictWords[strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(word), "_", "-"))]
		if !known {
			r.Warn("%s expects %q, which is not a verdict.", file, word)
		}
		verdicts = append(verdicts, meant...)
	}
	return verdicts
}
