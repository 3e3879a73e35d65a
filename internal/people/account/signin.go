package account

import (
	"cmp"
	"context"
	"time"

	"podium/internal/store/bus"
	"podium/internal/store/limit"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// throttle counts failed sign-ins, and sign-ups. A hall shares one address, so an address alone is
// allowed far more failures than a hall's typing produces; a name alone is allowed enough that a
// stranger's guesses from one address cannot lock its owner out at another.
type throttle struct {
	nameAtAddress, name, address, signUps *limit.Limiter
	// mails counts by recipient, so that nobody's inbox can be flooded.
	mails *limit.Limiter
	// codes counts by user alone: only someone who has passed the first factor can guess, and one guess in 333,000 is right.
	codes *limit.Limiter
}

func newThrottle(messages *bus.Bus) throttle {
	return throttle{
		nameAtAddress: limit.New(10, 20*time.Second).Across(messages, "accounts-nameAtAddress"),
		name:          limit.New(100, 5*time.Second).Across(messages, "accounts-name"),
		address:       limit.New(5000, 100*time.Millisecond).Across(messages, "accounts-address"),
		signUps:       limit.New(2000, time.Second).Across(messages, "accounts-signUps"),
		mails:         limit.New(3, 10*time.Minute).Across(messages, "accounts-mails"),
		codes:         limit.New(10, 5*time.Minute).Across(messages, "accounts-codes"),
	}
}

// take counts a failure in advance, and returns the function that takes it back.
func (t throttle) take(userName, address string) (refund func(), err error) {
	key, address := name.Key(userName), limit.Network(address)
	var taken []func()
	refund = func() {
		for _, undo := range taken {
			undo()
		}
	}
	for _, bucket := range []struct {
		limiter *limit.Limiter
		key     string
	}{{t.nameAtAddress, address + " " + key}, {t.name, key}, {t.address, address}} {
		if wait := bucket.limiter.Take(bucket.key); wait > 0 {
			refund()
			return nil, fault.TooFast(wait, "too_many_sign_ins", "Too many wrong passwords. Try again in %d s.", fault.Seconds(wait))
		}
		taken = append(taken, func() { bucket.limiter.Refund(bucket.key) })
	}
	return refund, nil
}

// CheckPassword returns the user whose name and password these are, here or else in the site's
// directory. Failures are throttled.
func (s *Service) CheckPassword(ctx context.Context, userName, password, address string) (*User, error) {
	return s.checkPassword(ctx, userName, password, address, s.directory)
}

func (s *Service) checkPassword(ctx context.Context, userName, password, address string, directory Directory) (*User, error) {
	refund, err := s.throttle.take(userName, address)
	if err != nil {
		return nil, err
	}
	user, err := s.findByPassword(ctx, userName, password)
	if err != nil || user != nil {
		refund()
		return user, cmp.Or(err, user.refuseIfSuspended())
	}
	// A failure of the directory counts too, or passwords here could be guessed at while it is away.
	if directory != nil {
		identity, err := directory(ctx, userName, password)
		if err != nil {
			return nil, err
		} else if identity != nil {
			refund()
			return s.Recognize(ctx, *identity)
		}
	}
	return nil, fault.SignedOut("wrong_password", "The user name or the password is wrong.")
}
