package importing

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/format/manifest"
	"podium/internal/format/tree"
	"podium/internal/people/account"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Forms check settings and put them into a contest or a task. They are the API's own, so that a
// contest file takes exactly what a PATCH takes.
type Forms struct {
	Contest func(manifest.Fields, *contest.Settings) error
	Task    func(manifest.Fields, *contest.TaskSettings) error
}

// ApplyOptions says how a contest file is applied.
type ApplyOptions struct {
	DryRun bool `query:"dry_run" doc:"Checks everything and reports the changes, but keeps none."`
	Prune  bool `query:"prune" doc:"Removes the tasks that the file does not list. One with submissions is refused."`
	tree.Options
}

// Applied is what a contest file changed, or in a dry run would change.
type Applied struct {
	Slug    string
	Changes []Change
	Notes   []locale.Phrase
	// Surprises are set by Start, for what became other than was asked. They must not be lost among the notes.
	Surprises []locale.Phrase
}

// Change is one thing that was added, changed or removed.
type Change struct {
	Action  string        `json:"action" doc:"add, change or remove."`
	Subject string        `json:"subject" doc:"contest or task."`
	Name    string        `json:"name" doc:"The slug or the label."`
	Title   string        `json:"title"`
	Fields  []FieldChange `json:"fields,omitempty"`
	Content []string      `json:"content,omitempty" doc:"The parts of a task's problem that differ, such as tests or flags."`
}

// FieldChange is a setting before and after, in JSON. Null is none.
type FieldChange struct {
	Name string `json:"name"`
	From any    `json:"from"`
	To   any    `json:"to"`
}

// application is one contest file being applied.
type application struct {
	*Service
	ApplyOptions
	forms  Forms
	by     *account.User
	staged *blob.Dir
	// fresh starts a contest from a bare package: its slug must be free, and a challenge that cannot
	// be read is left out with a note.
	fresh bool

	seat   *contest.Seat
	wanted []*wantedTask
	result Applied
}

func (a *application) note(note locale.Phrase) { a.result.Notes = append(a.result.Notes, note) }

// Apply makes a contest what the podium.yaml in an uploaded zip describes, whole or not at all.
func (s *Service) Apply(ctx context.Context, by *account.User, upload io.Reader, options ApplyOptions, forms Forms) (Applied, error) {
	a := &application{Service: s, ApplyOptions: options, forms: forms, by: by}
	err := a.receive(upload, "", func(_ string, from *tree.Tree) error {
		text, err := from.Read(manifest.Name, manifest.MaxBytes)
		if err != nil {
			return err
		}
		described, err := manifest.Parse(text)
		if err != nil {
			return err
		}
		return a.run(ctx, described, from)
	})
	return a.result, err
}

func (a *application) receive(upload io.Reader, fileName string, use func(path string, from *tree.Tree) error) error {
	return a.inScratch(func(dir string) (err error) {
		if a.staged, err = blob.OpenScratch(filepath.Join(dir, "blobs")); err != nil {
			return err
		}
		path := uploadPath(dir, fileName)
		if err := spool(path, upload); err != nil {
			return err
		}
		return tree.Visit(path, a.Options, func(from *tree.Tree) error { return use(path, from) })
	})
}

// errRehearsed rolls a dry run back. It makes every change for real first, so that it meets the same refusals.
var errRehearsed = errors.New("the dry run is over")

func (a *application) run(ctx context.Context, described *manifest.Manifest, from *tree.Tree) error {
	for _, entry := range described.Entries {
		if err := a.readEntry(ctx, entry, from); err != nil {
			return manifest.At(entry.Line, err)
		}
	}
	for _, task := range a.wanted {
		if a.DryRun {
			break
		}
		if err := a.problems.KeepFiles(ctx, task.pack, a.staged); err != nil {
			return err
		}
	}
	asRead := *a
	err := a.db.Tx(ctx, func(ctx context.Context) error {
		// Each try of the transaction starts from what was read.
		*a = asRead
		a.wanted = make([]*wantedTask, len(asRead.wanted))
		for i, task := range asRead.wanted {
			a.wanted[i] = new(*task)
		}
		if err := a.applySettings(ctx, described.Settings); err != nil {
			return err
		}
		if err := a.applyTasks(ctx); err != nil || !a.DryRun {
			return err
		}
		return errRehearsed
	})
	if errors.Is(err, errRehearsed) {
		return nil
	}
	return err
}

func (a *application) applySettings(ctx context.Context, fields manifest.Fields) error {
	present, err := a.contests.BySlug(ctx, manifest.Text(fields, "slug"))
	if err == nil {
		a.seat, err = a.contests.Seat(ctx, present, a.by)
	}
	if err != nil && !fault.Is(err, fault.KindNotFound) {
		return err
	}
	change := Change{Action: "add", Subject: "contest"}
	var before any
	var after *contest.Contest
	if present != nil && a.seat.Judges() && !a.fresh {
		change.Action, before = "change", present.Settings
		after, err = a.contests.Update(ctx, a.seat, func(settings *contest.Settings) error { return a.forms.Contest(fields, settings) })
	} else {
		// Create refuses the slug of someone else's contest, and says no more of it.
		settings := contest.DefaultSettings()
		if err = a.forms.Contest(fields, &settings); err == nil {
			after, err = a.contests.Create(ctx, a.by, settings)
		}
	}
	if err != nil {
		return err
	}
	a.seat, a.result.Slug = &contest.Seat{Contest: after, User: a.by}, after.Slug
	change.Name, change.Title, change.Fields = after.Slug, after.Title, changedFields(before, after.Settings)
	a.record(change)
	return nil
}

func (a *application) record(change Change) {
	if change.Action != "change" || len(change.Fields)+len(change.Content) > 0 {
		a.result.Changes = append(a.result.Changes, change)
	}
}

// stored returns the JSON in which a value is stored, where nil and empty are often the same.
func stored(value any) []byte {
	text, _ := json.Marshal(value) // Settings and revisions that passed their checks always encode.
	return text
}

func changedFields(before, after any) (changes []FieldChange) {
	var from, to map[string]any
	_, _ = json.Unmarshal(stored(before), &from), json.Unmarshal(stored(after), &to)
	names := maps.Clone(to)
	maps.Copy(names, from)
	for _, field := range slices.Sorted(maps.Keys(names)) {
		if !slices.Equal(stored(from[field]), stored(to[field])) {
			changes = append(changes, FieldChange{field, from[field], to[field]})
		}
	}
	return changes
}
