package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/format/clics"
	"podium/internal/format/jsonfile"
	"podium/internal/hall/clicsapi"
	"podium/internal/http/route"
	"podium/internal/text/fault"
)

// These are what teams send through the Contest API, and what DOMjudge's submit script calls.
func init() {
	subject(func(a *api) {
		add := func(method, path string, access route.Access, status int, run func(*route.Call) (any, error)) {
			a.table.Handle(route.Route{Method: method, Path: path, Access: access}, func(c *route.Call) error {
				body, err := run(c)
				if err == nil {
					writeClics(c, status, body)
				}
				return err
			}, refuseClics)
		}
		const ofClics, ofDOMjudge = route.ClicsPrefix + "/contests/{contest}/", route.DOMjudgePrefix + "/{contest}/"
		add(http.MethodPost, ofClics+"submissions", route.Participant, http.StatusCreated, func(c *route.Call) (any, error) {
			posted, err := a.submitThroughClics(c)
			return posted.Object, err
		})
		add(http.MethodPost, ofClics+"clarifications", route.Participant, http.StatusCreated, a.askThroughClics)

		add(http.MethodGet, route.DOMjudgePrefix, route.SignedIn|route.InExams, http.StatusOK, func(c *route.Call) (any, error) {
			open, err := a.Clics.OpenContests(c, c.User)
			return each(open, func(host *contest.Contest) map[string]string {
				return map[string]string{"id": host.Slug, "shortname": host.Slug, "name": host.Title}
			}), err
		})
		add(http.MethodGet, ofDOMjudge+"languages", route.Participant, http.StatusOK, func(c *route.Call) (any, error) {
			languages, err := a.Clics.Languages(c, c.Seat)
			return orEmpty(languages), err
		})
		add(http.MethodGet, ofDOMjudge+"problems", route.Participant, http.StatusOK, func(c *route.Call) (any, error) {
			tasks, err := a.Tasks.List(c, c.Seat)
			return each(tasks, func(task tasklist.Standing) map[string]string {
				return map[string]string{"id": task.Label, "label": task.Label, "name": task.Problem.Title}
			}), err
		})
		add(http.MethodPost, ofDOMjudge+"submissions", route.Participant, http.StatusOK, func(c *route.Call) (any, error) {
			posted, err := a.submitThroughClics(c)
			// Python before 3.11 cannot read the zone Z.
			return map[string]string{"id": posted.ID, "time": posted.At.Local().Format("2006-01-02T15:04:05.000-07:00")}, err
		})
	})
}

// submitThroughClics takes the specification's JSON, or DOMjudge's form.
func (a *api) submitThroughClics(c *route.Call) (clicsapi.Posted, error) {
	var post clicsapi.SubmissionPost
	if c.SendsForm() {
		const roomForFields = 16
		fields, err := c.ReceiveForm(clics.MaxSourceBytes, submission.MaxFiles+roomForFields)
		if err != nil {
			return clicsapi.Posted{}, err
		}
		post.ProblemID, post.LanguageID = cmp.Or(fields["problem"], fields["problem_id"]), cmp.Or(fields["language"], fields["language_id"])
		post.TeamID = fields["team_id"]
	} else if err := receiveClics(c, route.BodyLimits{Bytes: 2 * clics.MaxSourceBytes, Values: usualLimits.Values}, &post); err != nil {
		return clicsapi.Posted{}, err
	}
	request, err := Code{}.request(c)
	if err != nil {
		return clicsapi.Posted{}, err
	}
	posted, err := a.Clics.Submit(c, c.Seat, post, request)
	if err == nil {
		locate(c, "submissions", posted)
	}
	return posted, err
}

func (a *api) askThroughClics(c *route.Call) (any, error) {
	var post clicsapi.ClarificationPost
	if err := receiveClics(c, usualLimits, &post); err != nil {
		return nil, err
	}
	posted, err := a.Clics.Ask(c, c.Seat, post)
	if err == nil {
		locate(c, "clarifications", posted)
	}
	return posted.Object, err
}

// receiveClics ignores unknown properties, as the specification asks.
func receiveClics(c *route.Call, limits route.BodyLimits, into any) error {
	text, err := c.ReceiveJSON(limits)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fault.Invalid("invalid_request", "The request is not valid (%s).", jsonfile.Cause(err))
	}
	return nil
}

func locate(c *route.Call, collection string, posted clicsapi.Posted) {
	c.Writer.Header().Set("Location", route.ClicsPrefix+"/contests/"+url.PathEscape(c.Seat.Slug)+"/"+collection+"/"+posted.ID)
}
