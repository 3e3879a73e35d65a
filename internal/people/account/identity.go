package account

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Identity is a person as a provider or a directory has vouched for them.
type Identity struct {
	Provider Origin
	// Subject is the provider's id for the person, which it never gives to another.
	Subject string
	// Name is the user name to give a new account. NameIsTheirs says that the person cannot choose it.
	Name         string
	NameIsTheirs bool
	DisplayName  string
	Email        string
	// EmailVerified says that the provider has seen the person receive mail there.
	EmailVerified bool
	// OpenToAll says that anyone can get an account at the provider, so a new one here counts as a sign-up.
	OpenToAll bool
	// Role is empty where the provider's groups do not decide it.
	Role Role
	// GroupsWithheld says that groups would decide the role, but were not told. With NeedsGroup they would also decide whether
	// the person may sign in, so only someone who has done so before is let in.
	GroupsWithheld, NeedsGroup bool
	// Proof, if set, names an answer of the provider's that nothing else keeps from being used twice.
	Proof string
}

// Directory checks a password elsewhere. It returns nil for a wrong name or password.
type Directory func(ctx context.Context, userName, password string) (*Identity, error)

// Recognize returns the account of an identity. At a first sign-in that is the one which a list made
// for them, or else a new one.
func (s *Service) Recognize(ctx context.Context, identity Identity) (*User, error) {
	if err := s.spendProof(ctx, identity.Proof); err != nil {
		return nil, err
	}
	user, err := s.findOrLink(ctx, identity)
	if s.db.IsDuplicate(err) || fault.Code(err) == "name_taken" {
		// Another sign-in came first, and may have been this person's.
		user, err = s.findOrLink(ctx, identity)
	}
	if err == nil && identity.GroupsWithheld {
		return user, s.RoleKept.Run(ctx, GivenRole{User: user, Provider: identity.Provider, Before: user.Role})
	}
	if err != nil || identity.Role == "" || identity.Role == user.Role {
		return user, err
	}
	var changed *User
	err = s.db.Tx(ctx, func(ctx context.Context) (err error) {
		changed, err = s.Update(ctx, user.ID, func(user *User) error {
			user.Role = identity.Role
			return nil
		})
		if err != nil {
			return err
		}
		return s.RoleGiven.Run(ctx, GivenRole{User: changed, Provider: identity.Provider, Before: user.Role})
	})
	if fault.Code(err) == "last_admin" {
		return user, nil
	}
	return changed, err
}

// spendProof remembers a proof for longer than any provider's answer holds.
func (s *Service) spendProof(ctx context.Context, proof string) error {
	if proof == "" {
		return nil
	}
	added, err := s.db.InsertNewRows(ctx, "credentials (kind, secret_hash, label, created_at, expires_at)",
		[][]any{{string(spentProof), HashSecret("proof " + proof), "", db.Now(), db.At(time.Now().Add(time.Hour))}})
	if added == 0 {
		return cmp.Or(err, fault.Forbidden("sign_in_used", "This sign-in has been used already. Begin again."))
	}
	return nil
}

func (s *Service) findOrLink(ctx context.Context, identity Identity) (user *User, err error) {
	subject := identity.subjectHash()
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		user = new(User)
		found, err := s.db.Find(ctx, user, selectUsers+"WHERE id = (SELECT user_id FROM identities WHERE subject_hash = ?)", subject)
		if found || err != nil {
			return cmp.Or(err, user.refuseIfSuspended())
		}
		if identity.NeedsGroup {
			return fault.Forbidden("groups_withheld",
				"You are in so many groups that your provider names none, and only some groups may sign in here. Ask an administrator.")
		}
		if user, err = s.claimListed(ctx, identity); user == nil && err == nil {
			user, err = s.createFor(ctx, identity)
		}
		if err != nil {
			return err
		}
		return s.db.Exec(ctx, "INSERT INTO identities (subject_hash, provider, user_id) VALUES (?, ?, ?)", subject, string(identity.Provider),
			user.ID)
	})
	return user, err
}

// claimListed returns the account that a list made under the person's name or verified address, or
// nil. The address is the list's own, whatever the account has since been changed to.
//
// A list may pair one person's name with another's address. So the name leads to an account that somebody has taken over
// only if the address agrees.
func (s *Service) claimListed(ctx context.Context, identity Identity) (*User, error) {
	nameKey, email, verified := "", strings.ToLower(identity.Email), ""
	if identity.NameIsTheirs {
		nameKey = name.Key(identity.Name)
	}
	if identity.EmailVerified {
		verified = email
	}
	user := new(User)
	found, err := s.db.Find(ctx, user, selectUsers+`WHERE origin LIKE '%:%' AND (vouched_email = ? AND vouched_email <> ''
			OR name_key = ? AND (vouched_email IN ('', ?) OR id NOT IN (SELECT user_id FROM identities)))
		AND id NOT IN (SELECT user_id FROM identities WHERE provider = ?) ORDER BY CASE WHEN name_key = ? THEN 0 ELSE 1 END, id LIMIT 1`,
		verified, nameKey, email, string(identity.Provider), nameKey)
	if !found {
		return nil, err
	}
	if err := user.refuseIfSuspended(); err != nil {
		return nil, err
	}
	return user, s.takeFromList(ctx, user, identity)
}

// takeFromList comes before an account is tied to an identity. Whoever made the list may know the password or have given
// another person's address, and neither must share the account and its role.
func (s *Service) takeFromList(ctx context.Context, user *User, identity Identity) error {
	if shared, err := s.MayBeShared(ctx, user, nil); !shared {
		return err
	}
	err := s.db.Exec(ctx, "UPDATE users SET vouched_email = '' WHERE id = ? AND vouched_email <> ?", user.ID, strings.ToLower(identity.Email))
	if err != nil {
		return err
	}
	return s.HandOver(ctx, user.ID, "")
}

// admitStranger applies the rules of sign-up to someone whose address, if they have one, is verified.
func (s *Service) admitStranger(ctx context.Context, identity Identity) error {
	policy, err := s.Policy(ctx)
	if err != nil {
		return err
	}
	if err := policy.admit(identity.Email); err != nil || !policy.ConfirmEmail {
		return err
	}
	if identity.Email == "" {
		return fault.Forbidden("email_unconfirmed", "This site confirms email addresses. Ask for a sign-up link first.")
	}
	holder, err := s.holderOf(ctx, strings.ToLower(identity.Email))
	if holder != "" {
		return fault.Conflict("email_taken", "Your address already has an account here. Sign in with its password.")
	}
	return err
}

// createFor makes a member's account under the person's name, or the nearest that is free. What the provider
// says that does not fit an account is left out.
func (s *Service) createFor(ctx context.Context, identity Identity) (*User, error) {
	if identity.OpenToAll {
		if err := s.admitStranger(ctx, identity); err != nil {
			return nil, err
		}
	}
	draft := NewUser{Name: identity.Name, Origin: identity.Provider}
	if name.Line(locale.Phrase{}, &identity.DisplayName) == nil {
		draft.DisplayName = identity.DisplayName
	}
	if checkEmail(identity.Email) == nil {
		draft.Email = identity.Email
	}
	if name.CheckUser(draft.Name) != nil {
		draft.Name = cmp.Or(name.Slug(draft.Name), "user")
	}
	for stem, number := draft.Name, 2; ; number++ {
		if _, err := s.ByName(ctx, draft.Name); fault.Is(err, fault.KindNotFound) {
			return s.Create(ctx, draft)
		} else if err != nil {
			return nil, err
		}
		draft.Name = fmt.Sprintf("%.56s-%d", stem, number)
	}
}
