package api

import (
	"context"
	"net/http"

	"podium/internal/core/contest"
	"podium/internal/http/route"
	"podium/internal/people/account"
	"podium/internal/people/picture"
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

// replacePicture stores the body of a PUT, or for a DELETE takes no picture. It calls change with the
// function that puts that in a picture's place, and then lets go of whichever of the two is left over.
func (a *api) replacePicture(c *route.Call, shape picture.Shape, change func(replace func(place *string)) error) error {
	var sent, old string
	if c.Request.Method != http.MethodDelete {
		upload, err := c.Upload(picture.MaxBytes)
		if err != nil {
			return err
		}
		if sent, err = a.Pictures.Put(c, c.User.ID, upload, shape); err != nil {
			return err
		}
	}
	err := change(func(place *string) { old, *place = *place, sent })
	if err != nil {
		old = sent
	}
	a.Pictures.LetGo(c, old)
	return err
}

func (a *api) setUserAvatar(c *route.Call, _ *nothing) (userReply, error) {
	var user *account.User
	err := a.replacePicture(c, picture.Avatar, func(replace func(*string)) (err error) {
		return a.DB.Tx(c, func(ctx context.Context) error {
			user, err = a.Enrolment.UpdateUser(ctx, c.Subject.ID, func(user *account.User) error {
				replace(&user.Avatar)
				return nil
			})
			if err != nil {
				return err
			}
			return a.recordProfileChange(ctx, c, user)
		})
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
	var entrant *contest.Entrant
	err := a.replacePicture(c, picture.Avatar, func(replace func(*string)) (err error) {
		if c.Seat.Judges() {
			entrant, err = a.Enrolment.UpdateEntrant(c, c.Seat, c.ID("id"), "", func(details *contest.EntrantDetails) error {
				replace(&details.Avatar)
				return nil
			})
			return err
		}
		entrant, err = a.Enrolment.UpdateProfile(c, c.Seat, c.ID("id"), func(_ *contest.Profile, avatar *string) error {
			replace(avatar)
			return nil
		})
		return err
	})
	return a.entrantOf(c, entrant, err)
}
