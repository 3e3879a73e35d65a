package score

import (
	"podium/internal/model/event"
	"podium/internal/text/locale"
)

// Explain states the rules of valid settings in plain words.
func Explain(settings event.Settings) []locale.Phrase {
	options := settings.Options
	// Without a late period no work is ever late, whatever penalties have been typed.
	if options.DueAt != nil && !options.DueAt.Before(settings.EndsAt) {
		options.DueAt = nil
	}
	sentences := append(For(settings.Rules).Explain(&options),
		locale.Say("A submission counts by the time at which it was received, however late it is judged."))
	if settings.FreezesAt != nil {
		clock := NewClock(&settings, nil)
		frozen := clock.Elapsed(settings.EndsAt) - clock.Elapsed(*settings.FreezesAt)
		sentences = append(sentences,
			locale.Say("The board freezes %d minutes before the end. Later results stay off it until the jury unfreezes it.",
				int(frozen.Minutes())))
	}
	return sentences
}
