package problem

import (
	"context"

	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// TestChanges says, a line for each, which tests a revision has gained, lost or got other files for.
func TestChanges(before, after []spec.Test) (lines []locale.Phrase) {
	gone := make(map[string]spec.Test, len(before))
	for _, test := range before {
		gone[test.Name] = test
	}
	for _, test := range after {
		old, known := gone[test.Name]
		delete(gone, test.Name)
		if !known {
			lines = append(lines, locale.Say("%s: a new test", test.Name))
			continue
		}
		if old.Input != test.Input {
			lines = append(lines, locale.Say("%s: another input, of %d bytes instead of %d", test.Name, test.Input.Size, old.Input.Size))
		}
		if old.Answer != test.Answer {
			lines = append(lines, locale.Say("%s: another answer, of %d bytes instead of %d", test.Name, test.Answer.Size, old.Answer.Size))
		}
	}
	for _, test := range before {
		if _, removed := gone[test.Name]; removed {
			lines = append(lines, locale.Say("%s: removed", test.Name))
		}
	}
	return lines
}

// JudgeAlike reports whether two revisions are the same, as one is that has gone back to the other.
func (s *Service) JudgeAlike(ctx context.Context, firstID, secondID int64) (bool, error) {
	if firstID == secondID {
		return true, nil
	}
	first, err := s.Revision(ctx, firstID)
	if err != nil {
		return false, err
	}
	second, err := s.Revision(ctx, secondID)
	return err == nil && len(differences(first, second)) == 0, err
}
