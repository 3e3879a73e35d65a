package printing

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

const (
	// MaxPages bounds one printout.
	MaxPages = 20
	// Pages are counted as those of a line printer.
	columns, linesPerPage = 80, 60
	bannerLines           = 4
)

// layOut returns a text with plain line ends, and its pages. It refuses control characters, which
// are commands to a printer.
func layOut(text string) (plain string, pages int, err error) {
	plain = strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(text), " \t\n") + "\n"
	lines, number := bannerLines, 0
	for line := range strings.Lines(plain) {
		number++
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' }) {
			return "", 0, fault.Invalid("not_plain_text", "Line %d has a control character. Only plain text is printed.", number)
		}
		width := utf8.RuneCountInString(line) - 1 + 7*strings.Count(line, "\t")
		lines += max(1, (width+columns-1)/columns)
	}
	pages = (lines + linesPerPage - 1) / linesPerPage
	if pages > MaxPages {
		return "", 0, fault.TooLarge("too_many_pages", "This takes %d pages, and one printout can have at most %d.", pages, MaxPages)
	}
	return plain, pages, name.Required(locale.Say("The text"), plain)
}

// sheet returns the text under a banner for the runner, and fills in the printout's entrant. Since
// Podium's own words come first, a spooler cannot take the text for PostScript or PDF.
func (s *Service) sheet(ctx context.Context, p *Printout) (text string, err error) {
	if err := s.db.Get(ctx, &text, "SELECT text FROM printouts WHERE id = ?", p.ID); err != nil {
		return "", err
	}
	if p.Entrant, err = s.contests.Entrant(ctx, p.ContestID, p.EntrantID); err != nil {
		return "", err
	}
	return fmt.Sprintf("Printout %d: %s\nTeam: %s\nSeat: %s\n%s\n%s", p.ID, p.Name, p.Entrant.Name, p.Entrant.Location,
		strings.Repeat("-", columns), text), nil
}
