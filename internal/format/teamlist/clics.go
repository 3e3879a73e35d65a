package teamlist

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"podium/internal/format/yamlfile"
	"podium/internal/text/fault"
)

// object is a team, an account, a group or an organisation, with the properties of all four.
type object struct {
	place          Place
	isGroup        bool
	ID             scalar   `json:"id" yaml:"id"`
	Name           scalar   `json:"name" yaml:"name"`
	DisplayName    scalar   `json:"display_name" yaml:"display_name"`
	FormalName     scalar   `json:"formal_name" yaml:"formal_name"`
	Country        scalar   `json:"country" yaml:"country"`
	Label          scalar   `json:"label" yaml:"label"`
	OrganizationID scalar   `json:"organization_id" yaml:"organization_id"`
	GroupIDs       []scalar `json:"group_ids" yaml:"group_ids"`
	Hidden         bool     `json:"hidden" yaml:"hidden"`
	Location       any      `json:"location" yaml:"location"`
	Room           scalar   `json:"room" yaml:"room"`
	UserName       scalar   `json:"username" yaml:"username"`
	Password       scalar   `json:"password" yaml:"password"`
	Type           scalar   `json:"type" yaml:"type"`
	TeamID         scalar   `json:"team_id" yaml:"team_id"`
}

// scalar is a string, or the text of a number: some systems write ids without quotes.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	return json.Unmarshal(data, (*json.Number)(s))
}

var (
	jsonStart = regexp.MustCompile(`^\s*\[\s*[{\]]`)
	yamlStart = regexp.MustCompile(`^(\s*(#.*|---)\n)*\s*-\s+(\w+:|\{)`)
	tsvStart  = regexp.MustCompile(`(?i)^\s*(file_version|teams|accounts|groups)\t\d\s*\n`)
)

// parserOf returns nil for a text that is no CLICS file.
func parserOf(text string) func(string) ([]object, error) {
	switch {
	case jsonStart.MatchString(text):
		return parseJSON
	case yamlStart.MatchString(text):
		return parseYAML
	case tsvStart.MatchString(text):
		return parseTSV
	}
	return nil
}

func parseJSON(text string) (objects []object, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	_, err = decoder.Token()
	line, counted := 1, 0
	for err == nil && decoder.More() && len(objects) <= MaxEntries {
		start := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], ", \t\n"))
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		objects = append(objects, object{place: Place{Line: line}})
		err = decoder.Decode(&objects[len(objects)-1])
	}
	if err == nil && len(objects) <= MaxEntries {
		_, err = decoder.Token()
	}
	if err != nil {
		return nil, fmt.Errorf("from line %d: %w", line, err)
	}
	return objects, nil
}

func parseYAML(text string) (objects []object, err error) {
	var nodes []yaml.Node
	err = yamlfile.Decode("YAML", text, &nodes)
	for i := 0; i < len(nodes) && err == nil; i++ {
		objects = append(objects, object{place: Place{Line: nodes[i].Line}})
		err = nodes[i].Decode(&objects[i])
	}
	return objects, err
}

var teamNumber = regexp.MustCompile(`0*(\d+)$`)

// parseTSV reads the older files, which have a line of their version and then fixed columns.
func parseTSV(text string) (objects []object, err error) {
	header := strings.Count(strings.TrimRight(tsvStart.FindString(text), " \t\n"), "\n")
	for i, line := range strings.Split(text, "\n") {
		if i <= header || strings.TrimSpace(line) == "" {
			continue
		}
		cells := strings.SplitN(line, "\t", 6)
		cell := func(i int) scalar { return scalar(strings.TrimSpace(append(cells, "", "", "", "")[i])) }
		read := object{place: Place{Line: i + 1}, ID: cell(0)}
		switch {
		case len(cells) == 2:
			read.Name, read.isGroup = cell(1), true
		case len(cells) < 4:
			return nil, fmt.Errorf("line %d has too few columns for a team or an account", i+1)
		case strings.Trim(string(cell(0)), "0123456789") == "":
			read.ID = scalar(teamNumber.ReplaceAllString(string(cell(0)), "$1"))
			read.GroupIDs, read.Name, read.OrganizationID = []scalar{cell(2)}, cell(3), cell(4)
		default:
			read.Type, read.Name, read.UserName, read.Password = cell(0), cell(1), cell(2), cell(3)
			// Only its name, as in team-007, says whose an account is.
			if match := teamNumber.FindStringSubmatch(string(read.UserName)); match != nil {
				read.TeamID = scalar(match[1])
			}
		}
		objects = append(objects, read)
	}
	return objects, nil
}

var errNoTeams = fault.Invalid("not_teams",
	"This file lists groups or organisations, not teams. Put it into one zip with the file of teams.")

// clicsFiles holds objects by the name of their endpoint.
type clicsFiles struct{ objects map[string][]object }

// add reads one file. Outside a zip its kind is not known: it then holds accounts or teams.
func (f *clicsFiles) add(file, kind, text string) error {
	parse := parserOf(text)
	if parse == nil {
		return unreadable(file, errors.New("not a list in JSON, YAML or TSV"))
	}
	objects, err := parse(text)
	if err != nil {
		return unreadable(file, err)
	}
	for i := range objects {
		objects[i].place.File = file
	}
	if kind == "" && slices.ContainsFunc(objects, func(o object) bool { return o.isGroup || o.FormalName != "" }) {
		return errNoTeams
	}
	if kind == "" && slices.ContainsFunc(objects, func(o object) bool { return o.UserName != "" }) {
		kind = "accounts"
	}
	if f.objects == nil {
		f.objects = map[string][]object{}
	}
	f.objects[cmp.Or(kind, "teams")] = objects
	return nil
}

var duties = map[scalar]Duty{"team": Competes, "judge": Judges, "jury": Judges, "admin": Judges, "analyst": Observes}

func (f *clicsFiles) list() *List {
	names := map[[2]scalar]scalar{}
	for _, kind := range []scalar{"groups", "organizations"} {
		for _, o := range f.objects[string(kind)] {
			names[[2]scalar{kind, o.ID}] = cmp.Or(o.FormalName, o.Name)
		}
	}
	named := func(kind, id scalar) string { return string(cmp.Or(names[[2]scalar{kind, id}], id)) }
	countries := map[scalar]scalar{}
	for _, o := range f.objects["organizations"] {
		countries[o.ID] = o.Country
	}
	list := &List{}
	for _, o := range f.objects["teams"] {
		team := &Team{
			Place: o.place, ID: string(o.ID), Name: string(cmp.Or(o.DisplayName, o.Name, o.ID)),
			Organization: named("organizations", o.OrganizationID), Country: string(countries[o.OrganizationID]), Seat: o.seat(), Hidden: o.Hidden,
		}
		for _, id := range o.GroupIDs {
			if id != "" {
				team.Groups = append(team.Groups, named("groups", id))
			}
		}
		list.Teams = append(list.Teams, team)
	}
	for _, o := range f.objects["accounts"] {
		if duty, known := duties[scalar(strings.ToLower(string(o.Type)))]; known {
			list.Accounts = append(list.Accounts, &Account{
				Place:       o.place,
				UserName:    string(o.UserName),
				DisplayName: string(o.Name),
				Password:    string(o.Password),
				Duty:        duty,
				TeamID:      string(o.TeamID),
			})
		} else {
			list.Skipped = append(list.Skipped, string(o.UserName))
		}
	}
	return list
}

// seat returns a team's seat. The standard has only coordinates and a label, which is normally the
// seat's number; DOMjudge adds a description, and formerly a room.
func (o object) seat() string {
	location := o.Location
	if parts, ok := location.(map[string]any); ok {
		location = parts["description"]
	}
	described, _ := location.(string)
	return cmp.Or(described, string(o.Room), string(o.Label))
}
