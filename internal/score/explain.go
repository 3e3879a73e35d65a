package score

import (
	"fmt"

	"podium/internal/event"
)

// Sentence is a statement for contestants. Its English format is the key of its translation.
type Sentence struct {
	Format string
	Args   []any
}

func (s Sentence) String() string { return fmt.Sprintf(s.Format, s.Args...) }

func say(format string, args ...any) Sentence { return Sentence{Format: format, Args: args} }

// Explain states the rules of valid settings in plain words.
func Explain(settings event.Settings) []Sentence {
	sentences := append(For(settings.Rules).explain(&settings.Options),
		say("A submission counts by the time at which it was received, however late it is judged."))
	if settings.FreezesAt != nil {
		clock := NewClock(&settings, nil)
		frozen := clock.Elapsed(settings.EndsAt) - clock.Elapsed(*settings.FreezesAt)
		sentences = append(sentences,
			say("The board freezes %d minutes before the end. Later results stay off it until the jury unfreezes it.",
				int(frozen.Minutes())))
	}
	return sentences
}
