package extension

import (
	"context"
	"strings"

	"podium/internal/core/submission"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// vowels is answered with a text, which gets a fifth of the score for each vowel that it has.
const vowels spec.Kind = "vowels"

func init() {
	spec.RegisterKind(spec.KindTraits{
		Kind: vowels, Order: 35, Sends: spec.SendsAnswer, DecidedBy: spec.ByRequest,
		StartsBlank: true, SourceKB: 1,

		Name: locale.Say("Vowel hunt"), NamedInStatement: true,
		Offer:      locale.Say("Vowel hunt: a word with all five"),
		SubmitForm: "answer", SettingsForm: "size", EditorTabs: []string{"text", "revisions"},
	})
}

func decideVowels(_ context.Context, attempt submission.Attempt) (submission.Decision, error) {
	word, err := attempt.Files[0].Head(100)
	if err != nil {
		return submission.Decision{}, err
	}
	decision := submission.Decision{Verdict: spec.Accepted}
	for _, vowel := range "aeiou" {
		if strings.ContainsRune(string(word), vowel) {
			decision.Score += spec.FullScore / 5
		} else {
			decision.Verdict = spec.WrongAnswer
		}
	}
	return decision, nil
}
