package clics

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"podium/internal/format/tree"
	"podium/internal/format/yamlfile"
	"podium/internal/model/event"
	"podium/internal/text/fault"
)

// ContestFile describes a contest in the folder of its problems, as DOMjudge and BAPCtools keep it.
const ContestFile = "contest.yaml"

const maxFolderFileBytes = 1 << 20

// Contest is what a ContestFile says. It may say nothing of any field.
type Contest struct {
	ID, Title        string
	Rules            event.Rules
	Start            time.Time
	Duration, Frozen time.Duration
	PenaltyMinutes   *int
}

// olderKeys gives the present name of each key that older versions of the format spelt otherwise, but for its dashes.
var olderKeys = map[string]string{"short_name": "id", "title": "name", "scoreboard_freeze_length": "scoreboard_freeze_duration"}

// ReadContestFile reads the one at the top of a tree, or beneath the folders that only wrap it. It returns nil without one.
func ReadContestFile(from *tree.Tree) (*Contest, error) {
	for names := from.List(""); len(names) == 1 && from.IsDir(names[0]); names = from.List("") {
		from = from.Sub(names[0])
	}
	if !from.IsFile(ContestFile) {
		return nil, nil
	}
	var keys map[string]yaml.Node
	if err := decodeFolderFile(from, ContestFile, &keys); err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for key, value := range keys {
		if value.Tag == "!!null" {
			continue
		}
		key = strings.ReplaceAll(key, "-", "_")
		if present := olderKeys[key]; present != "" && keys[present].Value == "" {
			key = present
		}
		texts[key] = value.Value
	}
	var stated contestObject
	encoded, _ := json.Marshal(texts) // Texts always encode.
	if err := json.Unmarshal(encoded, &stated); err != nil {
		return nil, fault.Invalid("invalid_contest_file", "%s cannot be read: %s.", ContestFile, err.Error())
	}
	contest := &Contest{
		ID: cmp.Or(string(stated.ID), from.Name), Title: string(cmp.Or(stated.FormalName, stated.Name)), Rules: stated.rules(),
		Start: stated.StartTime.Time, Duration: stated.Duration.Duration, Frozen: stated.FreezeDuration.Duration,
	}
	if stated.PenaltyTime.set {
		contest.PenaltyMinutes = new(int(stated.PenaltyTime.Duration / time.Minute))
	}
	return contest, nil
}

func decodeFolderFile(from *tree.Tree, name string, into any) error {
	text, err := from.Read(name, maxFolderFileBytes)
	if err != nil {
		return err
	}
	return yamlfile.Decode(from.Path(name), string(text), into)
}

// Listed is a problem in a contest's list.
type Listed struct {
	// ID names its folder or zip.
	ID, Label, Color string
	TimeLimit        time.Duration
}

// ReadProblemList returns the problems that a contest's folder lists, in their order, and the file that lists them.
func ReadProblemList(from *tree.Tree) (list []Listed, file string, err error) {
	type item struct {
		ID, Label, Letter, RGB string
		ShortName              string `yaml:"short-name"`
		TimeLimit              string `yaml:"time_limit"`
	}
	var stated struct{ Problems []item }
	// CMS lists only its tasks' folders, under an English or an Italian key.
	var ofCMS struct{ Tasks, Problemi []string }
	for _, file = range []string{"problems.yaml", "problemset.yaml", ContestFile} {
		var document yaml.Node
		if !from.IsFile(file) {
			continue
		} else if err := decodeFolderFile(from, file, &document); err != nil {
			return nil, "", err
		} else if len(document.Content) == 1 && document.Content[0].Kind == yaml.SequenceNode {
			if err := decodeFolderFile(from, file, &stated.Problems); err != nil {
				return nil, "", err
			}
		} else if document.Decode(&stated) != nil {
			// Other systems have files of these names too.
			stated.Problems = nil
		}
		if len(stated.Problems) == 0 && file == ContestFile && document.Decode(&ofCMS) == nil {
			for _, folder := range append(ofCMS.Tasks, ofCMS.Problemi...) {
				stated.Problems = append(stated.Problems, item{ID: folder})
			}
		}
		if len(stated.Problems) > 0 {
			break
		}
	}
	for _, one := range stated.Problems {
		limit, err := time.ParseDuration(cmp.Or(one.TimeLimit, "0") + "s")
		if err != nil {
			return nil, "", fault.Invalid("invalid_contest_file", "In %s, the time_limit %q is not a number of seconds.", file, one.TimeLimit)
		}
		list = append(list, Listed{cmp.Or(one.ID, one.ShortName), cmp.Or(one.Label, one.Letter), fullColor(one.RGB), limit})
	}
	return list, file, nil
}

// fullColor writes a colour as #rrggbb.
func fullColor(rgb string) string {
	digits := strings.TrimPrefix(rgb, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if digits == "" {
		return ""
	}
	return "#" + digits
}
