package account

import (
	"cmp"
	"context"
	"log/slog"
	"strings"

	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

func (s *Service) countMail(recipient string) error {
	if wait := s.throttle.mails.Take(name.Key(recipient)); wait > 0 {
		return fault.TooFast(wait, "too_many_mails", "Several mails were asked for already. Look for them, or try again in %d s.",
			fault.Seconds(wait))
	}
	return nil
}

// MailSignUpLink sends the link with which an address signs up. Whether it has an account already is
// told only in the mail.
func (s *Service) MailSignUpLink(ctx context.Context, email, proof, address string, language locale.Language) error {
	policy, err := s.Policy(ctx)
	if err != nil {
		return err
	} else if s.mailer == nil {
		return ErrNoMail
	}
	email = strings.ToLower(strings.TrimSpace(email))
	if err := cmp.Or(checkEmail(email), policy.admit(email)); err != nil {
		return err
	}
	if err := s.checkProof(ctx, policy, email, proof); err != nil {
		return err
	}
	if err := cmp.Or(s.countSignUp(address), s.countMail(email)); err != nil {
		return err
	}
	holder, err := s.holderOf(ctx, email)
	if err != nil {
		return err
	}
	site := s.mailer.SiteURL
	text, path := locale.Say("This address already has the account %s. If you have forgotten its password, go here:",
		holder), "/password/forgotten"
	if holder == "" {
		code, err := s.issue(ctx, nil, signUpLink, email, linkLifetime)
		if err != nil {
			return err
		}
		text, path = locale.Say("Open this link within a day to choose your user name and password:"), "/sign-up/confirmed#"+code
	}
	return s.mailLink(ctx, email, language, locale.Say("Sign up at %s", site), text, path)
}

// MailPasswordLink sends a password link for the account of a name, or those of an address. The work
// is done after it returns, so neither its result nor its time tells who has an account.
func (s *Service) MailPasswordLink(ctx context.Context, nameOrEmail, address string, language locale.Language) error {
	if s.mailer == nil {
		return ErrNoMail
	}
	if err := cmp.Or(
		name.RequiredLine(locale.Say("The name"), &nameOrEmail),
		s.countSignUp(address),
		s.countMail("asked "+nameOrEmail),
	); err != nil {
		return err
	}
	go func() {
		if err := s.mailPasswordLinks(context.WithoutCancel(ctx), nameOrEmail, language); err != nil {
			slog.Warn("a password link was not sent", "error", err)
			if !fault.Is(err, fault.KindTooFast) {
				s.throttle.mails.Refund(name.Key("asked " + nameOrEmail))
			}
		}
	}()
	return nil
}

func (s *Service) mailPasswordLinks(ctx context.Context, nameOrEmail string, language locale.Language) error {
	// One who signs in elsewhere gets no password here, or it would outlast their place there.
	var users []*User
	err := s.db.Select(ctx, &users, selectUsers+`WHERE (name_key = ? OR LOWER(email) = ?) AND email <> '' AND NOT is_suspended
		AND id NOT IN (SELECT user_id FROM identities) ORDER BY id LIMIT 3`, name.Key(nameOrEmail), strings.ToLower(nameOrEmail))
	for _, user := range users {
		if err := s.countMail(user.Email); err != nil {
			return err
		}
		if err := s.mailPasswordLink(ctx, user, language); err != nil {
			return err
		}
	}
	return err
}

func (s *Service) mailPasswordLink(ctx context.Context, user *User, language locale.Language) error {
	trusted, err := s.trustsAddress(ctx, user)
	if err != nil {
		return err
	}
	text, path := locale.Say("This address came from a list, so it cannot set the password of %s. Ask an administrator of this site:",
		user.Name), "/"
	if trusted {
		code, err := s.issue(ctx, user, passwordLink, user.Email, linkLifetime)
		if err != nil {
			return err
		}
		text, path = locale.Say("Open this link within a day to choose a new password for %s:", user.Name), "/password#"+code
	}
	return s.mailLink(ctx, user.Email, language, locale.Say("Your password at %s", s.mailer.SiteURL), text, path)
}

// mailLink sends a mail that countMail has counted. One that fails does not count.
func (s *Service) mailLink(ctx context.Context, to string, language locale.Language, subject, text locale.Phrase, path string) error {
	err := s.mailer.Send(ctx, to, language.Phrase(subject),
		language.Phrase(text)+"\n\n"+s.mailer.SiteURL+path+"\n\n"+language.Text("If you did not ask for this mail, you can ignore it.")+"\n")
	if err != nil {
		s.throttle.mails.Refund(name.Key(to))
	}
	return err
}
