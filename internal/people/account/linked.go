package account

import (
	"cmp"
	"context"

	"podium/internal/text/fault"
)

// SubjectRows is the view through which other packages' queries read the id by which a provider knows each user that Link has
// tied to it.
const SubjectRows = "(SELECT user_id, provider, subject FROM identities WHERE subject IS NOT NULL)"

func (i Identity) subjectHash() string { return HashSecret(string(i.Provider) + "\n" + i.Subject) }

// LinkedTo returns the user who is tied to an identity, or nil. Unlike Recognize it never goes by a name or an address.
func (s *Service) LinkedTo(ctx context.Context, identity Identity) (*User, error) {
	user := new(User)
	found, err := s.db.Find(ctx, user, selectUsers+"WHERE id = (SELECT user_id FROM identities WHERE subject_hash = ?)",
		identity.subjectHash())
	if !found {
		return nil, err
	}
	return user, nil
}

// Link ties an identity to an account, in the caller's transaction. The caller has made sure that both are one person's. An
// account that a list made loses its password, sessions and tokens.
func (s *Service) Link(ctx context.Context, user *User, identity Identity) error {
	if err := s.takeFromList(ctx, user, identity); err != nil {
		return err
	}
	added, err := s.db.InsertNewRows(ctx, "identities (subject_hash, provider, user_id, subject)",
		[][]any{{identity.subjectHash(), string(identity.Provider), user.ID, identity.Subject}})
	if added == 0 {
		return cmp.Or(err, fault.Conflict("already_linked", "The account %s already belongs to somebody else in that platform.", user.Name))
	}
	return nil
}

// CreateLinked makes a new member's account for an identity.
func (s *Service) CreateLinked(ctx context.Context, identity Identity) (user *User, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		if user, err = s.createFor(ctx, identity); err != nil {
			return err
		}
		return s.Link(ctx, user, identity)
	})
	return user, err
}
