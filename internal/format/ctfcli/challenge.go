package ctfcli

import (
	"cmp"
	"errors"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"podium/internal/format/draft"
	"podium/internal/format/services"
	"podium/internal/format/tree"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
	"podium/internal/text/markup"
)

// scalar is a value as it is written, with its line.
type scalar struct {
	text string
	line int
}

func (s *scalar) UnmarshalYAML(node *yaml.Node) error {
	s.line = node.Line
	return node.Decode(&s.text)
}

// list also takes one value without the dash.
type list[T any] []T

func (l *list[T]) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.SequenceNode {
		*l = make([]T, 1)
		return node.Decode(&(*l)[0])
	}
	return node.Decode((*[]T)(l))
}

// entry is a flag, a hint or a tag: a string, or a map with that string and more.
type entry struct {
	Content, Value, Title, Type, Data, Cost, Key scalar
	Requirements                                 requirements
}

func (e *entry) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return node.Decode(&e.Content)
	}
	type fields entry
	return node.Decode((*fields)(e))
}

type requirements struct{ Prerequisites list[string] }

func (r *requirements) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return node.Decode(&r.Prerequisites)
	}
	type fields requirements
	return node.Decode((*fields)(r))
}

type curve struct{ Initial, Decay, Minimum, Function scalar }

type file struct {
	Name, Author, Attribution, Category, Description, Type string
	Value, State, Attempts, Logic                          scalar
	Connection                                             string `yaml:"connection_info"`
	ScheduledAt                                            scalar `yaml:"scheduled_at"`
	Extra                                                  curve
	// Older files have the curve at the top level.
	Top                curve `yaml:",inline"`
	Flags, Hints, Tags list[entry]
	Files              list[string]
	Requirements       requirements
	Version            any
	RCDS               rcdsFile       `yaml:",inline"`
	Others             map[string]any `yaml:",inline"`
}

type reader struct {
	*draft.Draft
	name string
	file file
	// decays says that a file of rCDS leaves its value to the platform.
	decays bool
}

func readChallenge(t *tree.Tree, name string, into *blob.Dir) (Challenge, error) {
	r := &reader{Draft: draft.New(t, into), name: name}
	r.YAML(name, &r.file)
	r.adoptRCDS()
	f := r.file
	r.Title = strings.TrimSpace(f.Name)
	if r.Title == "" {
		r.refuse("name", scalar{line: 1})
	}
	r.Slug, r.Source = r.Title, cmp.Or(f.Attribution, f.Author)
	r.Statement(draft.UnknownLanguage).Markdown = markup.KeepDollars(f.Description)
	for _, tag := range f.Tags {
		r.Tags = append(r.Tags, cmp.Or(tag.Content.text, tag.Value.text))
	}
	r.Revision = spec.Revision{Kind: spec.Flag, Challenge: r.secrets()}
	r.attach()
	// These are notes for the authors, or say where another platform would deploy.
	harmless := append([]string{"topics", "solution", "writeup", "next", "host", "replicas", "id"}, services.Keys...)
	r.WarnUnread(path.Base(name), f.Others, harmless...)
	if !slices.Contains([]string{"", "visible", "hidden"}, f.State.text) {
		r.refuse("state", f.State)
	}
	challenge := Challenge{
		Path: t.Path(name), Category: f.Category, Points: r.points(), Hidden: f.State.text == "hidden",
		Attempts: int(r.number("attempts", f.Attempts)), Requires: f.Requirements.Prerequisites, ReleasesAt: r.releaseTime(),
	}
	if refusal, refused := errors.AsType[*fault.Error](r.Revision.Validate()); refused {
		line := 1
		if len(f.Flags) > 0 {
			line = max(1, f.Flags[0].Content.line)
		}
		r.Fail(fault.Invalid(refusal.Code, "%s, line %d: %s", challenge.Path, line, refusal))
	}
	challenge.ServiceRefusal = r.readService(into)
	var err error
	challenge.Package, err = r.Finish()
	return challenge, err
}

func (r *reader) refuse(key string, value scalar) {
	r.Fail(
		fault.Invalid("invalid_setting", "%s, line %d: %s cannot be %q. Correct it and try again.", r.Tree.Path(r.name), value.line, key,
			value.text),
	)
}

// number reads a number that is not negative. No text is zero.
func (r *reader) number(key string, value scalar) float64 {
	number, err := strconv.ParseFloat(cmp.Or(strings.TrimSpace(value.text), "0"), 64)
	if err != nil || math.IsNaN(number) || number < 0 || number > spec.MaxScore.Points() {
		r.refuse(key, value)
		return 0
	}
	return number
}

func (r *reader) secrets() *spec.Challenge {
	challenge := &spec.Challenge{Connection: strings.TrimSpace(r.file.Connection)}
	for _, flag := range r.file.Flags {
		if !slices.Contains([]string{"", "static", "regex"}, flag.Type.text) {
			r.refuse("type", flag.Type)
		}
		challenge.Flags = append(challenge.Flags, spec.Secret{
			Value: strings.TrimSpace(flag.Content.text), Regexp: flag.Type.text == "regex", IgnoreCase: flag.Data.text == "case_insensitive",
		})
	}
	logic := r.file.Logic.text
	if !slices.Contains([]string{"", "any", "all"}, logic) {
		r.Unsupported("logic: " + logic)
	}
	challenge.AllFlags, challenge.Hints = logic == "all", r.hints()
	return challenge
}

// hints have their places for ids.
func (r *reader) hints() (hints []spec.Hint) {
	for i, one := range r.file.Hints {
		hint := spec.Hint{ID: int64(i + 1), Title: one.Title.text, Markdown: markup.KeepDollars(one.Content.text)}
		hint.Cost = spec.RoundScore(r.number("cost", one.Cost))
		for _, key := range one.Requirements.Prerequisites {
			place := slices.IndexFunc(r.file.Hints, func(other entry) bool { return other.Key.text == key })
			if place < 0 {
				r.refuse("requirements", scalar{key, one.Content.line})
			}
			hint.Requires = append(hint.Requires, int64(place+1))
		}
		hints = append(hints, hint)
	}
	return hints
}

// releaseTime wants a zone, as ctfcli does.
func (r *reader) releaseTime() *time.Time {
	written := r.file.ScheduledAt
	if written.text == "" {
		return nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if at, err := time.Parse(layout, strings.Replace(written.text, " ", "T", 1)); err == nil {
			return &at
		}
	}
	r.Fail(fault.Invalid("invalid_setting", "%s, line %d: write scheduled_at with its zone, like 2026-06-15T14:00:00+02:00.",
		r.Tree.Path(r.name), written.line))
	return nil
}

func (r *reader) attach() {
	for _, name := range r.file.Files {
		if full := locate(r.Tree, r.name, name); full != "" {
			r.Attach(path.Base(full), r.Blob(full))
		} else {
			r.Warn("The attachment %s is missing.", name)
		}
	}
}

func (r *reader) points() event.Points {
	f := r.file
	decay := cmp.Or(f.Extra.Decay, f.Top.Decay)
	if r.decays {
		return score.DefaultPoints()
	}
	if !slices.Contains(append([]string{"", "standard", "dynamic"}, services.PerTeamTypes...), f.Type) {
		r.Warn("The type %s belongs to a CTFd plug-in. The challenge is imported as an ordinary one.", f.Type)
	}
	function := cmp.Or(f.Extra.Function, f.Top.Function)
	// CTFd ignores the curve of a standard challenge, unless it names a function.
	if function.text == "static" || function.text == "" && (f.Type == "" || f.Type == "standard" || decay.text == "") {
		return event.Points{Curve: event.Static, Initial: spec.RoundScore(r.number("value", cmp.Or(f.Value, f.Extra.Initial)))}
	}
	initial, minimum := cmp.Or(f.Extra.Initial, f.Top.Initial, f.Value), cmp.Or(f.Extra.Minimum, f.Top.Minimum)
	points := event.Points{
		Curve: map[string]event.Curve{"": event.Parabolic, "logarithmic": event.Parabolic, "linear": event.Linear}[function.text],
		Initial: spec.RoundScore(
			r.number("initial", initial),
		),
		Minimum: spec.RoundScore(r.number("minimum", minimum)),
		Decay:   r.number("decay", decay),
	}
	if points.Curve == "" {
		r.refuse("function", function)
	}
	if points.Minimum > points.Initial {
		r.Warn("The minimum is above the initial value, so the challenge is always worth the minimum.")
		return event.Points{Curve: event.Static, Initial: points.Minimum}
	}
	return points
}
