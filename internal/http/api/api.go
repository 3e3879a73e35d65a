// Package api holds the JSON routes under /api/v1, which the pages' forms call too. A handler reads
// its input, calls one service and shapes the reply: it has no SQL and no rules. Each file
// registers the routes of one subject.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/store/db"
	"podium/internal/store/retry"
	"podium/internal/text/fault"
)

const prefix = "/api/v1"

// api is what handlers reach the site through.
type api struct {
	*site.Site
	table *route.Table
	huma  huma.API
}

var subjects []func(*api)

// subject has a file's routes registered with every site.
func subject(register func(*api)) { subjects = append(subjects, register) }

// Register adds the API's routes to a table.
func Register(table *route.Table, s *site.Site) {
	a := &api{Site: s, table: table}
	a.huma = huma.NewAPI(config(), adapter{table, s.Retries})
	for _, register := range subjects {
		register(a)
	}

	document := sync.OnceValues(func() ([]byte, error) { return json.Marshal(a.huma.OpenAPI()) })
	stream(a, "GET /openapi.json", route.Anyone|route.Always, "Describe this API", "application/json", func(c *route.Call) error {
		text, err := document()
		if err == nil {
			c.Writer.Header().Set("Content-Type", "application/json")
			_, _ = c.Writer.Write(text)
		}
		return err
	})
	table.Handle(route.Route{Path: "/api/", Access: route.Anyone | route.Always}, func(c *route.Call) error {
		return fault.NotFound("route_not_found", "There is no route %s %s. See /api/v1/openapi.json.", c.Request.Method, c.Request.URL.Path)
	}, Refuse)
}

func config() huma.Config {
	schemas := huma.NewMapRegistry("#/components/schemas/", schemaName)
	schemas.RegisterTypeAlias(reflect.TypeFor[spec.Score](), reflect.TypeFor[float64]())
	schemas.RegisterTypeAlias(reflect.TypeFor[db.Time](), reflect.TypeFor[time.Time]())
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info:    &huma.Info{Title: "Podium", Version: "1"},
			Servers: []*huma.Server{{URL: prefix}},
			Components: &huma.Components{Schemas: schemas, SecuritySchemes: map[string]*huma.SecurityScheme{
				"token": {Type: "http", Scheme: "bearer"},
			}},
		},
		Formats:       huma.DefaultFormats,
		DefaultFormat: "application/json",
	}
}

type callKey struct{}

func callOf(ctx context.Context) *route.Call { return ctx.Value(callKey{}).(*route.Call) }

// adapter puts huma's operations into the route table.
type adapter struct {
	*route.Table
	retries *retry.Store
}

func (a adapter) Handle(op *huma.Operation, handle func(huma.Context)) {
	taken := intakeOf(op)
	a.Table.Handle(routeOf(op), func(c *route.Call) error {
		if taken != nil {
			if err := taken.receive(c); err != nil {
				return err
			}
		}
		if strings.Contains(c.Request.Header.Get("Prefer"), "caution") && c.Query(fault.Force)+c.Query(fault.Replace) == "" {
			c.SwitchContext(fault.WithCaution(c.CurrentContext()))
		}
		run := func() {
			handle(humago.NewContext(op, c.Request.WithContext(context.WithValue(c.Context, callKey{}, c)), c.Writer))
		}
		if op.Metadata["once"] != nil && c.Request.Header.Get(retryHeader) != "" {
			return runOnce(c, a.retries, run)
		}
		run()
		return nil
	}, Refuse)
}

func routeOf(op *huma.Operation) route.Route {
	return route.Route{Method: op.Method, Path: op.Metadata["pattern"].(string), Access: op.Metadata["access"].(route.Access)}
}

var (
	wildcard  = regexp.MustCompile(`\{(\w+)(?:\.\.\.)?\}`)
	separator = regexp.MustCompile(`[^a-z]+`)
)

// operation describes a route such as "GET /contests/{contest}" for the table and for OpenAPI.
func operation(pattern string, access route.Access, summary string, options []option) huma.Operation {
	method, routePath, _ := strings.Cut(pattern, " ")
	op := huma.Operation{
		Method: method, Path: wildcard.ReplaceAllString(routePath, "{$1}"), Summary: summary,
		OperationID:   strings.Trim(separator.ReplaceAllString(strings.ToLower(pattern), "-"), "-"),
		Tags:          []string{strings.Split(routePath, "/")[1]},
		Metadata:      map[string]any{"access": access, "pattern": prefix + routePath},
		Security:      []map[string][]string{{"token": {}}},
		DefaultStatus: http.StatusOK,
	}
	if access.OpenToVisitors() {
		op.Security = append(op.Security, map[string][]string{})
	}
	for _, match := range wildcard.FindAllStringSubmatch(routePath, -1) {
		op.Parameters = append(op.Parameters, &huma.Param{Name: match[1], In: "path", Required: true, Schema: &huma.Schema{Type: "string"}})
	}
	for _, apply := range options {
		apply(&op)
	}
	return op
}

type option func(*huma.Operation)

// fromAnyRelease lets a body have fields that this build does not know, as a newer worker's may.
func fromAnyRelease(op *huma.Operation) { op.SkipValidateBody = true }

// parameter documents a header or a query parameter that the handler reads itself.
func parameter(in, name, description string) option {
	return func(op *huma.Operation) {
		op.Parameters = append(op.Parameters, &huma.Param{Name: name, In: in, Description: description, Schema: &huma.Schema{Type: "string"}})
	}
}

// takes documents a body that is not JSON, which the handler reads with Call.Upload.
func takes(contentTypes ...string) option {
	return func(op *huma.Operation) { op.Metadata["takes"] = contentTypes }
}

// nothing is the body or the reply of a route that has none to speak of.
type nothing struct{}

type reply[O any] struct{ Body O }

func answer[O any](c *route.Call, body O, err error) (*reply[O], error) {
	if err != nil {
		document := problemOf(c, c.Refusal(err))
		if stale, ok := errors.AsType[staleError](err); ok {
			document.Stored = stale.stored
		}
		return nil, document
	}
	if stored, ok := any(&body).(reworded); ok {
		stored.Reword(c.Language())
	}
	return &reply[O]{body}, nil
}

// handle registers a route that replies with JSON. Its input, if any, is the query string, which is
// read into the fields of Q that have a query tag.
func handle[Q, O any](
	a *api, pattern string, access route.Access, summary string, run func(*route.Call, *Q) (O, error), options ...option,
) {
	op := operation(pattern, access, summary, options)
	huma.Register(a.huma, op, func(ctx context.Context, query *Q) (*reply[O], error) {
		body, err := run(callOf(ctx), query)
		return answer(callOf(ctx), body, err)
	})
	if contentTypes, ok := op.Metadata["takes"].([]string); ok {
		body := &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{}}
		for _, contentType := range contentTypes {
			body.Content[contentType] = &huma.MediaType{Schema: &huma.Schema{Type: "string", Format: "binary"}}
		}
		item := a.huma.OpenAPI().Paths[op.Path]
		for _, registered := range []*huma.Operation{item.Post, item.Put} {
			if registered != nil && registered.Method == op.Method {
				registered.RequestBody = body
			}
		}
	}
}

// handleBody registers a route that takes JSON and replies with JSON. No body counts as {}.
func handleBody[B, O any](
	a *api, pattern string, access route.Access, summary string, run func(*route.Call, B) (O, error), options ...option,
) {
	huma.Register(a.huma, operation(pattern, access, summary, append([]option{takesJSON}, options...)),
		func(ctx context.Context, input *struct{ Body *B }) (*reply[O], error) {
			if input.Body == nil {
				input.Body = new(B)
			}
			body, err := run(callOf(ctx), *input.Body)
			return answer(callOf(ctx), body, err)
		})
}

// stream registers a route whose handler writes the reply itself, in the given content type.
func stream(a *api, pattern string, access route.Access, summary, contentType string, run route.Handler, options ...option) {
	op := operation(pattern, access, summary, options)
	content := &huma.MediaType{}
	if shape, ok := op.Metadata["shape"].(reflect.Type); ok {
		content.Schema = a.huma.OpenAPI().Components.Schemas.Schema(shape, true, "")
	}
	refusal := &huma.MediaType{Schema: a.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[problemDocument](), true, "")}
	op.Responses = map[string]*huma.Response{
		"200":     {Description: "OK", Content: map[string]*huma.MediaType{contentType: content}},
		"default": {Description: "Error", Content: map[string]*huma.MediaType{problemType: refusal}},
	}
	a.huma.OpenAPI().AddOperation(&op)
	a.table.Handle(routeOf(&op), run, Refuse)
}

// shaped documents the JSON that a stream's handler writes.
func shaped[T any]() option {
	return func(op *huma.Operation) { op.Metadata["shape"] = reflect.TypeFor[T]() }
}

// limitChoices makes a field of a registered body an enumeration whose values no struct tag can name.
func limitChoices[Body any, Choice ~string](a *api, field string, choices []Choice) {
	property := a.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[Body](), false, "").Properties[field]
	property.Enum = each(choices, func(choice Choice) any { return string(choice) })
	property.PrecomputeMessages()
}

// each shapes a list for a reply, where an empty one is [] and never null.
func each[T, V any](items []T, shape func(T) V) []V {
	shaped := make([]V, len(items))
	for i, item := range items {
		shaped[i] = shape(item)
	}
	return shaped
}

// orEmpty keeps a list from being null in a reply.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

// More is part of every list that can grow without bound.
type More struct {
	Next *int64 `json:"next" doc:"The after of the next page; null on the last."`
}

func moreAfter(next int64) More {
	if next == 0 {
		return More{}
	}
	return More{&next}
}
