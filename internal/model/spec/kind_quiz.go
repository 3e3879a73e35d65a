package spec

import (
	"cmp"

	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// QuizKind is a list of questions that a key marks. Its revision has a Quiz.
const QuizKind Kind = "quiz"

func init() {
	RegisterKind(KindTraits{
		Kind: QuizKind, Order: 45, Sends: SendsSheet, DecidedBy: ByRequest,
		Validate: func(r Revision) error { return cmp.Or(r.Limits.validate(), r.Quiz.validate()) },
		Unfinished: func(r Revision) error {
			if r.Quiz == nil || len(r.Quiz.Questions) == 0 {
				return fault.Invalid("no_questions", "The quiz has no questions. Add at least one.")
			}
			return nil
		},
		StartsBlank: true, SourceKB: 256,

		Name: locale.Say("Quiz"), NamedInStatement: true,
		Offer:      locale.Say("Quiz: choices and short answers, marked by a key"),
		SubmitForm: "quiz", EditorTabs: []string{"questions", "text", "revisions"}, OpensAt: "questions",
	})
}
