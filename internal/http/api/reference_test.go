package api_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

func TestTheReferenceOfTheAPIIsKept(t *testing.T) {
	t.Parallel()
	var document bytes.Buffer
	if err := json.Indent(&document, sitetest.Start(t).Visitor.Get("/openapi.json").Body, "", " "); err != nil {
		t.Fatal(err)
	}
	testenv.KeepsPromise(t, "docs/openapi.json", document.String()+"\n", breaks)
}

// object is any part of an OpenAPI document.
type object map[string]any

func (o object) at(path ...string) object {
	for _, key := range path {
		o, _ = o[key].(map[string]any)
	}
	return o
}

// list returns the values of a keyword that may hold one or many.
func (o object) list(key string) []any {
	if many, ok := o[key].([]any); ok || o[key] == nil {
		return many
	}
	return []any{o[key]}
}

// missing returns the items of some that others lacks.
func missing(some, others []any) []any {
	return slices.DeleteFunc(slices.Clone(some), func(item any) bool {
		return slices.ContainsFunc(others, func(other any) bool { return fmt.Sprint(item) == fmt.Sprint(other) })
	})
}

type comparison struct {
	old, now object
	found    []string
	// seen ends the walk of a schema that holds itself, and has a shared one reported once.
	seen map[string]bool
}

func (c *comparison) report(broken bool, where, format string, args ...any) bool {
	if broken {
		c.found = append(c.found, where+": "+fmt.Sprintf(format, args...))
	}
	return broken
}

// breaks lists the requests that were right and no longer are, and what replies no longer promise.
func breaks(promised, current string) []string {
	c := &comparison{seen: map[string]bool{}}
	if json.Unmarshal([]byte(promised), &c.old) != nil || json.Unmarshal([]byte(current), &c.now) != nil {
		return []string{"the document is not JSON"}
	}
	c.report(len(missing(c.old.list("servers"), c.now.list("servers"))) > 0, "the API", "has moved")
	for _, path := range slices.Sorted(maps.Keys(c.old.at("paths"))) {
		for method := range c.old.at("paths", path) {
			c.operation(strings.ToUpper(method)+" "+path, c.old.at("paths", path, method), c.now.at("paths", path, method))
		}
	}
	return c.found
}

func parametersOf(operation object) map[string]object {
	parameters := map[string]object{}
	for _, item := range operation.list("parameters") {
		parameter := object(item.(map[string]any))
		parameters[fmt.Sprint(parameter["in"], " parameter ", parameter["name"])] = parameter
	}
	return parameters
}

func (c *comparison) operation(where string, old, now object) {
	if c.report(now == nil, where, "is gone") {
		return
	}
	c.report(old["operationId"] != now["operationId"], where, "has another operationId")
	c.report(len(missing(old.list("security"), now.list("security"))) > 0, where, "takes fewer callers")
	before, after := parametersOf(old), parametersOf(now)
	for name, parameter := range before {
		if !c.report(after[name] == nil, where, "%s is gone", name) {
			c.schema(where+" "+name, parameter.at("schema"), after[name].at("schema"), true)
		}
	}
	for name, parameter := range after {
		c.report(parameter["required"] == true && before[name]["required"] != true, where, "%s is now required", name)
	}
	c.report(now.at("requestBody")["required"] == true && old.at("requestBody")["required"] != true, where, "a body is now required")
	c.content(where+" body", old.at("requestBody"), now.at("requestBody"), true)
	for status := range old.at("responses") {
		if !c.report(now.at("responses", status) == nil, where, "the status %s is gone", status) {
			c.content(where+" reply", old.at("responses", status), now.at("responses", status), false)
		}
	}
}

func (c *comparison) content(where string, old, now object, sent bool) {
	for kind := range old.at("content") {
		if !c.report(now.at("content", kind) == nil, where, "%s is gone", kind) {
			c.schema(where, old.at("content", kind, "schema"), now.at("content", kind, "schema"), sent)
		}
	}
}

func resolve(document, schema object) object {
	if reference, ok := schema["$ref"].(string); ok {
		return document.at(strings.Split(reference, "/")[1:]...)
	}
	return schema
}

// schema compares what a program sends, which may only widen, or what it gets, which may only narrow.
// Fields and enumerations may grow in both.
func (c *comparison) schema(where string, old, now object, sent bool) {
	if pair := fmt.Sprint(old["$ref"], now["$ref"], sent); old["$ref"] != nil && now["$ref"] != nil {
		if c.seen[pair] {
			return
		}
		c.seen[pair] = true
	}
	if old, now = resolve(c.old, old), resolve(c.now, now); old == nil {
		return
	}
	narrow, wide := now, old
	if sent {
		narrow, wide = old, now
		c.limits(where, old, now)
	}
	allowed := wide.list("type")
	if slices.Contains(allowed, "number") {
		allowed = append(allowed, "integer")
	}
	c.report(allowed != nil && (narrow["type"] == nil || len(missing(narrow.list("type"), allowed)) > 0), where, "the type %v is now %v",
		old["type"], now["type"])
	c.report(old["format"] == "date-time" && now["format"] != "date-time" || old["contentEncoding"] != now["contentEncoding"], where,
		"is written differently")
	gone := missing(old.list("enum"), now.list("enum"))
	c.report(now["enum"] != nil && len(gone) > 0, where, "the values %v are gone", gone)
	for _, field := range missing(wide.list("required"), narrow.list("required")) {
		c.report(sent, where, "%s is now required", field)
		c.report(!sent, where, "%s may now be left out", field)
	}
	for _, field := range slices.Sorted(maps.Keys(old.at("properties"))) {
		if !c.report(now.at("properties", field) == nil, where, "%s is gone", field) {
			c.schema(where+"."+field, old.at("properties", field), now.at("properties", field), sent)
		}
	}
	for _, part := range []string{"items", "additionalProperties"} {
		c.schema(where+"[]", old.at(part), now.at(part), sent)
	}
	for _, choice := range []string{"oneOf", "anyOf", "allOf"} {
		c.report(len(missing(old.list(choice), now.list(choice))) > 0, where, "its %s has changed", choice)
	}
}

func (c *comparison) limits(where string, old, now object) {
	for keyword, value := range now {
		before, had := old[keyword].(float64)
		after, _ := value.(float64)
		switch lower := strings.TrimPrefix(strings.ToLower(keyword), "exclusive"); {
		case strings.HasPrefix(lower, "max"):
			c.report(!had || after < before, where, "%s has fallen to %v", keyword, after)
		case strings.HasPrefix(lower, "min"):
			c.report(!had || after > before, where, "%s has risen to %v", keyword, after)
		case keyword == "pattern", keyword == "uniqueItems", keyword == "multipleOf", keyword == "additionalProperties" && value == false:
			c.report(fmt.Sprint(old[keyword]) != fmt.Sprint(value), where, "%s is now %v", keyword, value)
		case keyword == "enum":
			c.report(old["enum"] == nil, where, "takes only %v now", value)
		}
	}
	c.report(old["default"] != nil && fmt.Sprint(old["default"]) != fmt.Sprint(now["default"]), where, "the default is now %v", now["default"])
}

func TestABreakIsToldFromAnAddition(t *testing.T) {
	t.Parallel()
	const promised = `{"paths": {"/cats": {"post": {"security": [{"token": []}, {}],
		"parameters": [{"in": "query", "name": "limit", "schema": {"type": "integer", "default": 50, "maximum": 100}}],
		"requestBody": {"content": {"application/json": {"schema": {"required": ["name"], "properties": {"name": {"type": "string"}, ` +
		`"coat": {"enum": ["red", "grey"]}}}}}},
		"responses": {"200": {"content": {"text/json": {"schema": {"$ref": "#/components/schemas/Cat"}}}}}}}},
		"components": {"schemas": {"Cat": {"required": ["id"], "properties": {"id": {"type": "number"}, "kittens": {"items": {"$ref": ` +
		`"#/components/schemas/Cat"}}}}}}}`
	for _, change := range []struct{ from, to, found string }{
		{"Cat", "Feline", ""},
		{`"grey"`, `"grey", "black"`, ""},
		{`"maximum": 100`, `"maximum": 200`, ""},
		{`["name"]`, `[]`, ""},
		{`"integer"`, `"number"`, ""},
		{`"kittens"`, `"age": {}, "kittens"`, ""},
		{"/cats", "/dogs", "POST /cats: is gone"},
		{`, {}]`, `]`, "takes fewer callers"},
		{`"limit"`, `"count"`, "query parameter limit is gone"},
		{`"limit"`, `"limit", "required": true`, "limit is now required"},
		{`"default": 50`, `"default": 20`, "the default is now 20"},
		{`"maximum": 100`, `"maximum": 99`, "maximum has fallen"},
		{`"string"`, `"string", "minLength": 2`, "body.name: minLength has risen"},
		{`"string"`, `"boolean"`, "the type string is now boolean"},
		{`, "grey"`, ``, "the values [grey] are gone"},
		{`["name"]`, `["name", "coat"]`, "coat is now required"},
		{`"200"`, `"201"`, "the status 200 is gone"},
		{"text/json", "text/csv", "text/json is gone"},
		{`["id"]`, `[]`, "id may now be left out"},
		{`"number"`, `["number", "null"]`, "reply.id: the type number is now"},
		{"kittens", "young", "kittens is gone"},
	} {
		found := strings.Join(breaks(promised, strings.ReplaceAll(promised, change.from, change.to)), "\n")
		if !strings.Contains(found, change.found) || change.found == "" && found != "" {
			t.Errorf("%s to %s finds %q, not %q", change.from, change.to, found, change.found)
		}
	}
}
