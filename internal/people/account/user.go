// Package account owns users, their passwords, and the sessions, tokens and links that prove who
// they are. It knows nothing of contests or of HTTP.
package account

import (
	"cmp"
	"context"
	netmail "net/mail"
	"strconv"
	"strings"

	"podium/internal/people/mail"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/store/setting"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Role says what a user may do on the whole site.
type Role string

// The roles. Staff create problems and contests, and manage their own.
const (
	Member Role = "member"
	Staff  Role = "staff"
	Admin  Role = "admin"
)

// User is an account. A nil *User is a visitor who has not signed in.
type User struct {
	ID           int64  `db:"id"`
	Name         string `db:"name"`
	DisplayName  string `db:"display_name"`
	Email        string `db:"email"`
	PasswordHash string `db:"password_hash"`
	Role         Role   `db:"role"`
	// Avatar is the hash of a picture, or empty.
	Avatar    string `db:"avatar"`
	Suspended bool   `db:"is_suspended"`
	Origin    Origin `db:"origin"`
	// CreatedBy is the id of the user on whose word the account was made, or 0.
	CreatedBy int64   `db:"created_by"`
	CreatedAt db.Time `db:"created_at"`

	HasSecondFactor bool `db:"has_second_factor"`
}

const selectUsers = "SELECT id, name, display_name, email, password_hash, role, avatar, is_suspended, origin, created_by, created_at, " +
	"EXISTS (SELECT 1 FROM second_factors f WHERE f.user_id = users.id) AS has_second_factor FROM users "

// IsAdmin reports whether the user may do everything.
func (u *User) IsAdmin() bool { return u != nil && u.Role == Admin }

// IsStaff reports whether the user may create problems and contests.
func (u *User) IsStaff() bool { return u != nil && (u.Role == Staff || u.Role == Admin) }

// Is reports whether the user is signed in and has that id.
func (u *User) Is(id int64) bool { return u != nil && u.ID == id }

// Ref returns the user's id for a column, which is NULL for a visitor.
func (u *User) Ref() db.Ref {
	if u == nil {
		return 0
	}
	return db.Ref(u.ID)
}

// Shown returns the name that others see.
func (u *User) Shown() string { return cmp.Or(u.DisplayName, u.Name) }

func (u *User) refuseIfSuspended() error {
	if u != nil && u.Suspended {
		return fault.Forbidden("suspended", "The account %s is suspended. Ask an administrator.", u.Name)
	}
	return nil
}

// Service holds the accounts of a site.
type Service struct {
	db           *db.DB
	users        *cache.Cache[*User]
	credentials  *cache.Cache[Credential]
	throttle     throttle
	policy       *setting.Store[Policy]
	factorPolicy *setting.Store[FactorPolicy]
	sealKey      *setting.Store[string]
	// mailer and directory are nil where the site has none.
	mailer    *mail.Mailer
	directory Directory

	// RoleGiven runs in each transaction in which a provider's groups give a user a role.
	RoleGiven db.Hook[GivenRole]
	// RoleKept runs at each sign-in at which a provider has withheld the groups that would decide the role.
	RoleKept db.Hook[GivenRole]
	// CustodyClaimed runs whenever power over an account is used, and may refuse it.
	CustodyClaimed db.Hook[Custody]
	// FactorRemoved runs in the transaction that takes a user's second factor away.
	FactorRemoved db.Hook[Act]
}

// Act is something done to a user. By is nil if the operator has done it.
type Act struct{ By, User *User }

// GivenRole is a user who has got their role from a provider.
type GivenRole struct {
	User     *User
	Provider Origin
	Before   Role
}

// HasMail reports whether the site can send mail.
func (s *Service) HasMail() bool { return s.mailer != nil }

// HasDirectory reports whether a directory checks passwords too.
func (s *Service) HasDirectory() bool { return s.directory != nil }

// New returns the accounts in a database. The mailer and the directory may be nil.
func New(database *db.DB, messages *bus.Bus, mailer *mail.Mailer, directory Directory) *Service {
	return &Service{
		mailer:       mailer,
		directory:    directory,
		db:           database,
		users:        cache.New[*User](messages, "users", 50_000),
		credentials:  cache.New[Credential](messages, "credentials", 100_000),
		throttle:     newThrottle(messages),
		policy:       setting.New[Policy](database, messages, "sign-up"),
		factorPolicy: setting.New[FactorPolicy](database, messages, "second-factor"),
		sealKey:      setting.New[string](database, messages, "seal-key"),
	}
}

// NewUser describes an account to create.
type NewUser struct {
	Name        string
	DisplayName string
	Email       string
	// PasswordHash comes from HashPassword, which is too slow for a transaction. It may be empty.
	PasswordHash string
	// Role is Member if empty.
	Role   Role
	Origin Origin
	// By is who asked for the account, if it is not its owner.
	By *User
}

// Create adds a user. A name that is taken, in any case, is a conflict.
func (s *Service) Create(ctx context.Context, draft NewUser) (*User, error) {
	user := &User{
		Name: draft.Name, DisplayName: draft.DisplayName, Email: draft.Email, PasswordHash: draft.PasswordHash,
		Role: cmp.Or(draft.Role, Member), Origin: draft.Origin, CreatedBy: int64(draft.By.Ref()), CreatedAt: db.Now(),
	}
	if err := cmp.Or(name.CheckUser(user.Name), user.check()); err != nil {
		return nil, err
	}
	vouched := ""
	if user.Origin.isList() || user.Origin == confirmedSignUp {
		vouched = strings.ToLower(user.Email)
	}
	var err error
	user.ID, err = s.db.Insert(ctx, `INSERT INTO users
		(name, name_key, display_name, email, password_hash, role, avatar, is_suspended, origin, created_by, vouched_email, created_at)
		VALUES (?, ?, ?, ?, ?, ?, '', FALSE, ?, ?, ?, ?)`,
		user.Name, name.Key(user.Name), user.DisplayName, user.Email, user.PasswordHash, string(user.Role),
		string(user.Origin), user.CreatedBy, vouched, user.CreatedAt)
	if s.db.IsDuplicate(err) {
		return nil, fault.Conflict("name_taken", "The user name %s is taken. Choose another.", user.Name)
	}
	return user, err
}

func (u *User) check() error {
	if err := cmp.Or(
		name.Line(locale.Say("The display name"), &u.DisplayName),
		name.Line(locale.Say("The email address"), &u.Email),
	); err != nil {
		return err
	}
	if name.Look(u.DisplayName) == "" {
		u.DisplayName = ""
	}
	if u.Role != Member && u.Role != Staff && u.Role != Admin {
		return fault.Invalid("unknown_role", "%q is not a role. Use member, staff or admin.", u.Role)
	}
	if u.Email == "" {
		return nil
	}
	return checkEmail(u.Email)
}

func checkEmail(email string) error {
	if parsed, err := netmail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > 191 {
		return fault.Invalid("invalid_email", "%q is not an email address.", email)
	}
	return nil
}

// ByID returns a user, usually without a query.
func (s *Service) ByID(ctx context.Context, id int64) (*User, error) {
	return s.users.Get(ctx, strconv.FormatInt(id, 10), func(ctx context.Context) (*User, error) {
		user := new(User)
		found, err := s.db.Find(ctx, user, selectUsers+"WHERE id = ?", id)
		if err == nil && !found {
			err = fault.NotFound("user_not_found", "This account no longer exists. It may have been merged into another.")
		}
		return user, err
	})
}

// ByName returns the user of that name, in any case.
func (s *Service) ByName(ctx context.Context, userName string) (*User, error) {
	user := new(User)
	found, err := s.db.Find(ctx, user, selectUsers+"WHERE name_key = ?", name.Key(userName))
	if err == nil && !found {
		err = fault.NotFound("user_not_found", "There is no user called %s.", userName)
	}
	if err != nil {
		return nil, err
	}
	return user, nil
}

// List returns the users who are not erased in the order of their creation, those whose name or address contains search if it is set.
func (s *Service) List(ctx context.Context, search string, page db.Page) (users []*User, next int64, err error) {
	part := db.Contains(name.Key(search))
	err = s.db.Select(ctx, &users, selectUsers+`WHERE id > ? AND origin <> ?
		AND (name_key LIKE ? ESCAPE '!' OR LOWER(display_name) LIKE ? ESCAPE '!' OR LOWER(email) LIKE ? ESCAPE '!')
		ORDER BY id LIMIT ?`, page.After, string(erased), part, part, part, page.Fetch())
	users, next = db.Cut(page, users, func(u *User) int64 { return u.ID })
	return users, next, err
}

// LockAdmins locks the administrators who are not suspended until the transaction in ctx ends, and returns their ids.
func (s *Service) LockAdmins(ctx context.Context) (ids []int64, err error) {
	err = s.db.Select(ctx, &ids, "SELECT id FROM users WHERE role = ? AND NOT is_suspended ORDER BY id"+s.db.ForUpdate(), string(Admin))
	return ids, err
}

// Update stores what edit does to a user's display name, email, avatar, role or suspension. A name or avatar
// that stands on boards is changed through contest.Service.UpdateUser instead.
func (s *Service) Update(ctx context.Context, id int64, edit func(*User) error) (*User, error) {
	user := new(User)
	return user, s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.db.Get(ctx, user, selectUsers+"WHERE id = ?"+s.db.ForUpdate(), id); err != nil {
			return err
		}
		if user.IsErased() {
			return fault.Conflict("user_erased", "%s is what is left of an erased user, and cannot be changed.", user.Name)
		}
		before := *user
		if err := edit(user); err != nil {
			return err
		}
		if err := user.check(); err != nil {
			return err
		}
		if before.IsAdmin() && !before.Suspended && (!user.IsAdmin() || user.Suspended) {
			admins, err := s.LockAdmins(ctx)
			if err != nil {
				return err
			}
			if len(admins) < 2 {
				return fault.Conflict("last_admin", "%s is the only administrator. Appoint another first.", user.Name)
			}
		}
		// A link that was mailed to the old address must not outlive it.
		if user.Suspended || user.Email != before.Email {
			if _, err := s.revoke(ctx, "user_id = ? AND (? OR kind = ?)", id, user.Suspended, string(passwordLink)); err != nil {
				return err
			}
		}
		s.forget(ctx, id)
		return s.db.Exec(ctx, "UPDATE users SET display_name = ?, email = ?, avatar = ?, role = ?, is_suspended = ? WHERE id = ?",
			user.DisplayName, user.Email, user.Avatar, string(user.Role), user.Suspended, id)
	})
}

func (s *Service) forget(ctx context.Context, id int64) {
	s.users.Forget(ctx, strconv.FormatInt(id, 10))
}

// ShowsPicture reports whether any user has a picture as their avatar.
func (s *Service) ShowsPicture(ctx context.Context, hash string) (bool, error) {
	return s.db.Find(ctx, new(int64), "SELECT id FROM users WHERE avatar = ? LIMIT 1", hash)
}
