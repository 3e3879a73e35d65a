package api

import (
	"net/http"

	"podium/internal/account"
	"podium/internal/contest"
	"podium/internal/picture"
	"podium/internal/route"
)

var takesPicture = takes("image/png", "image/jpeg", "image/gif", "image/webp")

func init() {
	const entrant = "/contests/{contest}/entrants/{id}/avatar"
	subject(func(a *api) {
		handle(a, "PUT /users/{user}/avatar", route.Self, "Set a user's avatar", a.setUserAvatar, takesPicture)
		handle(a, "DELETE /users/{user}/avatar", route.Self, "Remove a user's avatar", a.setUserAvatar)
		handle(a, "PUT "+entrant, route.Participant, "Set an entrant's avatar, as its captain or jury", a.setEntrantAvatar, takesPicture)
		handle(a, "DELETE "+entrant, route.Participant, "Remove an entrant's avatar, as its captain or jury", a.setEntrantAvatar)
	})
}

// sentPicture stores the body of a PUT and returns its hash. For a DELETE that is empty.
func (a *api) sentPicture(c *route.Call, shape picture.Shape) (string, error) {
	if c.Request.Method == http.MethodDelete {
		return "", nil
	}
	upload, err := c.Upload(picture.MaxBytes)
	if err != nil {
		return "", err
	}
	return a.Pictures.Put(c, c.User.ID, upload, shape)
}

func (a *api) setUserAvatar(c *route.Call, _ *nothing) (userReply, error) {
	hash, err := a.sentPicture(c, picture.Avatar)
	if err != nil {
		return userReply{}, err
	}
	user, err := a.Contests.UpdateUser(c, c.Subject.ID, func(user *account.User) error {
		user.Avatar = hash
		return nil
	})
	if err != nil {
		return userReply{}, err
	}
	return userOf(user), nil
}

func (a *api) setEntrantAvatar(c *route.Call, _ *nothing) (entrantReply, error) {
	if err := c.Check(route.Judge); err != nil && c.ID("id") != c.Seat.EntrantID() {
		return entrantReply{}, err
	}
	hash, err := a.sentPicture(c, picture.Avatar)
	if err != nil {
		return entrantReply{}, err
	}
	var entrant *contest.Entrant
	if c.Seat.Judges() {
		entrant, err = a.Contests.UpdateEntrant(c, c.Seat, c.ID("id"), "", func(details *contest.EntrantDetails) error {
			details.Avatar = hash
			return nil
		})
	} else {
		entrant, err = a.Contests.UpdateProfile(c, c.Seat, c.ID("id"), func(_ *contest.Profile, avatar *string) error {
			*avatar = hash
			return nil
		})
	}
	return a.entrantOf(c, entrant, err)
}
