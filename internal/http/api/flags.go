package api

import (
	"podium/internal/ctf/challenge"
	"podium/internal/ctf/flagcheck"
	"podium/internal/format/sheet"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/store/db"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /contests/{contest}/tasks/{label}/hints/{number}", route.Participant, "Buy a hint, once, and read it",
			func(c *route.Call, body hintBody) (challenge.Hint, error) {
				return a.Challenges.BuyHint(c, c.Seat, c.Path("label"), challenge.ByNumber(c.ID("number")), body.Cost)
			})
		handleBody(a, "POST /contests/{contest}/tasks/{label}/hints/by-id/{id}", route.Participant, "Buy a hint by its id, once, and read it",
			func(c *route.Call, body hintBody) (challenge.Hint, error) {
				return a.Challenges.BuyHint(c, c.Seat, c.Path("label"), challenge.ByID(c.ID("id")), body.Cost)
			})
		handleBody(a, "POST /contests/{contest}/tasks/{label}/recheck", route.Judge, "Check a task's stored flags against its present ones",
			func(c *route.Call, body recheckBody) (flagcheck.Rechecked, error) {
				return a.Flags.Recheck(c, c.Seat, c.Path("label"), body.Reason, body.Preview)
			})
		handle(a, "GET /contests/{contest}/team-flags", route.Observer, "List each entrant's own flags",
			func(c *route.Call, query *teamFlagQuery) (teamFlagList, error) {
				flags, err := a.Challenges.TeamFlags(c, c.Seat, query.Task)
				return teamFlagList{orEmpty(flags)}, err
			})
		stream(a, "GET /contests/{contest}/team-flags.csv", route.Observer, "Download each entrant's own flags", "text/csv", a.exportTeamFlags,
			parameter("query", "task", "Only those of this task."))
		handle(a, "GET /contests/{contest}/shared-flags", route.Observer, "List who sent another entrant's flag, newest first",
			func(c *route.Call, page *db.Page) (sharingList, error) {
				found, next, err := a.Flags.SharedFlags(c, c.Seat, *page)
				return sharingList{orEmpty(found), moreAfter(next)}, err
			})
	})
}

type hintBody struct {
	Cost *spec.Score `json:"cost,omitempty" doc:"If the hint costs anything else by now, it is not bought."`
}

type recheckBody struct {
	Reason  string `json:"reason,omitempty" doc:"Needed unless it is a preview."`
	Preview bool   `json:"preview,omitempty" doc:"Only counts what would change."`
}

type teamFlagQuery struct {
	Task string `query:"task" doc:"Only those of this task."`
}

type teamFlagList struct {
	Flags []challenge.TeamFlag `json:"flags"`
}

type sharingList struct {
	Shared []flagcheck.Sharing `json:"shared"`
	More
}

func (a *api) exportTeamFlags(c *route.Call) error {
	flags, err := a.Challenges.TeamFlags(c, c.Seat, c.Query("task"))
	if err != nil {
		return err
	}
	rows := each(flags, func(flag challenge.TeamFlag) []any { return []any{flag.Task, flag.Entrant, flag.Name, flag.Flag} })
	return downloadCSV(c, c.Seat.Slug+"-team-flags.csv", sheet.Table{Header: []string{"task", "entrant", "name", "flag"}, Rows: rows})
}
