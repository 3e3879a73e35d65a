package api

import (
	"io"

	"podium/internal/ctf/writeup"
	"podium/internal/http/route"
)

func init() {
	const writeUps, terms = "/contests/{contest}/write-ups", "/contests/{contest}/write-up-terms"
	subject(func(a *api) {
		handle(a, "GET "+terms, route.Reader, "Read whether write-ups are taken, and until when",
			func(c *route.Call, _ *nothing) (writeup.Terms, error) { return a.WriteUps.Terms(c, c.Seat.Contest) })
		handleBody(a, "PATCH "+terms, route.Judge, "Change the terms for write-ups",
			func(c *route.Call, body patch[writeup.Terms]) (writeup.Terms, error) {
				return a.WriteUps.UpdateTerms(c, c.Seat, func(terms *writeup.Terms) error { return merge(body, terms, writeup.Terms{}) })
			})
		handle(a, "POST "+writeUps, route.Participant, "Hand in a write-up, after the end", a.handInWriteUp, takes("application/octet-stream"))
		handle(a, "GET "+writeUps, route.Participant, "List one's own write-ups, or as jury all",
			func(c *route.Call, _ *nothing) (writeUpList, error) {
				found, err := a.WriteUps.List(c, c.Seat)
				return writeUpList{orEmpty(found)}, err
			})
		stream(a, "GET "+writeUps+"/{id}", route.Participant, "Download a write-up", "*/*", func(c *route.Call) error {
			one, err := a.WriteUps.One(c, c.Seat, c.ID("id"))
			if err != nil {
				return err
			}
			return c.ServeBlob(one.File())
		})
		handle(a, "DELETE "+writeUps+"/{id}", route.Participant, "Take back a write-up",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.WriteUps.Remove(c, c.Seat, c.ID("id"))
			})
		stream(a, "GET "+writeUps+".zip", route.Observer, "Download every write-up", "application/zip", func(c *route.Call) error {
			all, err := a.WriteUps.List(c, c.Seat)
			if err == nil {
				c.Download(c.Seat.Slug+"-write-ups.zip", "application/zip")
				c.Stream(func(to io.Writer) error { return a.WriteUps.Zip(to, all) })
			}
			return err
		})
	})
}

type writeUpList struct {
	WriteUps []writeup.WriteUp `json:"write_ups"`
}

type writeUpQuery struct {
	Name string `query:"name" required:"true" maxLength:"200"`
	Task string `query:"task" doc:"The label of the task that it is about, if it is about one."`
}

func (a *api) handInWriteUp(c *route.Call, query *writeUpQuery) (writeup.WriteUp, error) {
	upload, err := c.Upload(writeup.MaxFileBytes)
	if err != nil {
		return writeup.WriteUp{}, err
	}
	return a.WriteUps.HandIn(c, c.Seat, query.Task, query.Name, upload)
}
