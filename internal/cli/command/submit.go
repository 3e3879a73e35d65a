package command

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"podium/internal/cli/client"
	"podium/internal/core/submission"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

func init() {
	register("submit", "Send a solution or a flag, and wait for its verdict.", &submitCommand{})
}

type submitCommand struct {
	Files    []string `arg:"" optional:"" help:"The solution: its files, the main one first, or a folder." type:"path"`
	Contest  string   `short:"c" help:"The contest's slug. The default is the running one that you have entered." placeholder:"SLUG"`
	Task     string   `short:"t" help:"The task's label. The default is guessed from the name of the file or its folder." placeholder:"LABEL"`
	Language string   `short:"l" help:"The language's id, if the extension does not tell." placeholder:"ID"`
	Flag     string   `help:"A flag to send, in place of files." placeholder:"TEXT"`
	Practice bool     `help:"Keep it off the board: for the jury, and for everyone after the end."`
	Yes      bool     `short:"y" help:"Do not ask before sending to a task that was guessed."`
	NoWait   bool     `help:"Print the submission's number, and do not wait for the verdict."`
	RetryKey string   `help:"The key of an earlier try whose outcome is unknown. It will not be submitted twice." placeholder:"KEY"`
	JSON     bool     `help:"Print the result as JSON."`
	zipFlags
	remoteFlags
}

type sentSubmission struct {
	Task     string     `json:"task"`
	Language string     `json:"language,omitempty"`
	Files    []job.File `json:"-"`
	Flag     string     `json:"flag,omitempty"`
	Practice bool       `json:"practice,omitempty"`
}

// form returns a submission that has files as multipart/form-data, which a server can take in without decoding it.
func (s sentSubmission) form() (client.Form, error) {
	return client.NewForm(map[string]string{"task": s.Task, "language": s.Language, "practice": strconv.FormatBool(s.Practice)}, s.Files)
}

func (c *submitCommand) Run(ctx context.Context) error {
	files, err := c.readFiles()
	if err != nil {
		return err
	}
	api, err := c.connectSignedIn()
	if err != nil {
		return err
	}
	target, err := api.contest(ctx, c.Contest)
	if err != nil {
		return err
	}
	var reply rawAnd[submission.Detail]
	body, err := c.prepare(ctx, api, target, files)
	if err == nil {
		reply, err = c.send(ctx, api, target.Slug, body)
	}
	if refusal := fault.As(err); refusal != nil && refusal.Code == "not_entered" {
		if target.Phase == score.Ended {
			return fault.Forbidden(refusal.Code, "This contest has ended. Add --practice to submit off the board, or in a virtual run.")
		}
		return fault.Forbidden(refusal.Code, "You have not entered this contest. Enter it at %s first.", api.address+contestPath(target.Slug))
	} else if err != nil {
		return err
	}
	id := reply.value.ID
	slog.Info(fmt.Sprintf("Submission %d is stored: %s/submissions/%d", id, api.address, id))
	if !c.NoWait && c.Flag == "" && !reply.value.ByHand {
		reply, err = awaitVerdict(ctx, api, id)
		if ctx.Err() != nil {
			return fault.Unavailable("verdict_unknown", "Submission %d is stored, and will be judged all the same.", id)
		} else if err != nil {
			return fault.Unavailable("verdict_unknown", "Submission %d is stored, but the wait for its verdict ended: %s", id, err.Error())
		}
	}
	switch {
	case c.JSON:
		err = printJSON(reply.raw)
	case c.NoWait:
		fmt.Println(id)
	default:
		err = printVerdict(reply.value, target)
	}
	if verdict := reply.value.Verdict; err == nil && verdict != nil && *verdict == spec.SystemError {
		return fault.Unavailable("judge_failed", "The judge failed on it. That costs you nothing, and the jury is told.")
	}
	return err
}

func (c *submitCommand) readFiles() (files []job.File, _ error) {
	if (len(c.Files) == 0) == (c.Flag == "") {
		return nil, fault.Invalid("nothing_to_submit", "Give either a file to submit or --flag.")
	}
	for _, path := range c.Files {
		read, err := readSolution(path)
		if err != nil {
			return nil, err
		}
		files = append(files, read...)
	}
	return files, nil
}

// prepare settles the task and the language, and lets a person refuse a guess before it costs a penalty.
func (c *submitCommand) prepare(ctx context.Context, api remote, target remoteContest, files []job.File) (body sentSubmission, err error) {
	var listed struct{ Tasks []remoteTask }
	if err := api.get(ctx, contestPath(target.Slug)+"/tasks", &listed); err != nil {
		return body, err
	}
	task, err := chooseTask(listed.Tasks, c.Task, c.Files)
	if err != nil {
		return body, err
	}
	body = sentSubmission{Task: task.Label, Language: c.Language, Files: files, Flag: c.Flag, Practice: c.Practice}
	if body.Language == "" && task.Kind.Traits().Sends == spec.SendsProgram && c.Flag == "" {
		var offered struct{ Languages []job.Language }
		if err := api.get(ctx, "/languages", &offered); err != nil {
			return body, err
		}
		if body.Language, err = guessLanguage(offered.Languages, target.Languages, files); err != nil {
			return body, err
		}
	}
	what := cmp.Or(strings.Join(mapped(files, func(file job.File) string { return file.Name }), ", "), "a flag")
	if body.Language != "" {
		what += " in " + body.Language
	}
	summary := fmt.Sprintf("%s to task %s (%s) of %s", what, task.Label, task.Title, target.Slug)
	if c.Task != "" || c.Yes || !isTerminal(os.Stdin) {
		slog.Info("Sending " + summary + ".")
		return body, nil
	}
	answer, err := ask(ctx, "Send "+summary+"? [Y/n]")
	answer = strings.ToLower(strings.TrimSpace(answer))
	if err == nil && !strings.HasPrefix("yes", answer) {
		err = fault.Invalid("declined", "Nothing was sent.")
	}
	return body, err
}

// send repeats the request under one key, so that a reply which is lost never costs a second attempt.
func (c *submitCommand) send(
	ctx context.Context, api remote, slug string, body sentSubmission,
) (reply rawAnd[submission.Detail], err error) {
	key := cmp.Or(c.RetryKey, rand.Text())
	var sent any = body
	if len(body.Files) > 0 {
		if sent, err = body.form(); err != nil {
			return reply, err
		}
	}
	err = keepTrying(ctx, func() error {
		return api.WithKey(key).Call(ctx, http.MethodPost, contestPath(slug)+"/submissions?"+c.query(), sent, &reply)
	})
	if client.MayPass(err) && !fault.Is(err, fault.KindTooFast) {
		// The cause is flattened, or an interrupt would be reported in place of the key.
		return reply, errors.Join(
			errors.New(err.Error()),
			fault.Unavailable("outcome_unknown",
				"It may or may not have been stored. To find out safely, run the same command with --retry-key %s.", key),
		)
	}
	return reply, err
}

func awaitVerdict(ctx context.Context, api remote, id int64) (reply rawAnd[submission.Detail], err error) {
	const firstWait, longestWait = 100 * time.Millisecond, 2 * time.Second
	var told submission.Status
	for wait := firstWait; ; wait = min(wait*5/4, longestWait) {
		err := keepTrying(ctx, func() error { return api.get(ctx, fmt.Sprint("/submissions/", id), &reply) })
		status := reply.value.Status
		if err != nil || status == submission.Done {
			return reply, err
		}
		if status != told {
			slog.Info(
				cmp.Or(
					map[submission.Status]string{submission.Pending: "Waiting for a worker.", submission.Judging: "Judging."}[status],
					string(status),
				),
			)
			told, wait = status, firstWait
		}
		if err := pause(ctx, wait); err != nil {
			return reply, err
		}
	}
}
