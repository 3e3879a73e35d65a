package api

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"podium/internal/http/route"
	"podium/internal/text/fault"
)

const problemType = "application/problem+json"

// problemDocument is an error as RFC 9457 has it.
type problemDocument struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code" doc:"A stable name for programs to match on."`
	Detail string `json:"detail" doc:"For people, in the language of Accept-Language."`
	// The rest comes with some conflicts.
	Stored   map[string]any `json:"stored,omitempty" doc:"The stored values that differ from the expected ones."`
	GoOnWith string         `json:"go_on_with,omitempty" doc:"The same request goes on if this parameter is true in its query."`
}

func (p *problemDocument) Error() string             { return p.Detail }
func (p *problemDocument) GetStatus() int            { return p.Status }
func (p *problemDocument) ContentType(string) string { return problemType }

func problemOf(c *route.Call, refusal *fault.Error) *problemDocument {
	status := refusal.Kind.Status()
	if status == http.StatusUnauthorized && c.Writer.Header().Get("WWW-Authenticate") == "" {
		c.Writer.Header().Set("WWW-Authenticate", "Bearer")
	}
	return &problemDocument{
		Title: http.StatusText(status), Status: status, Code: refusal.Code, Detail: c.Language().Refusal(refusal), GoOnWith: refusal.GoOnWith,
	}
}

// Refuse answers with a problem document.
func Refuse(c *route.Call, refusal *fault.Error) {
	document := problemOf(c, refusal)
	c.Writer.Header().Del("Content-Disposition")
	c.Writer.Header().Set("Content-Type", problemType)
	c.Writer.WriteHeader(document.Status)
	_ = json.NewEncoder(c.Writer).Encode(document)
}

func init() {
	// Otherwise {"Title": ...} would pass the check of a PATCH and then change nothing.
	huma.ValidateStrictCasing = true
	// This one only tells huma the shape of errors, for OpenAPI.
	huma.NewError = func(status int, message string, _ ...error) huma.StatusError {
		return &problemDocument{Status: status, Detail: message}
	}
	huma.NewErrorWithContext = func(ctx huma.Context, status int, message string, causes ...error) huma.StatusError {
		c := callOf(ctx.Context())
		return problemOf(c, c.Refusal(explainUnreadable(status, message, causes)))
	}
}

// explainUnreadable turns huma's complaint about a request into a refusal.
func explainUnreadable(status int, message string, causes []error) error {
	const mostCauses, longestCause = 5, 300
	var details []string
	for _, cause := range causes[:min(len(causes), mostCauses)] {
		text := cause.Error()
		// The value is left out: it may be a password, or megabytes of source.
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			text = strings.TrimPrefix(detail.Location, "body.") + ": " + detail.Message
		}
		details = append(details, text[:min(len(text), longestCause)])
	}
	if len(details) > 0 {
		message = strings.Join(details, "; ")
	}
	switch {
	case status == http.StatusRequestEntityTooLarge:
		return fault.TooLarge("too_large", "The request is too large (%s).", message)
	case status == http.StatusUnsupportedMediaType:
		return fault.Invalid("invalid_request", "Send the body as JSON, with Content-Type: application/json.")
	case status >= http.StatusInternalServerError:
		return errors.New(message)
	}
	return fault.Invalid("invalid_request", "The request is not valid (%s).", message)
}
