package api

import (
	"encoding/json"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"podium/internal/text/fault"
)

// patch is the body of a PATCH: some of T's fields, each of which replaces the present value.
type patch[T any] map[string]json.RawMessage

// draft is the body of a POST: T's required fields, and any of the rest.
type draft[T any] map[string]json.RawMessage

// Schema implements huma.SchemaProvider.
func (patch[T]) Schema(schemas huma.Registry) *huma.Schema {
	whole := huma.SchemaFromType(schemas, reflect.TypeFor[T]())
	return &huma.Schema{Type: huma.TypeObject, Properties: whole.Properties, AdditionalProperties: false,
		Description: "Fields that are left out stay as they are. Null clears one, or gives it its default."}
}

// Schema implements huma.SchemaProvider.
func (draft[T]) Schema(schemas huma.Registry) *huma.Schema {
	return huma.SchemaFromType(schemas, reflect.TypeFor[T]())
}

// reason returns the field that goes to the audit log beside a change.
func (p patch[T]) reason() (reason string) {
	// The schema has checked that it is a string, and an absent one stays empty.
	_ = json.Unmarshal(p["reason"], &reason)
	return reason
}

// merge puts those of the fields that V has into a value. One that is null becomes that of defaults.
func merge[V any](fields map[string]json.RawMessage, value *V, defaults V) error {
	var merged map[string]json.RawMessage
	if err := reencode(value, &merged); err != nil {
		return err
	}
	for name, field := range fields {
		merged[name] = field
		if string(field) == "null" {
			delete(merged, name)
		}
	}
	if err := reencode(merged, &defaults); fault.As(err) != nil {
		return err
	} else if err != nil {
		return fault.Invalid("invalid_request", "The request is not valid (%s).", err.Error())
	}
	*value = defaults
	return nil
}

func reencode(from, into any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
