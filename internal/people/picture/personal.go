package picture

import (
	"context"

	"podium/internal/store/personal"
)

// Personal exports the picture of a person's account. An erasure releases pictures once nothing shows them.
func (s *Store) Personal() personal.Holder {
	return personal.Holder{Export: func(ctx context.Context, person *personal.Person, archive *personal.Archive) error {
		if person.Avatar == "" {
			return nil
		}
		content, err := s.Get(ctx, person.Avatar)
		if err != nil {
			return err
		}
		to, err := archive.Create("avatar.png")
		if err == nil {
			_, err = to.Write(content)
		}
		return err
	}}
}
