package account

import (
	"context"
	"time"

	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Place is where a request comes from, as people are shown it.
type Place struct {
	Browser string `json:"browser,omitempty" db:"browser" doc:"The browser and its system, as it names them itself."`
	Address string `json:"address,omitempty" db:"address"`
}

// StartSession signs in a user who has proved who they are, and returns the cookie's value. If the browser's former session
// was theirs and had given a code, so has the new one.
func (s *Service) StartSession(ctx context.Context, user *User, from Place, former Credential) (secret string, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		// A server on SQLite does not hear of it when the operator's command removes a second factor.
		s.forget(ctx, user.ID)
		if secret, err = s.issue(ctx, user, session, from.Browser, SessionLifetime); err != nil {
			return err
		}
		return s.db.Exec(ctx, "UPDATE credentials SET address = ?, gave_code = ? WHERE secret_hash = ?", from.Address,
			former.GaveCode && former.UserID == user.Ref(), HashSecret(secret))
	})
	return secret, err
}

// CanResume reports whether a session is the user's, and will not end in the middle of what they have come to do.
func (s *Service) CanResume(ctx context.Context, user *User, secret string) bool {
	known, holder, err := s.SessionOf(ctx, secret)
	return err == nil && holder.Is(user.ID) && time.Until(known.ExpiresAt.Time) > SessionLifetime/2
}

// SessionOf returns the session of a cookie and its user, whether or not it still owes a code.
func (s *Service) SessionOf(ctx context.Context, secret string) (Credential, *User, error) {
	credential, user, err := s.holder(ctx, secret)
	if err == nil && credential.Kind != session {
		err = fault.SignedOut("session_needed", "Do this in a browser that has signed in, and not with an API token.")
	}
	if err != nil {
		return Credential{}, nil, err
	}
	return credential, user, nil
}

// EndSession signs out.
func (s *Service) EndSession(ctx context.Context, secret string) error {
	_, err := s.revoke(ctx, "secret_hash = ? AND kind = ?", HashSecret(secret), string(session))
	return err
}

// mostSessionsListed leaves out only the oldest of an account that a program signs in to again and again.
const mostSessionsListed = 200

// Sessions lists a user's sessions, the newest first.
func (s *Service) Sessions(ctx context.Context, user *User) (sessions []Credential, err error) {
	err = s.db.Select(ctx, &sessions, selectCredentials+"WHERE user_id = ? AND kind = ? AND expires_at > ? ORDER BY id DESC LIMIT ?",
		user.ID, string(session), db.Now(), mostSessionsListed)
	return sessions, err
}

// RevokeSession ends one of a user's sessions.
func (s *Service) RevokeSession(ctx context.Context, user *User, id int64) error {
	count, err := s.revoke(ctx, "id = ? AND user_id = ? AND kind = ?", id, user.ID, string(session))
	if err == nil && count == 0 {
		return fault.NotFound("session_not_found", "%s has no session %d.", user.Name, id)
	}
	return err
}

// RevokeSessions ends all of a user's sessions but the one with an id, which may be 0.
func (s *Service) RevokeSessions(ctx context.Context, user *User, keptID int64) error {
	_, err := s.revoke(ctx, "user_id = ? AND kind = ? AND id <> ?", user.ID, string(session), keptID)
	return err
}
