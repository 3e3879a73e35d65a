package importing

import (
	"cmp"
	"time"

	"podium/internal/core/contest"
	"podium/internal/text/name"
)

// contestSettings never opens anything earlier than CTFd would: neither the tasks by an earlier start, nor what an end gives away.
func (i *ctfdImport) contestSettings(options CTFdOptions, now time.Time) contest.Settings {
	access, settings := i.record.Access, contest.DefaultSettings()
	if options.typed != nil {
		options.StartsAt, options.EndsAt = i.fitTyped(options.typed.StartsAt, options.typed.EndsAt)
	}
	settings.Slug = cmp.Or(options.Slug, name.Slug(i.record.Name), "imported")
	settings.Title = cmp.Or(name.ForeignLine(i.record.Name), "Imported")
	settings.Description, settings.Rules = i.record.Description, i.record.Settings.Rules
	settings.StartsAt = cmp.Or(options.StartsAt, i.start(cmp.Or(options.EndsAt, access.End), now))
	settings.EndsAt = options.EndsAt
	if settings.EndsAt.IsZero() {
		settings.EndsAt = i.end(settings.StartsAt, now)
	}
	settings.FreezesAt = i.freeze(settings, options)
	i.warnOfUncounted(settings)
	if i.record.TeamMode {
		settings.TeamSize = min(cmp.Or(max(0, access.TeamSize), contest.MaxTeamSize), contest.MaxTeamSize)
	}
	switch {
	case !access.AnyoneRegisters:
		settings.Entry = contest.EntryJury
		i.warn("only the jury enters people, as registration in CTFd was closed or limited to some domains")
	case access.RegistrationCode != "", options.typed != nil && !options.Public:
		settings.Entry, settings.EntryCode = contest.EntryCode, name.ForeignLine(access.RegistrationCode)
	default:
		settings.Entry = contest.EntryOpen
	}
	if options.Public {
		settings.Visibility = contest.Public
	}
	if options.Public && !access.VisitorsRead {
		i.warn("the contest is public as asked, so unlike in CTFd visitors can read its open challenges, and after the end every hint")
	}
	return settings
}

// fitTyped returns those of two times that take the place of the export's, and zero for the others. A later start does if
// nobody has played yet, and an end where the export has none after the start.
func (i *ctfdImport) fitTyped(typedStart, typedEnd time.Time) (start, end time.Time) {
	access := i.record.Access
	if !i.record.WasPlayed && typedStart.After(access.Start) {
		start = typedStart
	}
	if (access.End.IsZero() || !access.End.After(start)) && typedEnd.After(access.Start) {
		end = typedEnd
	}
	return start, end
}

// start is CTFd's. One that has passed moves back to the first submission, which CTFd counts whenever it was made.
func (i *ctfdImport) start(end, now time.Time) time.Time {
	start := cmp.Or(i.record.Access.Start, now.Truncate(time.Second))
	if start.After(now) {
		return start
	}
	if sent := i.record.Submissions; len(sent) > 0 && sent[0].At.Before(start) {
		return sent[0].At.Truncate(time.Second)
	}
	if i.record.Access.Start.IsZero() && !end.IsZero() && !end.After(start) {
		return end.AddDate(0, 0, -1)
	}
	return start
}

func (i *ctfdImport) end(start, now time.Time) time.Time {
	if !i.record.Access.End.IsZero() {
		return i.record.Settings.EndsAt
	}
	i.warn("the export has no end, so the contest runs for a year: set its end in the jury's settings")
	if start.After(now) {
		now = start
	}
	return now.Truncate(time.Minute).AddDate(1, 0, 0)
}

func (i *ctfdImport) freeze(settings contest.Settings, options CTFdOptions) *time.Time {
	freeze := i.record.Access.Freeze
	switch {
	case i.record.Access.ScoresHidden:
		freeze = settings.StartsAt
	case freeze.IsZero():
		return nil
	case freeze.After(settings.EndsAt), freeze.Before(options.StartsAt):
		i.warn("the freeze is left out, as it lies outside the times that were given")
		return nil
	case freeze.Before(settings.StartsAt):
		freeze = settings.StartsAt
	}
	i.warn("the board is frozen, as it was in CTFd, until the jury unfreezes it")
	return &freeze
}

func (i *ctfdImport) warnOfUncounted(settings contest.Settings) {
	outside := 0
	for _, sent := range i.record.Submissions {
		if sent.At.Before(settings.StartsAt) || !sent.At.Before(settings.EndsAt) {
			outside++
		}
	}
	if outside > 0 {
		i.warn("%d submissions were made before the start or after the end, and do not count", outside)
	}
}
