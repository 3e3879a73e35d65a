package api

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"podium/internal/text/fault"
)

const expectedField = "expected"

// expectation holds the values that the sender of a PATCH last saw of some of T's fields.
type expectation[T any] map[string]json.RawMessage

// Schema implements huma.SchemaProvider. The values are free, since an old one need not be valid any more.
func (expectation[T]) Schema(schemas huma.Registry) *huma.Schema {
	fields := map[string]*huma.Schema{}
	for name := range huma.SchemaFromType(schemas, reflect.TypeFor[T]()).Properties {
		fields[name] = &huma.Schema{}
	}
	schema := &huma.Schema{Type: huma.TypeObject, Properties: fields, AdditionalProperties: false,
		Description: "Old values, with null for none. If a stored one differs, nothing is changed, and the reply is 409 with the stored ones."}
	schema.PrecomputeMessages()
	return schema
}

// staleError is the refusal of a PATCH whose expectation has failed.
type staleError struct {
	refusal error
	stored  map[string]any
}

func (e staleError) Error() string { return e.refusal.Error() }
func (e staleError) Unwrap() error { return e.refusal }

// checkExpected refuses unless each expected field is as in one of the forms of a stored value. Both sides
// go through V, so that two spellings of one value, such as null and "", are the same.
func checkExpected[V any](sent any, forms ...V) error {
	var (
		names    map[string]json.RawMessage
		typed    V
		expected map[string]any
	)
	if err := decodeSent(sent, &names); err != nil || len(names) == 0 {
		return err
	}
	if err := decodeSent(names, &typed); err != nil {
		return err
	}
	if err := reencode(typed, &expected); err != nil {
		return err
	}
	stored := make([]map[string]any, len(forms))
	for i, form := range forms {
		if err := reencode(form, &stored[i]); err != nil {
			return err
		}
	}
	differing := map[string]any{}
	for name := range names {
		if !slices.ContainsFunc(stored, func(form map[string]any) bool { return sameValue(form[name], expected[name]) }) {
			differing[name] = stored[0][name]
		}
	}
	if len(differing) == 0 {
		return nil
	}
	return staleError{stored: differing, refusal: fault.Conflict("changed_meanwhile",
		"Someone else has changed this meanwhile (%s), so nothing was saved.", strings.Join(slices.Sorted(maps.Keys(differing)), ", "))}
}

// sameValue compares decoded JSON, in which one time can be written in any zone.
func sameValue(a, b any) bool {
	first, _ := a.(string)
	second, _ := b.(string)
	if one, err := time.Parse(time.RFC3339, first); err == nil {
		other, err := time.Parse(time.RFC3339, second)
		return err == nil && one.Truncate(time.Microsecond).Equal(other.Truncate(time.Microsecond))
	}
	return reflect.DeepEqual(a, b)
}
