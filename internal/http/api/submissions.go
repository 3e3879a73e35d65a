package api

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/danielgtaylor/huma/v2"

	"podium/internal/core/submission"
	"podium/internal/http/route"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

func init() {
	subject(func(a *api) {
		handleCode(a, "POST /contests/{contest}/submissions", route.Participant|route.HandIn, "Submit", a.submit,
			parameter("header", "Idempotency-Key", "Makes a repeat of the request return the first submission."), zipCharset)
		handle(a, "GET /contests/{contest}/submissions", route.Participant, "List one's own submissions, or as jury all, newest first",
			a.listSubmissions)
		handleBody(a, "PUT /contests/{contest}/submissions/{id}/ruling", route.Judge, "Ignore a submission, override its result, or undo either",
			a.rule)
		handle(a, "GET /submissions/{id}", route.Submitter, "Read a submission, with as much of its judgement as the contest shows",
			func(c *route.Call, _ *nothing) (submission.Detail, error) {
				return a.Submissions.Detail(c, c.User, c.ID("id"))
			})
		stream(a, "GET /submissions/{id}/files", route.Submitter, "Read what was submitted", "application/json", a.listSubmittedFiles,
			shaped[fileList]())
		stream(a, "GET /submissions/{id}/files/{name...}", route.Submitter, "Download a submitted file", "*/*", a.serveSubmittedFile)
		handle(a, "GET /languages", route.Anyone|route.Always, "List the languages, with their versions and flags",
			func(c *route.Call, _ *nothing) (languageList, error) {
				languages, err := a.Queue.Languages(c)
				return languageList{orEmpty(languages)}, err
			})
	})
}

type languageList struct {
	Languages []job.Language `json:"languages"`
}

type submittedFile struct {
	Name   string       `json:"name"`
	Source string       `json:"source,omitempty" doc:"The content as text."`
	Base64 encodedBytes `json:"base64,omitempty" doc:"The content as bytes, instead."`
}

// encodedBytes are in base64. Decoding checks that, so the schema only says it: its own check is a regular expression, which
// would take most of the time of a large hand-in.
type encodedBytes []byte

// Schema implements huma.SchemaProvider.
func (encodedBytes) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Extensions: map[string]any{"contentEncoding": "base64"}}
}

type fileList struct {
	Files []submittedFile `json:"files"`
}

// Code is the part of a request that holds a program or output files.
type Code struct {
	Language string          `json:"language,omitempty"`
	Source   string          `json:"source,omitempty" doc:"Short for one file in files."`
	Files    []submittedFile `json:"files,omitempty" doc:"The main file first."`
}

// request starts a submission from the code, at the moment when its body had come.
func (code Code) request(c *route.Call) (submission.Request, error) {
	request := submission.Request{
		Language: code.Language, RetryKey: c.Request.Header.Get("Idempotency-Key"), Address: c.Address(), ReceivedAt: c.ReceivedAt(),
		Charset: c.Query("charset"),
	}
	for _, file := range code.Files {
		request.Files = append(request.Files, submission.InMemory(job.File{Name: file.Name, Content: append(file.Base64, file.Source...)})...)
	}
	for _, file := range c.Attachments() {
		request.Files = append(request.Files, submission.Received(file.Name, file.Content, file.Content.Size()))
	}
	if code.Source != "" {
		if len(request.Files) > 0 {
			return request, fault.Invalid("invalid_request", "Send either source or files, not both.")
		}
		request.Files = submission.InMemory(job.File{Content: []byte(code.Source)})
	}
	return request, nil
}

var zipCharset = parameter("query", "charset", "The encoding of names in a zip of outputs that does not say it, such as gb18030.")

type submitBody struct {
	Task string `json:"task"`
	Code
	Sheet
	Flag     string `json:"flag,omitempty" doc:"In place of code, for a challenge. Blanks around it are ignored."`
	Practice bool   `json:"practice,omitempty" doc:"Keeps it off the board: for the jury, and for everyone after the end."`
}

func (a *api) submit(c *route.Call, body submitBody) (submission.View, error) {
	request, err := body.request(c)
	if err != nil {
		return submission.View{}, err
	}
	body.addTo(&request)
	request.Task, request.Flag, request.Practice = body.Task, body.Flag, body.Practice
	stored, err := a.Submissions.Submit(c, c.Seat, request)
	if err != nil {
		return submission.View{}, err
	}
	return a.Submissions.Receipt(c, c.Seat, stored)
}

type submissionQuery struct {
	submission.Filter
	db.Page
}

type submissionList struct {
	Submissions []submission.View `json:"submissions"`
	More
}

func (a *api) listSubmissions(c *route.Call, query *submissionQuery) (submissionList, error) {
	views, next, err := a.Submissions.List(c, c.Seat, query.Filter, query.Page)
	return submissionList{orEmpty(views), moreAfter(next)}, err
}

type rulingBody struct {
	Ignored bool         `json:"ignored,omitempty"`
	Verdict spec.Verdict `json:"verdict,omitempty"`
	Score   *spec.Score  `json:"score,omitempty" doc:"With a verdict; all for AC and none for the others by default."`
	Reason  string       `json:"reason"`
}

func (a *api) rule(c *route.Call, body rulingBody) (submission.View, error) {
	ruled, err := a.Submissions.Rule(c, c.Seat, c.ID("id"), event.Ruling{Ignored: body.Ignored, Verdict: body.Verdict, Score: body.Score},
		body.Reason)
	if err != nil {
		return submission.View{}, err
	}
	return a.Submissions.View(c, c.User, ruled)
}

// listSubmittedFiles writes a fileList piece by piece, since its files may be large.
func (a *api) listSubmittedFiles(c *route.Call) error {
	files, err := a.Submissions.Source(c, c.User, c.ID("id"))
	if err != nil {
		return err
	}
	c.Writer.Header().Set("Content-Type", "application/json")
	c.Stream(func(to io.Writer) error {
		// It keeps its first failure for Flush.
		out := bufio.NewWriter(to)
		fmt.Fprint(out, `{"files":[`)
		for i, file := range files {
			name, _ := json.Marshal(file.Name) // Any string can be encoded.
			fmt.Fprintf(out, `%s{"name":%s,"base64":"`, ","[:min(i, 1)], name)
			encoder := base64.NewEncoder(base64.StdEncoding, out)
			if err := errors.Join(file.CopyTo(encoder), encoder.Close()); err != nil {
				return err
			}
			fmt.Fprint(out, `"}`)
		}
		fmt.Fprintln(out, "]}")
		return out.Flush()
	})
	return nil
}

func (a *api) serveSubmittedFile(c *route.Call) error {
	files, err := a.Submissions.Source(c, c.User, c.ID("id"))
	if err != nil {
		return err
	}
	for _, file := range files {
		if file.Name != c.Path("name") {
			continue
		}
		if file.Hash != "" {
			return c.ServeBlob(spec.File{Name: file.Name, Blob: spec.Blob{Hash: file.Hash}})
		}
		content, err := file.Head(file.Size)
		if err == nil {
			c.ServeFile(file.Name, bytes.NewReader(content))
		}
		return err
	}
	return fault.NotFound("file_not_found", "The submission has no file called %s.", c.Path("name"))
}
