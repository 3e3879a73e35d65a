package account

import (
	"context"
	"strings"
	"time"

	"podium/internal/store/db"
	"podium/internal/store/personal"
)

// Personal says what the accounts hold of people. An erased user keeps their row, to which others refer, under a placeholder.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "users", User: "id", Unmerged: true, Export: "name, display_name, email, vouched_email, role, is_suspended, origin, created_at"},
			{Table: "users", User: "created_by"},
			{Table: "identities", User: "user_id", Unique: "user_id, provider", Export: "provider, subject", Erase: personal.Delete},
			{Table: "user_addresses", User: "user_id", Unique: "user_id, address", Export: "seen_at, address", Erase: personal.Delete},
			{Table: "former_names", User: "user_id", Unique: "name_key, user_id", Export: "name_key", Erase: personal.Delete},
			{Table: "credentials", User: "user_id", Export: "created_at, kind, label, address, expires_at", Erase: personal.Delete},
			{Table: "credentials", User: "issuer_id"},
			{Table: "second_factors", User: "user_id", Unique: "user_id", Erase: personal.Delete},
		},
		Find:  s.findPerson,
		Erase: s.erase,
		ExpireAddresses: func(ctx context.Context, before time.Time) error {
			return s.db.ExecEach(ctx, []string{
				"DELETE FROM user_addresses WHERE seen_at < ?", "UPDATE credentials SET address = '' WHERE created_at < ? AND address <> ''",
			}, db.At(before))
		},
		Merge: s.merge,
	}
}

// erased is the origin of what is left of an erased account.
const erased Origin = "erased"

// IsErased reports whether only a placeholder is left of the user.
func (u *User) IsErased() bool { return u.Origin == erased }

func (s *Service) findPerson(ctx context.Context, person *personal.Person) error {
	user, err := s.ByID(ctx, person.UserID)
	if err != nil {
		return err
	}
	person.UserName, person.Avatar, person.Staff = user.Name, user.Avatar, user.IsStaff()
	err = s.db.Select(ctx, &person.Names,
		"SELECT name_key FROM former_names WHERE user_id = ? UNION ALL SELECT vouched_email FROM users WHERE id = ?", user.ID, user.ID)
	person.Names = append(person.Names, user.Name, user.DisplayName, user.Email)
	return err
}

func (s *Service) erase(ctx context.Context, person *personal.Person) error {
	if person.UserName == person.Placeholder() {
		return nil
	}
	// A suspension ends every session, token and link, and is refused for the last administrator.
	_, err := s.Update(ctx, person.UserID, func(user *User) error {
		user.DisplayName, user.Email, user.Avatar, user.Role, user.Suspended = "", "", "", Member, true
		return nil
	})
	if err != nil {
		return err
	}
	// A link for signing up belongs to no account, and has the address that it was mailed to.
	for _, known := range person.Names {
		if _, err := s.revoke(ctx, "user_id IS NULL AND kind = ? AND label = ?", string(signUpLink), strings.ToLower(known)); err != nil {
			return err
		}
	}
	person.Pictures = append(person.Pictures, person.Avatar)
	return s.db.Exec(ctx, "UPDATE users SET name = ?, name_key = ?, password_hash = '', vouched_email = '', origin = ? WHERE id = ?",
		person.Placeholder(), person.Placeholder(), string(erased), person.UserID)
}
