package emblem

import (
	"context"
	"maps"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/people/picture"
	"podium/internal/text/locale"
)

// replacements holds new logos by organisation and new photos by entrant. The zero picture removes one.
type replacements struct {
	logos  map[string]event.Picture
	photos map[int64]event.Picture
}

// keep stores an upload in two sizes. Nil is no picture.
func (s *Service) keep(ctx context.Context, content []byte, whole, small picture.Shape) (event.Picture, error) {
	if content == nil {
		return event.Picture{}, nil
	}
	kept, err := s.pictures.Keep(ctx, content, whole)
	if err != nil {
		return event.Picture{}, err
	}
	thumbnail, err := s.pictures.Keep(ctx, kept.Content, small)
	return event.Picture{
		URL: contest.AvatarPath(kept.Hash), Width: kept.Size.X, Height: kept.Size.Y, Thumbnail: contest.AvatarPath(thumbnail.Hash),
	}, err
}

func (s *Service) keepLogo(ctx context.Context, content []byte) (event.Picture, error) {
	return s.keep(ctx, content, picture.Emblem, picture.SmallEmblem)
}

func (s *Service) keepPhoto(ctx context.Context, content []byte) (event.Picture, error) {
	return s.keep(ctx, content, picture.Photo, picture.Avatar)
}

// SetLogo gives an organisation a logo, or for nil takes it away.
func (s *Service) SetLogo(ctx context.Context, seat *contest.Seat, called string, content []byte) error {
	organization, err := s.One(ctx, seat.ID, called)
	if err != nil {
		return err
	}
	logo, err := s.keepLogo(ctx, content)
	if err != nil {
		return err
	}
	return s.replace(ctx, seat, replacements{logos: map[string]event.Picture{organization.Name: logo}},
		locale.Say("Changed the logo of %s.", organization.Name))
}

// SetPhoto gives an entrant a photo, or for nil takes it away.
func (s *Service) SetPhoto(ctx context.Context, seat *contest.Seat, entrantID int64, content []byte) error {
	entrant, err := s.contests.Entrant(ctx, seat.ID, entrantID)
	if err != nil {
		return err
	}
	photo, err := s.keepPhoto(ctx, content)
	if err != nil {
		return err
	}
	return s.replace(ctx, seat, replacements{photos: map[int64]event.Picture{entrantID: photo}},
		locale.Say("Changed the photo of %s.", entrant.Name))
}

// replace puts stored pictures into their places, all or none, and lets go of whichever are left over.
func (s *Service) replace(ctx context.Context, seat *contest.Seat, with replacements, description locale.Phrase) error {
	err := s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		e.Record("pictures_changed", "", description)
		for _, id := range slices.Sorted(maps.Keys(with.photos)) {
			entrant, err := s.contests.Entrant(ctx, e.ID, id)
			if err != nil {
				return err
			}
			s.letGoLater(ctx, entrant.Photo)
			entrant.Photo = with.photos[id]
			if err := e.SaveEntrant(ctx, entrant); err != nil {
				return err
			}
		}
		return s.change(ctx, e, slices.Sorted(maps.Keys(with.logos)), func(organization string, emblem *event.Emblem) {
			emblem.Logo = with.logos[organization]
		})
	})
	if err != nil {
		s.abandon(ctx, with)
	}
	return err
}

func (s *Service) abandon(ctx context.Context, unused replacements) {
	for _, one := range slices.AppendSeq(slices.Collect(maps.Values(unused.logos)), maps.Values(unused.photos)) {
		s.pictures.LetGo(ctx, contest.HashesOf(one)...)
	}
}
