package submission

import "podium/internal/text/locale"

// Reword puts the judge's own messages into the reader's language.
func (d *Detail) Reword(language locale.Language) {
	d.CompilerMessage = language.Reword(d.CompilerMessage)
	if d.Jury != nil {
		d.Jury.Failure = language.Reword(d.Jury.Failure)
	}
	for i := range d.Tests {
		d.Tests[i].Reword(language)
	}
}

// Reword puts the judge's own messages into the reader's language.
func (t *TestView) Reword(language locale.Language) {
	t.Message, t.JuryMessage = language.Reword(t.Message), language.Reword(t.JuryMessage)
}
