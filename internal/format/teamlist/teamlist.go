// Package teamlist reads lists of teams and accounts: a table, the CLICS files in JSON, YAML or TSV,
// or a zip of those files. It knows nothing of what a site already has.
package teamlist

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"podium/internal/format/sheet"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// The limits on a list.
const (
	MaxBytes = 16 << 20
	// MaxEntries bounds its teams, and its accounts.
	MaxEntries = 10_000
)

// Place is where an entry stands. File is empty except in a zip.
type Place struct {
	File string
	Line int
}

// Blame puts the place before a refusal, and returns any other error as it is.
func (p Place) Blame(err error) error {
	refusal := fault.As(err)
	if refusal == nil {
		return err
	}
	where := locale.Say("Line %d", p.Line)
	if p.File != "" {
		where = locale.Say("Line %d of %s", p.Line, p.File)
	}
	return fault.Invalid(refusal.Code, "%s: %s Nothing was imported.", where, refusal)
}

// Team is an entrant. One without a Name is its only account, entered alone.
type Team struct {
	Place
	ID, Name, Organization, Seat string
	// Country is that of the organisation, as the file writes it.
	Country string
	Groups  []string
	Hidden  bool
	// WantsAccount asks for an account to be made up if the team has none.
	WantsAccount bool
}

// Duty is what an account does in the contest.
type Duty uint8

// The duties.
const (
	Competes Duty = iota
	Judges
	Observes
)

// Account is a user.
type Account struct {
	Place
	UserName, DisplayName, Email, Password string
	Duty                                   Duty
	// One who competes has a Team of this list, or else one from any list, which TeamIDs finds.
	Team   *Team
	TeamID string
}

var numberedTeam = regexp.MustCompile(`(?i)^team[-_]?0*(\d+)$`)

// TeamIDs returns the ids that the team of a CLICS account may have, the likeliest first. The example in DOMjudge's
// manual gives no team_id, and only names such as team001 say whose its accounts are.
func (a *Account) TeamIDs() []string {
	switch {
	case a.TeamID != "":
		return []string{a.TeamID}
	case a.Team != nil || a.Duty != Competes || a.UserName == "":
		return nil
	}
	return []string{a.UserName, numberedTeam.ReplaceAllString(a.UserName, "$1")}
}

// List is what a file holds.
type List struct {
	Teams    []*Team
	Accounts []*Account
	// Skipped names the accounts of kinds that have no place in a contest.
	Skipped []string
	// Columns is empty unless the file is a table.
	Columns []sheet.Heading
}

// Read reads a list, whose kind it tells from its content.
func Read(from io.Reader, options sheet.Options) (*List, error) {
	content, err := io.ReadAll(from)
	if err != nil {
		return nil, err
	}
	list, isCLICS, err := readCLICS(content, options.Charset)
	if !isCLICS {
		list, err = readTable(content, options)
	}
	switch {
	case err != nil:
		return nil, err
	case len(list.Teams)+len(list.Accounts) == 0:
		return nil, fault.Invalid("empty_list", "The file lists no team and no account.")
	case max(len(list.Teams), len(list.Accounts)) > MaxEntries:
		return nil, fault.TooLarge("table_too_large", "The table has more than the limit of %d rows. Split it.", MaxEntries)
	}
	return list, nil
}

// Survey returns what Read would take each column of a table for.
func Survey(from io.Reader, options sheet.Options) (sheet.Layout, error) {
	content, err := io.ReadAll(from)
	if err != nil {
		return sheet.Layout{}, err
	}
	if _, isCLICS, err := readCLICS(content, options.Charset); isCLICS {
		return sheet.Layout{Columns: []sheet.Heading{}, Uses: []string{}}, err
	}
	return sheet.Survey(bytes.NewReader(content), options, columns)
}

func readCLICS(content []byte, charset string) (list *List, isCLICS bool, err error) {
	var files clicsFiles
	if archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content))); err == nil {
		if _, err := fs.Stat(archive, "xl/workbook.xml"); err == nil {
			return nil, false, nil
		}
		list, err := files.readZip(archive, charset)
		return list, true, err
	}
	// What is no text is left to be refused as a table.
	if text, _ := sheet.Decode(content, charset); parserOf(text) != nil {
		err = files.add("", "", text)
		return files.list(), true, err
	}
	return nil, false, nil
}

// CheckName refuses a CLICS file of groups or organisations, which by its content may pass for one of teams.
func CheckName(file string) error {
	match := clicsName.FindStringSubmatch(strings.ToLower(path.Base(file)))
	if match != nil && (match[1] == "groups" || match[1] == "organizations") {
		return errNoTeams
	}
	return nil
}

var clicsName = regexp.MustCompile(`^(teams|accounts|groups|organizations)2?\.(json|ya?ml|tsv)$`)

func (f *clicsFiles) readZip(archive *zip.Reader, charset string) (*List, error) {
	seen := map[string]string{}
	for _, file := range archive.File {
		base := strings.ToLower(path.Base(file.Name))
		match := clicsName.FindStringSubmatch(base)
		if match == nil {
			continue
		}
		if other := seen[match[1]]; other != "" {
			return nil, fault.Invalid("several_lists", "The zip holds both %s and %s. Keep one of them.", other, file.Name)
		}
		seen[match[1]] = file.Name
		if file.UncompressedSize64 > MaxBytes {
			return nil, fault.TooLarge("table_too_large", "The table is past the limit of %d MiB. Split it.", MaxBytes>>20)
		}
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			return nil, unreadable(file.Name, err)
		}
		text, err := sheet.Decode(content, charset)
		if err != nil {
			return nil, err
		}
		if err := f.add(base, match[1], text); err != nil {
			return nil, err
		}
	}
	return f.list(), nil
}

func unreadable(file string, cause error) error {
	return fault.Invalid("unreadable_list", "The list cannot be read (%s: %s).", cmp.Or(file, "CLICS"), cause.Error())
}
