package api

import (
	"cmp"
	"io"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"podium/internal/core/enrolment"
	"podium/internal/hall/balloon"
	"podium/internal/hall/printing"
	"podium/internal/http/route"
	"podium/internal/text/fault"
)

func init() {
	const balloons, printouts = "/contests/{contest}/balloons", "/contests/{contest}/printouts"
	subject(func(a *api) {
		stream(a, "GET "+balloons, route.Observer, "List the balloons", "application/json", a.listBalloons, shaped[balloon.List](),
			func(op *huma.Operation) { op.Parameters = append(op.Parameters, frozenParameter) })
		handleBody(a, "PUT "+balloons+"/{id}/{task}", route.Judge, "Hand out an entrant's balloon for a task",
			func(c *route.Call, _ nothing) (nothing, error) {
				return nothing{}, a.Balloons.HandOut(c, c.Seat, c.ID("id"), c.Path("task"))
			})
		handle(a, "DELETE "+balloons+"/{id}/{task}", route.Judge, "Make a balloon due again", func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Balloons.TakeBack(c, c.Seat, c.ID("id"), c.Path("task"))
		})

		handle(a, "GET /contests/{contest}/printing", route.Participant, "Read whether and how much entrants may print",
			func(c *route.Call, _ *nothing) (printing.Rules, error) {
				return a.Printing.Rules(c, c.Seat.ID)
			})
		handleBody(a, "PUT /contests/{contest}/printing", route.Judge, "Set whether and how much entrants may print",
			func(c *route.Call, rules printing.Rules) (nothing, error) {
				return nothing{}, a.Printing.SetRules(c, c.Seat, rules)
			})
		handleBody(a, "POST "+printouts, route.Participant, "Print a text", func(c *route.Call, body printBody) (printing.Printout, error) {
			return a.Printing.Send(c, c.Seat, body.Name, body.Text)
		}, onlyOnce)
		handle(a, "GET "+printouts, route.Participant, "List one's own printouts, or as jury all",
			func(c *route.Call, filter *printing.Filter) (printoutList, error) {
				listed, next, err := a.Printing.List(c, c.Seat, *filter)
				return printoutList{orEmpty(listed), moreAfter(next)}, err
			})
		stream(a, "GET "+printouts+"/{id}/text", route.Observer, "Read a printout as the printer gets it", "text/plain", a.readPrintout)
		handleBody(a, "PATCH "+printouts+"/{id}", route.Judge, "Print, deliver or reject a printout",
			func(c *route.Call, body patch[printoutStatusBody]) (printing.Printout, error) {
				return a.Printing.Move(c, c.Seat, c.ID("id"), func(status *printing.Status) error {
					moved := printoutStatusBody{*status}
					err := merge(body, &moved, printoutStatusBody{})
					*status = moved.Status
					return err
				})
			})

		handleBody(a, "POST /contests/{contest}/passwords", route.Judge, "Give new passwords to accounts that the contest's lists made",
			func(c *route.Call, body renewPasswordsBody) (slipList, error) {
				slips, err := a.Enrolment.RenewPasswords(c, c.Seat, body.Entrant)
				return slipList{slips}, err
			})
	})
}

type printBody struct {
	Name string `json:"name,omitempty" doc:"A file's name, for the banner."`
	Text string `json:"text"`
}

type printoutStatusBody struct {
	Status printing.Status `json:"status" enum:"queued,delivered,rejected"`
}

type printoutList struct {
	Printouts []printing.Printout `json:"printouts"`
	More
}

func (a *api) readPrintout(c *route.Call) error {
	text, err := a.Printing.Sheet(c, c.Seat, c.ID("id"))
	if err == nil {
		c.Writer.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(c.Writer, text)
	}
	return err
}

type renewPasswordsBody struct {
	Entrant int64 `json:"entrant,omitempty" doc:"The id of the only entrant whose members get them."`
}

type slipList struct {
	Slips []enrolment.Slip `json:"slips"`
}

var frozenParameter = &huma.Param{
	Name: "frozen", In: "query", Description: "Include the solves that the public board hides.",
	Schema: &huma.Schema{Type: huma.TypeBoolean},
}

func (a *api) listBalloons(c *route.Call) error {
	withFrozen, err := strconv.ParseBool(cmp.Or(c.Query("frozen"), "false"))
	if err != nil {
		return fault.Invalid("invalid_request", "The request is not valid (%s).", "query.frozen: invalid boolean")
	}
	listing, err := a.Balloons.List(c, c.Seat, withFrozen)
	if err != nil {
		return err
	}
	reply, err := listing.Reply()
	if err == nil {
		c.ServeData(reply)
	}
	return err
}
