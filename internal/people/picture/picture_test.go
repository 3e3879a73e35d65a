package picture_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"testing"

	"podium/internal/people/picture"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

func photo(t *testing.T) sitetest.Upload {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 900, 300)), nil); err != nil {
		t.Fatal(err)
	}
	return sitetest.Upload{Content: append(file.Bytes(), "<script>"...)}
}

func TestAnAvatarIsRedrawnAndShowsOnTheBoardAtOnce(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", M{"team_size": 2})
		ada, bob := s.Entrant("c", "ada"), s.User("bob")
		team := fmt.Sprint("/contests/c/entrants/", bob.Post("/contests/c/entrants", M{"team": "Bees"}).Int("id"), "/avatar")
		address := ada.Put("/users/ada/avatar", photo(t)).Text("avatar")
		ada.Try("PUT", team, photo(t)).Refused(403, "not_jury")
		bob.Put(team, photo(t))
		s.Visitor.Get("/contests/c/board").Expect("rows.*.avatar", []string{address, address})

		served := s.Visitor.Fetch("GET", address, nil).OK().Body
		if size, err := png.DecodeConfig(
			bytes.NewReader(served),
		); err != nil || size.Width != 128 || size.Height != 128 ||
			bytes.Contains(served, []byte("script")) {
			t.Errorf("served %+v, %v", size, err)
		}
		ada.Delete("/users/ada/avatar")
		s.Visitor.Fetch("GET", address, nil).OK()
		s.Admin.Delete(team)
		if status := s.Visitor.Fetch("GET", address, nil).Status; status != 404 {
			t.Errorf("a picture that nobody shows answers %d", status)
		}
		s.Visitor.Get("/contests/c/board").Expect("rows.*.avatar", "[<nil> <nil>]")
	})
}

func TestWhatIsNoPictureOrTooLargeIsRefused(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	put := func(content []byte) sitetest.Reply {
		return s.Admin.Try("PUT", "/users/admin/avatar", sitetest.Upload{Content: content})
	}
	put([]byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`)).Refused(422, "invalid_picture")
	put(photo(t).Content[:700]).Refused(422, "invalid_picture")

	var vast bytes.Buffer
	s.Must(gif.Encode(&vast, image.NewGray(image.Rect(0, 0, 1, 1)), nil))
	binary.LittleEndian.PutUint16(vast.Bytes()[6:], 5001)
	binary.LittleEndian.PutUint16(vast.Bytes()[8:], picture.MaxPixels/5000)
	put(vast.Bytes()).Refused(413, "picture_too_large")
	s.Admin.Get("/session").Expect("avatar", "")
}
