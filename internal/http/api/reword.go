package api

import (
	"podium/internal/authoring/reference"
	"podium/internal/text/locale"
)

// reworded is a reply that holds stored English, such as warnings or the judge's messages. It is put into
// the caller's language as it is sent.
type reworded interface{ Reword(locale.Language) }

func (p *problemSummary) Reword(language locale.Language) {
	p.Warnings = language.RewordAll(p.Warnings)
}

func (l *problemList) Reword(language locale.Language) {
	for i := range l.Problems {
		l.Problems[i].Reword(language)
	}
}

func (s *syncedChallenges) Reword(language locale.Language) {
	for i := range s.Challenges {
		s.Challenges[i].Warnings = language.RewordAll(s.Challenges[i].Warnings)
	}
}

func (l *solutionList) Reword(language locale.Language) { rewordRuns(l.Solutions, language) }

func (l *taskSolutionList) Reword(language locale.Language) {
	for _, task := range l.Tasks {
		rewordRuns(task.Solutions, language)
	}
}

func rewordRuns(table []reference.SolutionRuns, language locale.Language) {
	for _, solution := range table {
		for i := range solution.Runs {
			solution.Runs[i].Disagreement = language.Reword(solution.Runs[i].Disagreement)
		}
	}
}
