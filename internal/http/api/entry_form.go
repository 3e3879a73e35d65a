package api

import (
	"bytes"

	"podium/internal/ctf/entryform"
	"podium/internal/format/sheet"
	"podium/internal/http/route"
)

func init() {
	const answers = "/contests/{contest}/entrants/{id}/answers"
	subject(func(a *api) {
		handle(a, "GET /contests/{contest}/entry-form", route.KnowsContest, "Read the divisions and fields that entrants are asked for",
			func(c *route.Call, _ *nothing) (entryform.Form, error) { return a.EntryForms.Form(c, c.Seat.ID) })
		handleBody(a, "PATCH /contests/{contest}/entry-form", route.Judge, "Change the divisions or the fields",
			func(c *route.Call, body patch[entryform.Form]) (entryform.Form, error) {
				return a.EntryForms.Update(c, c.Seat, func(form *entryform.Form) error { return merge(body, form, entryform.Form{}) })
			})
		handle(a, "GET "+answers, route.Participant, "Read what one has filled in for an entrant",
			func(c *route.Call, _ *nothing) (entryform.Answers, error) {
				filled, err := a.EntryForms.Sheet(c, c.Seat, c.ID("id"))
				return filled.Answers, err
			})
		handleBody(a, "PATCH "+answers, route.Participant, "Change one's own answers, or as captain or jury an entrant's",
			func(c *route.Call, body patch[entryform.Answers]) (entryform.Answers, error) {
				return a.EntryForms.Answer(c, c.Seat, c.ID("id"),
					func(answers *entryform.Answers) error { return merge(body, answers, entryform.Answers{}) })
			})
		handle(a, "GET /contests/{contest}/answers", route.Observer, "List every member of every entrant, with their division and answers",
			func(c *route.Call, _ *nothing) (entryform.Export, error) { return a.EntryForms.Export(c, c.Seat.ID) })
		stream(a, "GET /contests/{contest}/answers.csv", route.Observer, "Download the entrants with their divisions and answers", "text/csv",
			func(c *route.Call) error {
				export, err := a.EntryForms.Export(c, c.Seat.ID)
				if err != nil {
					return err
				}
				return downloadCSV(c, c.Seat.Slug+"-entrants.csv", export.Table())
			})
	})
}

func downloadCSV(c *route.Call, name string, table sheet.Table) error {
	var file bytes.Buffer
	if err := sheet.WriteCSV(&file, table); err != nil {
		return err
	}
	c.Download(name, "text/csv; charset=utf-8")
	_, _ = file.WriteTo(c.Writer)
	return nil
}
