package api

import (
	"io"
	"net/http"

	"podium/internal/format/tree"
	"podium/internal/hall/emblem"
	"podium/internal/http/route"
	"podium/internal/people/picture"
)

func init() {
	const organizations, photo = "/contests/{contest}/organizations", "/contests/{contest}/entrants/{id}/photo"
	const organization = organizations + "/{organization}"
	subject(func(a *api) {
		handle(a, "GET "+organizations, route.Observer, "List the entrants' organisations, with their countries and logos",
			func(c *route.Call, _ *nothing) (organizationList, error) {
				listed, err := a.Emblems.List(c, c.Seat.ID)
				return organizationList{listed}, err
			})
		handlePatch(a, "PATCH "+organization, route.Judge, "Set an organisation's country",
			func(c *route.Call) (countryBody, error) {
				found, err := a.Emblems.One(c, c.Seat.ID, c.Path("organization"))
				return countryBody{found.Country}, err
			},
			func(c *route.Call, body countryBody) error {
				return a.Emblems.SetCountry(c, c.Seat, c.Path("organization"), body.Country)
			})
		setLogo := withPicture(func(c *route.Call, content []byte) error {
			return a.Emblems.SetLogo(c, c.Seat, c.Path("organization"), content)
		})
		handle(a, "PUT "+organization+"/logo", route.Judge, "Set an organisation's logo", setLogo, takesPicture)
		handle(a, "DELETE "+organization+"/logo", route.Judge, "Remove an organisation's logo", setLogo)
		setPhoto := withPicture(func(c *route.Call, content []byte) error { return a.Emblems.SetPhoto(c, c.Seat, c.ID("id"), content) })
		handle(a, "PUT "+photo, route.Judge, "Set a team's photo", setPhoto, takesPicture)
		handle(a, "DELETE "+photo, route.Judge, "Remove a team's photo", setPhoto)
		handle(a, "POST /contests/{contest}/pictures", route.Judge, "Import a zip of logos and photos",
			a.importPictures, takes("application/zip"))
	})
}

type organizationList struct {
	Organizations []emblem.Organization `json:"organizations"`
}

type countryBody struct {
	Country string `json:"country,omitempty" doc:"Two or three letters of ISO 3166-1. It is stored with two."`
}

// withPicture calls set with the body of a PUT, or for a DELETE with nil.
func withPicture(set func(*route.Call, []byte) error) func(*route.Call, *nothing) (nothing, error) {
	return func(c *route.Call, _ *nothing) (nothing, error) {
		if c.Request.Method == http.MethodDelete {
			return nothing{}, set(c, nil)
		}
		upload, err := c.Upload(picture.MaxBytes)
		if err != nil {
			return nothing{}, err
		}
		content, err := io.ReadAll(upload)
		if err != nil {
			return nothing{}, err
		}
		return nothing{}, set(c, content)
	}
}

func (a *api) importPictures(c *route.Call, names *tree.Names) (imported emblem.Imported, _ error) {
	upload, err := c.Upload(emblem.MaxZipBytes)
	if err != nil {
		return imported, err
	}
	err = a.Imports.VisitUpload(upload, *names, func(from *tree.Tree) (err error) {
		imported, err = a.Emblems.Import(c, c.Seat, from)
		return err
	})
	return imported, err
}
