package api

import (
	"encoding/json"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"podium/internal/text/fault"
)

// patch is the body of a PATCH: some of T's fields, each of which replaces the present value, and as
// "expected" the values that its sender last saw.
type patch[T any] map[string]json.RawMessage

// draft is the body of a POST: T's required fields, and any of the rest.
type draft[T any] map[string]json.RawMessage

// Schema implements huma.SchemaProvider.
func (patch[T]) Schema(schemas huma.Registry) *huma.Schema {
	whole := huma.SchemaFromType(schemas, reflect.TypeFor[T]())
	whole.Properties[expectedField] = expectation[T]{}.Schema(schemas)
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
// It refuses if the value is not as expected, so it is called under the lock that guards the value. Where
// the API shows a value otherwise than it is stored, that form is given too.
func merge[V any](fields map[string]json.RawMessage, value *V, defaults V, shown ...V) error {
	if err := checkExpected(fields[expectedField], append([]V{*value}, shown...)...); err != nil {
		return err
	}
	var merged map[string]json.RawMessage
	if err := reencode(value, &merged); err != nil {
		return err
	}
	for name, field := range fields {
		merged[name] = field
		if string(field) == "null" || name == expectedField {
			delete(merged, name)
		}
	}
	if err := decodeSent(merged, &defaults); err != nil {
		return err
	}
	*value = defaults
	return nil
}

// decodeSent is reencode for what a caller has sent.
func decodeSent(from, into any) error {
	err := reencode(from, into)
	if err != nil && fault.As(err) == nil {
		return fault.Invalid("invalid_request", "The request is not valid (%s).", err.Error())
	}
	return err
}

func reencode(from, into any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
