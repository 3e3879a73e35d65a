package clics

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/internal/format/ctfd"
	"podium/internal/format/jsonfile"
	"podium/internal/format/tree"
	"podium/internal/text/fault"
)

// MaxLineBytes bounds one event of a feed, which may hold a whole collection.
const MaxLineBytes = 64 << 20

// Read reads a feed, or a folder or zip that holds a feed or endpoint files at any depth. Of a
// contest archive with both, the endpoint files are read if they include the submissions.
func Read(from *tree.Tree) (*Record, error) {
	files := from.Files("")
	contest := jsonfile.Find(files, "contest.json", "contests.json")
	feed := jsonfile.Find(files, "event-feed.ndjson", "event-feed.json", "event-feed", "*.ndjson")
	if len(files) == 1 && contest == "" {
		feed = files[0]
	}
	switch folder := path.Dir(contest); {
	case contest != "" && (feed == "" || from.IsFile(path.Join(folder, "submissions.json"))):
		return readEndpoints(from, folder)
	case feed == "" && ctfd.Detect(from):
		return nil, fault.Invalid("not_a_contest_record",
			"This is a CTFd export, not a CLICS record. Import it from CTFd, on the New contest page or with podium ctf import.")
	case feed == "":
		return nil, fault.Invalid("not_a_contest_record",
			"No contest record is there: neither an event feed, nor a contest.json with its endpoint files, nor a CTFd export.")
	}
	file, err := from.Open(feed)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadFeed(file)
}

func readEndpoints(from *tree.Tree, folder string) (*Record, error) {
	var all objects
	endpoints := all.endpoints()
	// In reverse, so that contest.json has the last word over contests.json.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(endpoints))) {
		file := path.Join(folder, name+".json")
		if from.Size(file) == 0 {
			if name == "problems" || name == "teams" || name == "submissions" || name == "judgements" {
				return nil, fault.Invalid("missing_endpoint", "The endpoint file %s is missing or empty. Export the contest again with it.",
					from.Path(file))
			}
			continue
		}
		if err := jsonfile.Read(from, file, func(data []byte) error { return endpoints[name].put("", data) }); err != nil {
			return nil, err
		}
	}
	return all.record()
}

// notification is a line of a feed. Version 2021-11 has Endpoint for Type. In 2020-03, which has Op,
// the ID names the event and not the object.
type notification struct {
	Type     string          `json:"type"`
	Endpoint string          `json:"endpoint"`
	ID       scalar          `json:"id"`
	Op       string          `json:"op"`
	Data     json.RawMessage `json:"data"`
	Token    scalar          `json:"token"`
}

// ReadFeed reads an event feed to its end.
func ReadFeed(feed io.Reader) (*Record, error) {
	var all objects
	endpoints := all.endpoints()
	lines := bufio.NewScanner(transform.NewReader(feed, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, MaxLineBytes)
	number := 0
	for lines.Scan() {
		number++
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if err := all.applyLine(endpoints, line); err != nil {
			return nil, cmp.Or(lines.Err(), lineError(number, line, err))
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fault.TooLarge("feed_line_too_long", "Line %d of the feed is past the limit of %d MiB.", number+1, MaxLineBytes>>20)
	} else if err != nil {
		return nil, err
	}
	return all.record()
}

// unscoredTypes is what some version of the specification, or a well-known system, sends beside the
// types that are read. None bears on the result.
var unscoredTypes = strings.Fields(`access accounts api awards clarifications commentary map-info persons runs scoreboard
	start-status team-members`)

func (o *objects) applyLine(endpoints map[string]endpoint, line []byte) error {
	var n notification
	if err := json.Unmarshal(line, &n); err != nil {
		return err
	}
	return o.apply(endpoints, n)
}

func (n notification) kind() string { return cmp.Or(n.Type, n.Endpoint) }

func (o *objects) apply(endpoints map[string]endpoint, n notification) error {
	kind := n.kind()
	if kind == "" {
		return errors.New("it has no type")
	}
	target := endpoints[strings.ToLower(kind)]
	if target == nil {
		if !slices.Contains(unscoredTypes, strings.ToLower(kind)) {
			o.unknown.add(kind)
		}
		return nil
	}
	if n.Op != "" {
		n.ID = ""
	}
	switch {
	case n.Op == "delete":
		var deleted identity
		if err := json.Unmarshal(n.Data, &deleted); err != nil {
			return err
		}
		target.remove(deleted.ID)
	case n.Data == nil || string(n.Data) == "null":
		target.remove(n.ID)
	default:
		return target.put(n.ID, n.Data)
	}
	return nil
}

func lineError(number int, line []byte, cause error) error {
	var whole json.RawMessage
	if isArray(line) {
		cause = errors.New("it begins a JSON array, but a feed has one event on each line and no brackets around them")
	} else if errors.Is(json.NewDecoder(bytes.NewReader(line)).Decode(&whole), io.ErrUnexpectedEOF) {
		return fault.Invalid("invalid_feed",
			"Line %d of the feed stops in the middle of an event. A feed has one whole event on each line: download it again, or remove that line.",
			number)
	}
	return fault.Invalid("invalid_feed", "Line %d of the feed is not a CLICS event: %s.", number, jsonfile.Cause(cause))
}
