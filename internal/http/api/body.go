package api

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"reflect"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"podium/internal/core/submission"
	"podium/internal/http/route"
)

// usualLimits hold a JSON body unless its route says otherwise.
var usualLimits = route.BodyLimits{Bytes: 1 << 20, Values: 50_000}

// intake says how a route with a JSON body takes it in.
type intake struct {
	limits route.BodyLimits
	// formFields, unless nil, lets the body be a form with files instead. It holds the schema's fields.
	formFields map[string]*huma.Schema
}

func intakeOf(op *huma.Operation) *intake {
	taken, _ := op.Metadata["intake"].(*intake)
	return taken
}

// takesJSON is the first option of a route with a JSON body. The route's table reads and bounds it, and huma only decodes.
func takesJSON(op *huma.Operation) {
	op.MaxBodyBytes, op.BodyReadTimeout = -1, -1
	op.Metadata["intake"] = &intake{limits: usualLimits}
}

// bodyLimit raises the bytes that a route's JSON may have.
func bodyLimit(bytes int64) option {
	return func(op *huma.Operation) { intakeOf(op).limits.Bytes = bytes }
}

// valueLimit raises the number of values that a route's JSON may have.
func valueLimit(values int64) option {
	return func(op *huma.Operation) { intakeOf(op).limits.Values = values }
}

// handleCode is handleBody for a body with a Code. It may also come as multipart/form-data, with a field for each of the
// others and a part for each file, which then never has to fit in memory.
func handleCode[B, O any](
	a *api, pattern string, access route.Access, summary string, run func(*route.Call, B) (O, error), options ...option,
) {
	// JSON holds files escaped or in base64, and so takes less of them.
	const mostJSONBytes = 32 << 20
	fields := map[string]*huma.Schema{}
	handleBody(a, pattern, access, summary, run, append(options, bodyLimit(mostJSONBytes), func(op *huma.Operation) {
		intakeOf(op).formFields = fields
	})...)
	shape := a.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[B](), false, "")
	maps.Copy(fields, shape.Properties)
	fields["files"] = &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	_, path, _ := strings.Cut(pattern, " ")
	a.huma.OpenAPI().Paths[path].Post.RequestBody.Content["multipart/form-data"] = &huma.MediaType{
		Schema: &huma.Schema{Type: huma.TypeObject, Properties: fields, Required: shape.Required},
	}
}

// receive takes the call's body in, and leaves its JSON in the request for huma.
func (in *intake) receive(c *route.Call) (err error) {
	var text []byte
	if in.formFields != nil && c.SendsForm() {
		text, err = in.receiveForm(c)
	} else {
		text, err = c.ReceiveJSON(in.limits)
	}
	// The server must still see a body that was refused unread, or it would wait for more of it before answering.
	if err == nil {
		c.Request.Body = &readOnce{text}
	}
	return err
}

func (in *intake) receiveForm(c *route.Call) ([]byte, error) {
	const roomForFields = 2 << 20
	texts, err := c.ReceiveForm(submission.MaxBytes+roomForFields, submission.MaxFiles+len(in.formFields))
	if err != nil {
		return nil, err
	}
	fields := make(map[string]any, len(texts))
	for name, text := range texts {
		fields[name] = text
		if flag, err := strconv.ParseBool(text); err == nil && in.formFields[name] != nil && in.formFields[name].Type == huma.TypeBoolean {
			fields[name] = flag
		}
	}
	c.Request.Header.Set("Content-Type", "application/json")
	return json.Marshal(fields)
}

// readOnce is a body that lets go of its text when it has been read, and gives it in one write: a buffer that grew
// by doubling would take up to three times the room.
type readOnce struct{ text []byte }

func (r *readOnce) Read(into []byte) (int, error) {
	count, err := bytes.NewReader(r.text).Read(into)
	r.text = r.text[count:]
	return count, err
}

func (r *readOnce) WriteTo(to io.Writer) (int64, error) {
	return bytes.NewReader(r.text).WriteTo(to)
}

func (r *readOnce) Close() error {
	r.text = nil
	return nil
}
