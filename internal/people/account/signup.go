package account

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"podium/internal/store/limit"
	"podium/internal/text/fault"
)

// Policy says who may make an account of their own. The zero Policy lets anyone.
type Policy struct {
	Closed       bool     `json:"closed,omitempty"`
	ConfirmEmail bool     `json:"confirm_email,omitempty" doc:"Sign-up goes through a mailed link, and each address makes one account."`
	Domains      []string `json:"domains,omitempty" maxItems:"1000" doc:"If any are listed, the address must be at one of them or beneath it."`
	ProofOfWork  bool     `json:"proof_of_work,omitempty" doc:"A visitor must first solve a puzzle, which takes a browser a second or two."`
}

// Policy returns the site's rules of sign-up, usually without a query.
func (s *Service) Policy(ctx context.Context) (Policy, error) { return s.policy.Get(ctx, "") }

var (
	domainPattern = regexp.MustCompile(`^[\pL\pN-]+(\.[\pL\pN-]+)*$`)
	// ErrNoMail refuses what needs a mail server.
	ErrNoMail = fault.Conflict("no_mail", "This site sends no mail. Its operator names a server with --smtp.")
)

// UpdatePolicy stores what edit does to the rules of sign-up.
func (s *Service) UpdatePolicy(ctx context.Context, edit func(*Policy) error) (Policy, error) {
	return s.policy.Update(ctx, "", func(policy *Policy) error {
		if err := edit(policy); err != nil {
			return err
		}
		for i, typed := range policy.Domains {
			policy.Domains[i] = strings.ToLower(strings.TrimLeft(strings.TrimSpace(typed), "@*."))
			if len(typed) > 253 || !domainPattern.MatchString(policy.Domains[i]) {
				return fault.Invalid("invalid_domain", "%q is not a domain. Write it like example.edu.", typed)
			}
		}
		if policy.ConfirmEmail && s.mailer == nil {
			return ErrNoMail
		}
		return nil
	})
}

// admit refuses an address, which may be empty, that the policy does not let sign up.
func (p Policy) admit(email string) error {
	if p.Closed {
		return fault.Forbidden("sign_up_closed", "Sign-up is closed. Ask the organisers for an account.")
	}
	return p.checkDomain(email)
}

func (p Policy) checkDomain(email string) error {
	host := "." + strings.ToLower(email[strings.LastIndex(email, "@")+1:])
	if len(p.Domains) > 0 && !slices.ContainsFunc(p.Domains, func(domain string) bool { return strings.HasSuffix(host, "."+domain) }) {
		return fault.Invalid("domain_not_allowed", "Sign-up needs an email address at %s.", strings.Join(p.Domains, ", "))
	}
	return nil
}

// CheckOwnEmail refuses a user an address for their own account that sign-up would not have taken
// on their word.
func (s *Service) CheckOwnEmail(ctx context.Context, email string) error {
	policy, err := s.Policy(ctx)
	if err != nil {
		return err
	}
	if policy.ConfirmEmail {
		return fault.Forbidden("email_fixed", "This site confirms email addresses, so only an administrator can change yours.")
	}
	return policy.checkDomain(strings.TrimSpace(email))
}

// Application is a visitor's wish for an account.
type Application struct {
	Name     string `json:"name"`
	Email    string `json:"email,omitempty"`
	Password string `json:"password"`
	Code     string `json:"code,omitempty" doc:"From a mailed link, whose address then takes the place of email."`
	Proof    string `json:"proof,omitempty" maxLength:"200" doc:"The solved puzzle for the name, where the site asks for one."`
}

func (s *Service) countSignUp(address string) error {
	if wait := s.throttle.signUps.Take(limit.Network(address)); wait > 0 {
		return fault.TooFast(wait, "too_many_sign_ups", "Too many accounts were made from this address. Try again in %d s.", fault.Seconds(wait))
	}
	return nil
}

// SignUp creates a member's account for a visitor. Where addresses are confirmed, no account exists
// before its link is opened, so nobody can hold a name or an address that is not theirs.
func (s *Service) SignUp(ctx context.Context, application Application, address string) (*User, error) {
	policy, err := s.Policy(ctx)
	if err != nil {
		return nil, err
	}
	if application.Code != "" {
		return s.useLink(ctx, application.Code, signUpLink, application.Password,
			func(ctx context.Context, link Credential, hash string) (*User, error) {
				// Ending the address's other links also makes two that are used at once take turns.
				if _, err := s.revoke(ctx, "user_id IS NULL AND kind = ? AND label = ?", string(signUpLink), link.Label); err != nil {
					return nil, err
				}
				if holder, err := s.holderOf(ctx, link.Label); err != nil || holder != "" {
					return nil, cmp.Or(err, errBadLink)
				}
				if err := policy.admit(link.Label); err != nil {
					return nil, err
				}
				return s.Create(ctx, NewUser{Name: application.Name, Email: link.Label, PasswordHash: hash, Origin: confirmedSignUp})
			})
	}
	if err := cmp.Or(policy.admit(strings.TrimSpace(application.Email)), s.countSignUp(address)); err != nil {
		return nil, err
	}
	if policy.ConfirmEmail {
		return nil, fault.Forbidden("email_unconfirmed", "This site confirms email addresses. Ask for a sign-up link first.")
	}
	if err := s.checkProof(ctx, policy, application.Name, application.Proof); err != nil {
		return nil, err
	}
	hash, err := HashPassword(ctx, application.Password)
	if err != nil {
		return nil, err
	}
	return s.Create(ctx, NewUser{Name: application.Name, Email: application.Email, PasswordHash: hash, Origin: signUp})
}

// holderOf returns the name of an account that has an address in lower case, or that confirmed it once, or "".
// One from before addresses were confirmed counts too: the address's owner can take it over with a password link.
func (s *Service) holderOf(ctx context.Context, email string) (userName string, err error) {
	_, err = s.db.Find(ctx, &userName,
		"SELECT name FROM users WHERE LOWER(email) = ? OR (vouched_email = ? AND origin = ?) ORDER BY id LIMIT 1",
		email, email, string(confirmedSignUp))
	return userName, err
}
