package ctfd

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"

	"podium/internal/format/jsonfile"
	"podium/internal/format/tree"
	"podium/internal/text/fault"
)

// curveColumns are in the table of dynamic challenges and, from CTFd 3.8, in that of challenges too.
type curveColumns struct {
	Initial  *number `json:"initial"`
	Minimum  number  `json:"minimum"`
	Decay    number  `json:"decay"`
	Function text    `json:"function"`
}

type challengeRow struct {
	ID             number       `json:"id"`
	Name           text         `json:"name"`
	Description    text         `json:"description"`
	ConnectionInfo text         `json:"connection_info"`
	Category       text         `json:"category"`
	Type           text         `json:"type"`
	State          text         `json:"state"`
	Value          number       `json:"value"`
	MaxAttempts    number       `json:"max_attempts"`
	Requirements   requirements `json:"requirements"`
	Attribution    text         `json:"attribution"`
	Logic          text         `json:"logic"`
	ScheduledAt    date         `json:"scheduled_at"`
	ModuleID       number       `json:"module_id"`
	curveColumns
}

type dynamicRow struct {
	ID number `json:"id"`
	curveColumns
	// CTFd 3.8 renamed the columns.
	DynamicInitial  *number `json:"dynamic_initial"`
	DynamicMinimum  number  `json:"dynamic_minimum"`
	DynamicDecay    number  `json:"dynamic_decay"`
	DynamicFunction text    `json:"dynamic_function"`
}

// partRow is a row of flags, hints, files or tags.
type partRow struct {
	ID           number       `json:"id"`
	ChallengeID  number       `json:"challenge_id"`
	Type         text         `json:"type"`
	Title        text         `json:"title"`
	Content      text         `json:"content"`
	Data         text         `json:"data"`
	Cost         number       `json:"cost"`
	Location     text         `json:"location"`
	Value        text         `json:"value"`
	Requirements requirements `json:"requirements"`
}

// accountRow is a row of users, teams or brackets.
type accountRow struct {
	ID          number  `json:"id"`
	Name        text    `json:"name"`
	Email       text    `json:"email"`
	Type        text    `json:"type"`
	Affiliation text    `json:"affiliation"`
	Hidden      boolean `json:"hidden"`
	Banned      boolean `json:"banned"`
	TeamID      number  `json:"team_id"`
	CaptainID   number  `json:"captain_id"`
	BracketID   number  `json:"bracket_id"`
	Password    text    `json:"password"`
	Description text    `json:"description"`
}

// deedRow is a row of submissions, solves, awards or unlocks.
type deedRow struct {
	ID          number `json:"id"`
	ChallengeID number `json:"challenge_id"`
	UserID      number `json:"user_id"`
	TeamID      number `json:"team_id"`
	Type        text   `json:"type"`
	Date        date   `json:"date"`
	Provided    text   `json:"provided"`
	Name        text   `json:"name"`
	Value       number `json:"value"`
	Target      number `json:"target"`
}

type pageRow struct {
	Title        text    `json:"title"`
	Route        text    `json:"route"`
	Content      text    `json:"content"`
	Format       text    `json:"format"`
	Draft        boolean `json:"draft"`
	Hidden       boolean `json:"hidden"`
	AuthRequired boolean `json:"auth_required"`
}

type fieldRow struct {
	ID          number `json:"id"`
	Name        text   `json:"name"`
	Description text   `json:"description"`
	// Type is "user" or "team".
	Type      text    `json:"type"`
	FieldType text    `json:"field_type"`
	Required  boolean `json:"required"`
}

type fieldEntryRow struct {
	FieldID number `json:"field_id"`
	UserID  number `json:"user_id"`
	TeamID  number `json:"team_id"`
	Value   text   `json:"value"`
}

type configRow struct {
	Key   text `json:"key"`
	Value text `json:"value"`
}

type tables struct {
	config                               []configRow
	challenges                           []challengeRow
	dynamic                              []dynamicRow
	flags, hints, files, tags            []partRow
	users, teams, brackets               []accountRow
	submissions, solves, awards, unlocks []deedRow
	pages                                []pageRow
	fields                               []fieldRow
	fieldEntries                         []fieldEntryRow
	// These are only counted.
	notifications, solutions []struct{}
}

// Detect reports whether a tree holds an export, at any depth.
func Detect(from *tree.Tree) bool { return tableFolder(from) != "" }

func tableFolder(from *tree.Tree) string {
	if marker := jsonfile.Find(from.Files(""), "challenges.json", "alembic_version.json"); marker != "" {
		return path.Dir(marker)
	}
	return ""
}

// Read reads an export. A table that is missing is empty.
func Read(from *tree.Tree) (*Record, error) {
	folder := tableFolder(from)
	if folder == "" || !from.IsFile(path.Join(folder, "challenges.json")) {
		return nil, fault.Invalid("not_a_ctfd_export", "This is not a whole CTFd export: it has no db/challenges.json.")
	}
	var t tables
	err := cmp.Or(
		readTable(from, folder, "config", &t.config),
		readTable(from, folder, "challenges", &t.challenges),
		readTable(from, folder, "dynamic_challenge", &t.dynamic),
		readTable(from, folder, "flags", &t.flags),
		readTable(from, folder, "hints", &t.hints),
		readTable(from, folder, "files", &t.files),
		readTable(from, folder, "tags", &t.tags),
		readTable(from, folder, "users", &t.users),
		readTable(from, folder, "teams", &t.teams),
		readTable(from, folder, "brackets", &t.brackets),
		readTable(from, folder, "submissions", &t.submissions),
		readTable(from, folder, "solves", &t.solves),
		readTable(from, folder, "awards", &t.awards),
		readTable(from, folder, "unlocks", &t.unlocks),
		readTable(from, folder, "pages", &t.pages),
		readTable(from, folder, "fields", &t.fields),
		readTable(from, folder, "field_entries", &t.fieldEntries),
		readTable(from, folder, "notifications", &t.notifications),
		readTable(from, folder, "solutions", &t.solutions),
	)
	if err != nil {
		return nil, err
	}
	return t.record(from, path.Join(path.Dir(folder), "uploads"))
}

func readTable[Row any](from *tree.Tree, folder, name string, rows *[]Row) error {
	file := path.Join(folder, name+".json")
	if !from.IsFile(file) {
		return nil
	}
	return jsonfile.Read(from, file, func(data []byte) error {
		var table struct {
			Results []Row `json:"results"`
		}
		if err := json.Unmarshal(data, &table); err != nil {
			return err
		}
		*rows = table.Results
		if table.Results == nil {
			return errors.New(`it has no list named "results"`)
		}
		return nil
	})
}
