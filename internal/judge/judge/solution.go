package judge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// SolutionJob returns the job that shows whether one of the jury's solutions does as expected. It
// runs at the problem's own time limit, with no language's factor. Its Language is empty if the
// solution names none; a judge then tells it from the files, as Detect does.
func SolutionJob(revision spec.Revision, solution spec.Solution, blobs Source) (job.Job, error) {
	files, err := readFiles(blobs, solution.Program.Files)
	if err != nil {
		return job.Job{}, err
	}
	EntryFirst(files, solution.Entry)
	work := job.Job{
		Revision: revision, Language: solution.Program.Language, Files: files, TimeFactor: 1,
		// A too-slow solution may well give a wrong answer before it meets a large test.
		Seek: solution.Required,
	}
	work.StopAtFailure = solution.MustPass() || len(revision.Subtasks) == 0 && len(solution.Required) > 0
	return work, nil
}

// EntryFirst moves the file where a folder's program starts to the front. The entry, which may be empty,
// names that file or its class.
func EntryFirst(files []job.File, entry string) {
	class := entry[strings.LastIndexByte(entry, '.')+1:]
	declaration := regexp.MustCompile(`\b(class|object)\s+` + regexp.QuoteMeta(strings.ToValidUTF8(class, "")) + `\b`)
	for _, isEntry := range []func(job.File) bool{
		func(file job.File) bool { return file.Name == entry },
		func(file job.File) bool {
			return class != "" && (stem(file.Name) == class || strings.EqualFold(stem(file.Name)+"Kt", class))
		},
		func(file job.File) bool { return class != "" && declaration.Match(file.Content) },
		func(file job.File) bool { return file.Name == spec.MainModule },
		func(file job.File) bool { return strings.EqualFold(stem(file.Name), "main") },
	} {
		if at := slices.IndexFunc(files, isEntry); at >= 0 {
			files[0], files[at] = files[at], files[0]
			return
		}
	}
}

// SolutionLanguages returns the installed languages that a SolutionJob may be meant for, the
// likeliest first. An extension does not say which implementation the jury used. Time limits are
// derived only for Kattis packages, and Kattis runs Python with PyPy, so for those a dialect comes
// first: under CPython the limit could come out five times what the jury's was.
func SolutionLanguages(catalog []Declared, installed []job.Language, work job.Job, derivedLimit bool) []string {
	ids := []string{cmp.Or(work.Language, Detect(catalog, work.Files))}
	for _, language := range catalog {
		if work.Language == "" && language.DialectOf != "" && language.DialectOf == ids[0] && !language.OtherStandard {
			ids = append(ids, language.ID)
		}
	}
	if derivedLimit {
		ids = append(ids[1:], ids[0])
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		return !slices.ContainsFunc(installed, func(language job.Language) bool { return language.ID == id })
	})
}

// Agrees reports whether a result is what the jury expects of a solution to the revision.
func Agrees(revision spec.Revision, solution spec.Solution, result job.Result) bool {
	return Disagreement(revision, solution, result) == ""
}

// Disagreement says, for the jury, how a result differs from what it expects. It is "" if they agree.
func Disagreement(revision spec.Revision, solution spec.Solution, result job.Result) string {
	required := len(solution.Required) == 0 || slices.Contains(solution.Required, result.Verdict)
	for _, test := range result.Tests {
		if !slices.Contains(solution.Permitted, test.Verdict) {
			return withDetail(locale.Say("Test %s got %s.", test.Name, test.Verdict), test.JuryMessage, test.Errors)
		}
		required = required || slices.Contains(solution.Required, test.Verdict)
	}
	full := revision.MaxScore()
	switch {
	case !slices.Contains(solution.Permitted, result.Verdict):
		return withDetail(locale.Say("It got %s.", result.Verdict), result.CompilerMessage)
	case !required:
		var names []string
		for _, verdict := range solution.Required {
			names = append(names, verdict.String())
		}
		return locale.Say("No test got any of %s.", strings.Join(names, ", ")).String()
	// A checker that scores may accept every test, and still give nothing.
	case solution.Partial && (result.Score >= full || result.Score <= 0 && result.Verdict != spec.Accepted):
		return locale.Say("It scored %s of %s, which is not a part.", result.Score, full).String()
	}
	return ""
}

// withDetail gives each sentence a line of its own, by which it is translated.
func withDetail(sentence locale.Phrase, details ...string) string {
	return strings.TrimSpace(sentence.String() + "\n" + strings.Join(details, "\n"))
}

// ShownVerdict returns the verdict to put beside a solution's expectation: the one that the jury
// requires, if a test got it, and otherwise the result's own.
func ShownVerdict(solution spec.Solution, result job.Result) spec.Verdict {
	for _, test := range result.Tests {
		if test.Verdict != spec.Accepted && slices.Contains(solution.Required, test.Verdict) {
			return test.Verdict
		}
	}
	return result.Verdict
}
