package ctfd

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"strconv"
	"time"
)

// Access is who may do what on the site, and when.
type Access struct {
	// A time that is not set is zero. Without a start the site is open already, and without an end it stays so.
	Start, Freeze, End time.Time
	Paused             bool
	// TeamSize is 0 for no limit.
	TeamSize int
	// AnyoneRegisters is false where registration is closed, or limited in a way other than by RegistrationCode.
	AnyoneRegisters  bool
	RegistrationCode string
	// These say that only administrators see the challenges, or the scores.
	ChallengesHidden, ScoresHidden bool
	// VisitorsRead says that challenges can be read without an account.
	VisitorsRead bool
}

// Site is what a host has put around the challenges.
type Site struct {
	Pages   []Page
	Fields  []Field
	Answers []Answer
	// Banner is the location of an upload, and Colour the theme's. Either may be empty.
	Banner, Colour string
	uploads        string
}

// Upload returns the name, in the tree that was read, of the file at a location.
func (s Site) Upload(location string) string {
	// Cleaning the location as if it were absolute keeps it from naming a table of the export.
	return path.Join(s.uploads, path.Clean("/"+location))
}

// Page is a text of the host's, in Markdown.
type Page struct {
	Title, Route, Content       string
	Draft, Hidden, AuthRequired bool
}

// Field is a question of the registration form.
type Field struct {
	ID                int64
	Name, Description string
	Boolean, Required bool
	// OfMember says that each member of a team answers it, and not the account.
	OfMember bool
}

// Answer is a text or a truth value that an account, or for a field OfMember a user, has given.
type Answer struct {
	Field, Account, User int64
	Value                any
}

func isTrue(setting string) bool {
	value, _ := strconv.ParseBool(setting)
	return value
}

func (b *builder) addAccess(config map[text]string) {
	access := &b.Access
	access.TeamSize, _ = strconv.Atoi(config["team_size"])
	access.Paused, access.RegistrationCode = isTrue(config["paused"]), config["registration_code"]
	access.AnyoneRegisters = cmp.Or(config["registration_visibility"], "public") == "public" && config["domain_whitelist"] == ""
	access.ChallengesHidden, access.VisitorsRead = config["challenge_visibility"] == "admins", config["challenge_visibility"] == "public"
	access.ScoresHidden = config["score_visibility"] == "hidden" || config["score_visibility"] == "admins"
}

var (
	themeColour = regexp.MustCompile(`--theme-color:\s*(#[0-9a-fA-F]{6})\b`)
	variable    = regexp.MustCompile(`\{\{\s*ctf_(\w+)\s*\}\}`)
	// Markdown would take HTML that is indented after an empty line for code.
	indentation = regexp.MustCompile(`\n\s+<`)
)

func (b *builder) addSite(config map[text]string, uploads string) {
	b.Site = Site{uploads: uploads, Banner: config["ctf_banner"]}
	if found := themeColour.FindStringSubmatch(config["theme_header"]); found != nil {
		b.Site.Colour = found[1]
	}
	for _, row := range b.pages {
		content := string(row.Content)
		if row.Format == "html" {
			content = indentation.ReplaceAllString("\n"+content, "\n<")
		}
		b.Site.Pages = append(b.Site.Pages,
			Page{string(row.Title), string(row.Route), content, bool(row.Draft), bool(row.Hidden), bool(row.AuthRequired)})
	}
	for _, page := range []Page{{Title: "Terms of Service", Route: "tos"}, {Title: "Privacy Policy", Route: "privacy"}} {
		page.Content = config[text(page.Route+"_text")]
		if page.Content != "" {
			b.Site.Pages = append(b.Site.Pages, page)
		}
	}
	b.addFields()
	if len(b.notifications)+len(b.solutions) > 0 {
		b.warn("notifications (%d) and solutions (%d) are left out", len(b.notifications), len(b.solutions))
	}
}

// Fill puts in the variables that CTFd knows in a page or a description, such as {{ ctf_name }}.
func (r *Record) Fill(content string) string {
	values := map[string]string{"name": r.Name, "description": r.Description}
	for key, at := range map[string]time.Time{"start": r.Access.Start, "freeze": r.Access.Freeze, "end": r.Access.End} {
		values[key] = ""
		if !at.IsZero() {
			values[key] = at.Format("2006-01-02 15:04 UTC")
		}
	}
	return variable.ReplaceAllStringFunc(content, func(written string) string {
		if value, known := values[variable.FindStringSubmatch(written)[1]]; known {
			return value
		}
		return written
	})
}

func (b *builder) addFields() {
	fields := map[number]Field{}
	for _, row := range b.fields {
		if row.Type == "team" && !b.TeamMode {
			continue
		}
		fields[row.ID] = Field{
			ID: row.ID.id(), Name: string(row.Name), Description: string(row.Description),
			Boolean: row.FieldType == "boolean", Required: bool(row.Required), OfMember: b.TeamMode && row.Type != "team",
		}
		b.Site.Fields = append(b.Site.Fields, fields[row.ID])
	}
	for _, row := range b.fieldEntries {
		field, known := fields[row.FieldID]
		// The column is JSON, which some databases export as a string of JSON.
		value := string(row.Value)
		_ = json.Unmarshal([]byte(value), &value)
		answer := Answer{Field: field.ID, Account: b.account(row.UserID, row.TeamID), Value: value}
		if field.OfMember {
			answer.Account, answer.User = 0, b.user(row.UserID)
		}
		if field.Boolean {
			answer.Value = isTrue(value)
		}
		if known && answer.Account+answer.User != 0 {
			b.Site.Answers = append(b.Site.Answers, answer)
		}
	}
}
