package score

import (
	"cmp"
	"math"
	"slices"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// The limits of settings and curves.
const (
	MaxYears          = 100
	MaxPauses         = 100
	MaxPenaltyMinutes = 10_000
	MaxBloods         = 3
	minDecay          = 1e-6
	maxDecay          = 1e9
)

// ValidateSettings refuses settings that a board cannot be computed from.
func ValidateSettings(settings event.Settings) error {
	if For(settings.Rules) == nil {
		return fault.Invalid("unknown_rules", "There are no rules named %q. Use one of %v.", settings.Rules, Names())
	}
	switch freeze := settings.FreezesAt; {
	case !settings.EndsAt.After(settings.StartsAt):
		return fault.Invalid("invalid_schedule", "The contest must end after it starts.")
	case settings.EndsAt.After(settings.StartsAt.AddDate(MaxYears, 0, 0)):
		return fault.Invalid("invalid_schedule", "A contest can last at most %d years.", MaxYears)
	case freeze != nil && (freeze.Before(settings.StartsAt) || freeze.After(settings.EndsAt)):
		return fault.Invalid("invalid_schedule", "The freeze must lie between the start and the end. Move it, or clear it.")
	}
	if err := validatePauses(settings.StartsAt, settings.Pauses); err != nil {
		return err
	}
	return cmp.Or(validateOptions(&settings.Options), validateHomework(&settings))
}

func validatePauses(earliest time.Time, pauses []event.Pause) error {
	if len(pauses) > MaxPauses {
		return fault.Invalid("invalid_pause", "A contest can have at most %d pauses.", MaxPauses)
	}
	for i, pause := range pauses {
		switch {
		case pause.From.Before(earliest):
			return fault.Invalid("invalid_pause", "Pause %d begins before the start, or before the previous pause ends.", i+1)
		case pause.Until == nil && i < len(pauses)-1:
			return fault.Invalid("invalid_pause", "Pause %d has no end, but another follows it. End it first.", i+1)
		case pause.Until == nil:
		case pause.Until.Before(pause.From):
			return fault.Invalid("invalid_pause", "Pause %d ends before it begins.", i+1)
		default:
			earliest = *pause.Until
		}
	}
	return nil
}

func validateOptions(options *event.Options) error {
	if minutes := PenaltyMinutes(options); minutes < 0 || minutes > MaxPenaltyMinutes {
		return fault.Invalid("invalid_penalty", "The penalty must be from 0 to %d minutes.", MaxPenaltyMinutes)
	}
	if len(options.BloodBonus) > MaxBloods {
		return fault.Invalid("invalid_bonus", "Only the first %d solvers can get a bonus.", MaxBloods)
	}
	most := spec.MaxScore
	if options.BloodBonusPercent {
		most = 100 * spec.Point
	}
	for _, bonus := range options.BloodBonus {
		if bonus < 0 || bonus > most {
			return fault.Invalid("invalid_bonus", "A blood bonus must be from 0 to %s.", most)
		}
	}
	return nil
}

// ValidatePoints refuses a curve that is unknown, that rises, or that is undefined somewhere.
func ValidatePoints(points event.Points) error {
	switch decay := points.Decay; {
	case !slices.Contains(Curves(), points.Curve):
		return fault.Invalid("unknown_curve", "There is no curve named %q. Use one of %v.", points.Curve, Curves())
	case points.Initial < 0 || points.Initial > spec.MaxScore:
		return fault.Invalid("invalid_points", "A task's initial points must be from 0 to %s.", spec.MaxScore)
	case points.Curve == event.Static:
		return nil
	case points.Minimum < 0 || points.Minimum > points.Initial:
		return fault.Invalid("invalid_points", "A task's minimum must be from 0 to its initial %s points.", points.Initial)
	case math.IsNaN(decay) || decay > maxDecay || decay < minDecay && decay != 0:
		return fault.Invalid("invalid_points", "A curve's decay must be 0, or from 0.000001 to 1000000000.")
	case points.Curve == event.Exponential && decay == 0:
		return fault.Invalid("invalid_points", "The exponential curve needs a decay above 0, such as 5.")
	}
	return nil
}
