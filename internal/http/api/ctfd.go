package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/ctf/ctfdapi"
	"podium/internal/http/route"
	"podium/internal/store/prepared"
	"podium/internal/text/fault"
)

// CTFd's API has shapes of its own, so its routes are not in the OpenAPI document.
func init() {
	subject(func(a *api) {
		a.addCTFdPlay()
		a.addCTFdAccounts()
		// Some tools put a file's path after the contest's address, and others after the host alone.
		for _, path := range []string{"/files/{contest}", "/ctfd/{contest}/files/{again}"} {
			a.table.Handle(route.Route{Method: http.MethodGet, Path: path + "/{challenge}/{name...}", Access: route.Reader},
				a.serveCTFdFile, refuseCTFd)
		}
		a.table.Handle(route.Route{Path: "/ctfd/", Access: route.Anyone | route.Always}, func(c *route.Call) error {
			return fault.NotFound("route_not_found", "The players' side of CTFd's API has no route %s here.", c.Request.URL.Path)
		}, refuseCTFd)
	})
}

func (a *api) ctfdRoute(pattern string, access route.Access, run route.Handler) {
	method, path, _ := strings.Cut(pattern, " ")
	a.table.Handle(route.Route{Method: method, Path: "/ctfd/{contest}/api/v1" + path, Access: access}, run, refuseCTFd)
}

func (a *api) ctfd(pattern string, access route.Access, run func(*route.Call) (ctfdapi.Reply, error)) {
	a.ctfdRoute(pattern, access, func(c *route.Call) error {
		reply, err := run(c)
		if err == nil {
			writeCTFd(c, http.StatusOK, reply)
		}
		return err
	})
}

func (a *api) ctfdShared(pattern string, run func(*route.Call) (*prepared.JSON, error)) {
	a.ctfdRoute(pattern, route.Spectator, func(c *route.Call) error {
		reply, err := run(c)
		if err == nil {
			c.ServeData(reply)
		}
		return err
	})
}

func (a *api) addCTFdPlay() {
	type reply = ctfdapi.Reply
	a.ctfd("GET /challenges", route.Reader, func(c *route.Call) (reply, error) { return a.CTFd.Challenges(c, c.Seat) })
	a.ctfd("GET /challenges/{challenge}", route.Reader,
		func(c *route.Call) (reply, error) { return a.CTFd.Challenge(c, c.Seat, c.ID("challenge")) })
	a.ctfd("GET /challenges/{challenge}/solves", route.Spectator,
		func(c *route.Call) (reply, error) { return a.CTFd.Solves(c, c.Seat, c.ID("challenge")) })
	a.ctfd("POST /challenges/attempt", route.Participant, func(c *route.Call) (reply, error) {
		body, err := readCTFdBody(c)
		if err != nil {
			return reply{}, err
		}
		return a.CTFd.Attempt(c, c.Seat, int64(body.Challenge), submission.Request{
			Flag: body.Submission, RetryKey: c.Request.Header.Get(retryHeader), Address: c.Address(), ReceivedAt: c.ReceivedAt(),
		})
	})
	a.ctfd("GET /hints/{hint}", route.Reader, func(c *route.Call) (reply, error) { return a.CTFd.Hint(c, c.Seat, c.ID("hint")) })
	a.ctfd("POST /unlocks", route.Participant, func(c *route.Call) (reply, error) {
		body, err := readCTFdBody(c)
		if err != nil {
			return reply{}, err
		}
		return a.CTFd.Unlock(c, c.Seat, body.Type, int64(body.Target))
	})
	a.ctfd("GET /notifications", route.Reader, func(c *route.Call) (reply, error) {
		since, err := c.Number("since_id")
		if err != nil {
			return reply{}, err
		}
		list, err := a.CTFd.Notifications(c, c.Seat, since)
		c.Writer.Header().Set("Result-Count", strconv.Itoa(len(list)))
		return reply{Success: true, Data: list}, err
	})
	a.ctfd("GET /notifications/{id}", route.Reader, func(c *route.Call) (reply, error) { return a.CTFd.Notification(c, c.Seat, c.ID("id")) })
}

func (a *api) addCTFdAccounts() {
	type reply = ctfdapi.Reply
	a.ctfdShared("GET /scoreboard", func(c *route.Call) (*prepared.JSON, error) { return a.CTFd.Scoreboard(c, c.Seat) })
	a.ctfdShared("GET /scoreboard/top/{count}", func(c *route.Call) (*prepared.JSON, error) {
		bracket, err := c.Number("bracket_id")
		if err != nil {
			return nil, err
		}
		return a.CTFd.Top(c, c.Seat, c.ID("count"), bracket)
	})
	a.ctfd("GET /brackets", route.Reader, func(c *route.Call) (reply, error) { return a.CTFd.Brackets(c, c.Seat) })
	a.ctfd("GET /users/me", route.Participant, func(c *route.Call) (reply, error) { return a.CTFd.Me(c, c.Seat) })
	for _, mode := range []string{"users", "teams"} {
		// Only the contest's own kind of account can be listed or looked up.
		inMode := func(pattern string, access route.Access, run func(*route.Call) (reply, error)) {
			a.ctfd("GET /"+mode+pattern, access, func(c *route.Call) (reply, error) {
				if ctfdapi.Mode(c.Seat) != mode {
					return reply{}, fault.NotFound("other_mode", "The accounts of this contest are under /%s.", ctfdapi.Mode(c.Seat))
				}
				return run(c)
			})
		}
		inMode("", route.Spectator, a.listCTFdAccounts)
		inMode("/{id}", route.Spectator, func(c *route.Call) (reply, error) { return a.CTFd.Account(c, c.Seat, c.ID("id")) })
		for _, deeds := range []string{"solves", "awards"} {
			inMode("/{id}/"+deeds, route.Spectator,
				func(c *route.Call) (reply, error) { return a.CTFd.Deeds(c, c.Seat, c.ID("id"), deeds == "solves") })
			a.ctfdOwn("GET /"+mode+"/me/"+deeds,
				func(c *route.Call) (reply, error) {
					return a.CTFd.Deeds(c, c.Seat, c.Seat.EntrantID(), deeds == "solves")
				})
		}
	}
	a.ctfdOwn("GET /teams/me", func(c *route.Call) (reply, error) { return a.CTFd.Account(c, c.Seat, c.Seat.EntrantID()) })
}

// ctfdOwn registers a route about the caller's entrant.
func (a *api) ctfdOwn(pattern string, run func(*route.Call) (ctfdapi.Reply, error)) {
	a.ctfd(pattern, route.Participant, func(c *route.Call) (ctfdapi.Reply, error) {
		if c.Seat.Entrant == nil {
			return ctfdapi.Reply{}, contest.ErrNotEntered
		}
		return run(c)
	})
}

func (a *api) listCTFdAccounts(c *route.Call) (ctfdapi.Reply, error) {
	page, pageErr := c.Number("page")
	perPage, err := c.Number("per_page")
	if err := cmp.Or(pageErr, err); err != nil {
		return ctfdapi.Reply{}, err
	}
	return a.CTFd.Accounts(c, c.Seat, page, perPage)
}

func (a *api) serveCTFdFile(c *route.Call) error {
	placed, err := a.CTFd.Problem(c, c.Seat, c.ID("challenge"))
	if err != nil {
		return err
	}
	return a.serveProblemFile(c, placed)
}

// ctfdBody is an attempt or an unlock.
type ctfdBody struct {
	Challenge  ctfdapi.ID `json:"challenge_id"`
	Submission string     `json:"submission"`
	Target     ctfdapi.ID `json:"target"`
	Type       string     `json:"type"`
}

// readCTFdBody takes JSON or, as CTFd does for an attempt, a form.
func readCTFdBody(c *route.Call) (body ctfdBody, _ error) {
	text, err := c.ReceiveJSON(route.BodyLimits{Bytes: 64 << 10, Values: 1000})
	if err != nil {
		return body, err
	}
	if form, _ := url.ParseQuery(string(text)); !json.Valid(text) && form.Has("challenge_id") {
		body.Submission = form.Get("submission")
		return body, body.Challenge.UnmarshalJSON([]byte(form.Get("challenge_id")))
	}
	if err := json.Unmarshal(text, &body); err != nil {
		return body, fault.Invalid("invalid_request", "The request is not valid (%s).", err.Error())
	}
	return body, nil
}

func writeCTFd(c *route.Call, status int, body any) {
	c.Writer.Header().Set("Content-Type", "application/json")
	c.Writer.WriteHeader(status)
	_ = json.NewEncoder(c.Writer).Encode(body)
}

var (
	// attemptStatuses holds the refusals of an attempt that CTFd gives as its result.
	attemptStatuses = map[string]string{
		"signed_out": "authentication_required", "contest_paused": "paused", "submitting_stopped": "paused",
		"too_many_submissions": "ratelimited", "no_attempts_left": "ratelimited",
	}
	// ctfdErrorKeys holds those that it gives under a key of its own.
	ctfdErrorKeys = map[string]string{"hint_locked": "requirements", "already_unlocked": "target", "unknown_target": "type"}
)

// refuseCTFd has 400 for bad input, and 403 for a visitor and for what the contest's state forbids.
func refuseCTFd(c *route.Call, refusal *fault.Error) {
	status, message := refusal.Kind.Status(), c.Language().Refusal(refusal)
	switch {
	case refusal.Kind == fault.KindInvalid:
		status = http.StatusBadRequest
	case refusal.Kind == fault.KindConflict, refusal.Code == "signed_out":
		status = http.StatusForbidden
	}
	if result := attemptStatuses[refusal.Code]; result != "" && strings.HasSuffix(c.Request.Pattern, "/attempt") {
		writeCTFd(c, status, ctfdapi.Reply{Success: true, Data: ctfdapi.Object{"status": result, "message": message}})
		return
	}
	writeCTFd(c, status, ctfdapi.Object{
		"success": false, "message": message, "code": refusal.Code, "errors": ctfdapi.Object{ctfdErrorKeys[refusal.Code]: []string{message}},
	})
}
