package api

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/http/route"
	"podium/internal/model/event"
	"podium/internal/standings/score"
	"podium/internal/store/db"
)

// maxSettingsBytes holds the longest description, also if JSON escapes each of its characters.
const maxSettingsBytes = 2 << 20

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /contests", route.Staff, "Create a contest, with the caller on its jury", a.createContest,
			bodyLimit(maxSettingsBytes))
		handle(a, "GET /contests", route.Anyone, "List the contests that the caller may read, newest first", a.listContests)
		handle(a, "GET /contests/{contest}", route.Reader|route.HandIn, "Read a contest", func(c *route.Call, _ *nothing) (contestReply, error) {
			reply := contestOf(c.Seat.Contest, c.Seat.Observes())
			reply.Entrant = c.Seat.EntrantID()
			return reply, nil
		})
		handleBody(a, "PATCH /contests/{contest}", route.Judge, "Change a contest", a.updateContest, bodyLimit(maxSettingsBytes))

		for _, step := range []struct {
			path, summary string
			take          func(*contest.Service, context.Context, *contest.Seat) (*contest.Contest, error)
		}{
			{"start", "Start the contest now, and keep its length", (*contest.Service).StartNow},
			{"freeze", "Freeze the board now", (*contest.Service).FreezeNow},
			{"end", "End the contest now", (*contest.Service).EndNow},
			{"unfreeze", "Show everyone what the freeze hides", (*contest.Service).Unfreeze},
		} {
			handleBody(a, "POST /contests/{contest}/"+step.path, route.Judge, step.summary, func(c *route.Call, _ nothing) (contestReply, error) {
				return forJury(step.take(a.Contests, c, c.Seat))
			})
		}
		handleBody(a, "POST /contests/{contest}/pause", route.Judge, "Stop the clock",
			func(c *route.Call, body reasonBody) (contestReply, error) {
				return forJury(a.Contests.Pause(c, c.Seat, body.Reason))
			})
		handleBody(a, "POST /contests/{contest}/resume", route.Judge, "Start the clock again",
			func(c *route.Call, body reasonBody) (contestReply, error) {
				return forJury(a.Contests.Resume(c, c.Seat, body.Reason))
			})
		handleBody(a, "POST /contests/{contest}/pauses", route.Judge, "Remove an interval from contest time",
			func(c *route.Call, body intervalBody) (contestReply, error) {
				return forJury(a.Contests.RemoveInterval(c, c.Seat, body.From, body.Until, body.Reason))
			}, onlyOnce)
		handleBody(a, "POST /contests/{contest}/pauses/{number}/restore", route.Judge, "Put a pause, counted from 1, back into contest time",
			func(c *route.Call, body reasonBody) (contestReply, error) {
				return forJury(a.Contests.RestoreInterval(c, c.Seat, c.ID("number"), body.Reason))
			})
	})
}

type reasonBody struct {
	Reason string `json:"reason" doc:"For the audit log."`
}

type intervalBody struct {
	From   time.Time `json:"from"`
	Until  time.Time `json:"until"`
	Reason string    `json:"reason"`
}

type contestReply struct {
	contest.Settings
	Phase  score.Phase   `json:"phase" doc:"upcoming, running, paused or ended."`
	Pauses []event.Pause `json:"pauses,omitempty"`
	// Entrant is set only where one contest is read.
	Entrant int64 `json:"entrant,omitempty" doc:"The id of the caller's entrant."`
}

func contestOf(c *contest.Contest, jury bool) contestReply {
	reply := contestReply{Settings: c.Settings, Phase: c.Phase(), Pauses: c.Pauses}
	reply.Entry, reply.Feedback = c.EntryMode(), c.FeedbackLevel()
	if !jury {
		reply.EntryCode = ""
	}
	return reply
}

func forJury(c *contest.Contest, err error) (contestReply, error) {
	if err != nil {
		return contestReply{}, err
	}
	return contestOf(c, true), nil
}

func (a *api) createContest(c *route.Call, body draft[contest.Settings]) (contestReply, error) {
	settings := contest.DefaultSettings()
	if err := merge(body, &settings, contest.DefaultSettings()); err != nil {
		return contestReply{}, err
	}
	return forJury(a.Contests.Create(c, c.User, settings))
}

func (a *api) updateContest(c *route.Call, body patch[contest.Settings]) (contestReply, error) {
	return forJury(a.Contests.Update(c, c.Seat, func(settings *contest.Settings) error {
		shown := *settings
		shown.Entry, shown.Feedback = settings.EntryMode(), settings.FeedbackLevel()
		return merge(body, settings, contest.DefaultSettings(), shown)
	}))
}

type contestList struct {
	Contests []contestReply `json:"contests"`
	More
}

func (a *api) listContests(c *route.Call, page *db.Page) (contestList, error) {
	contests, next, err := a.Contests.List(c, c.User, *page)
	return contestList{each(contests, func(listed *contest.Contest) contestReply { return contestOf(listed, false) }), moreAfter(next)}, err
}
