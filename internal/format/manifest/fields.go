package manifest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"podium/internal/model/event"
	"podium/internal/text/fault"
)

// textKeys are read as they are spelt, so that the label 007 or the title 2027 needs no quotes.
var textKeys = []string{"slug", "title", "entry_code", "path", "problem", "label", "category"}

// timeLayouts all have a zone: the file is applied from machines in different ones.
var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-0215:04:05Z07:00", "2006-01-0215:04Z07:00"}

func fieldsOf(keys map[string]yaml.Node) (Fields, error) {
	fields := Fields{}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		node := keys[key]
		value, err := valueOf(key, &node)
		if err != nil {
			return nil, err
		}
		if fields[key], err = json.Marshal(value); err != nil {
			return nil, invalidYAML(err)
		}
	}
	return fields, nil
}

func valueOf(key string, node *yaml.Node) (value any, err error) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	scalar := node.Kind == yaml.ScalarNode && node.ShortTag() != "!!null"
	switch {
	case scalar && slices.Contains(textKeys, key):
		return node.Value, nil
	case scalar && strings.HasSuffix(key, "_at"):
		return timeOf(key, node.Value)
	case key == "requires" && node.Kind == yaml.SequenceNode:
		var labels []string
		err = node.Decode(&labels)
		value = labels
	case key == "color" && node.Kind == yaml.ScalarNode && node.Value == "":
		return nil, fault.Invalid("invalid_color", "Put the colour in quotes, since # begins a comment.")
	default:
		err = node.Decode(&value)
	}
	if err != nil {
		return nil, invalidYAML(err)
	}
	if scalar && key == "points" {
		value = map[string]any{"curve": event.Static, "initial": value}
	}
	return value, nil
}

func timeOf(key, text string) (time.Time, error) {
	compact := strings.ToUpper(strings.ReplaceAll(text, " ", ""))
	for _, layout := range timeLayouts {
		if parsed, err := time.Parse(layout, compact); err == nil {
			return parsed, nil
		}
	}
	return time.Time{}, fault.Invalid("invalid_time", "%s is %q, which is not a time with a zone. Write it like 2027-03-20 10:00 +01:00.",
		key, text)
}
