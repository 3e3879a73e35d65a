package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"podium/internal/store/personal"
	"podium/internal/testing/sitetest"
)

// Between them, the two lists have each column of text that no personal.Rows deletes or sets. Before adding one, give the marked
// user a marker in it, if a user can fill it.

// erasedByCode has the columns that a holder's own function erases.
var erasedByCode = map[string]string{
	"users":          "name name_key display_name email password_hash avatar vouched_email origin role",
	"entrants":       "name_key look_key invitation details",
	"ledger_entries": "detail", "final_tables": "digest document", "adjustments": "title", "audit_entries": "description reason",
	"judgements": "result", "jobs": "lease requester language", "jurors": "role", "pictures": "hash png", "search_terms": "term",
	"retries": "reply", "webhook_deliveries": "body", "lti_tickets": "document",
}

// impersonal has the columns that say nothing of a person, or that staff write for the site. A star stands for all columns of a
// table that names no user, entrant or submission.
var impersonal = map[string]string{
	"contests": "*", "tasks": "*", "courses": "*", "problem_revisions": "*", "revision_needs": "*", "settings": "*", "workers": "*",
	"time_factors": "*", "shared_files": "*", "unused_files": "*", "flag_keys": "*", "webhooks": "*", "archive_problems": "*",
	"rubric_items": "*", "contest_pages": "*", "contest_files": "*", "service_images": "*", "instance_keeper": "*", "lti_platforms": "*",
	"lms_links": "*", "lms_columns": "*", "bus_messages": "*", "dismissed_leads": "*", "emblems": "*",

	"problems": "slug slug_key title kind details", "submissions": "purpose language ruling veil", "grades": "parts",
	"audit_entries": "action", "final_tables": "awards", "rejudges": "request state", "rejudge_items": "subtasks",
	"instances": "state cause run recipe ports", "retries": "retry_key digest", "webhook_deliveries": "subject failure",
	"lti_tickets": "secret_hash", "shadowed_submissions": "origin_id origin trouble", "training_lists": "title description problems",
}

var (
	namesUser   = regexp.MustCompile(`(^|_)(user|issuer|author|student|teacher|grader)_id$|_by$`)
	namesPerson = regexp.MustCompile(namesUser.String() + `|(^|_)(owner|entrant|submission)_id$`)
)

type schemaColumn struct {
	Table     string `db:"table_name"`
	Name      string `db:"name"`
	Type      string `db:"type"`
	KeyOfUser bool   `db:"key_of_user"`
}

// unaccounted says what nobody has decided about a column, or "".
func unaccounted(column schemaColumn, holders []personal.Holder) string {
	listed := func(list map[string]string, name string) bool {
		return slices.Contains(strings.Fields(list[column.Table]), name)
	}
	var followed, erased, expires bool
	for _, holder := range holders {
		for _, rows := range holder.Rows {
			if rows.Table == column.Table {
				followed, expires = followed || rows.User == column.Name, expires || holder.ExpireAddresses != nil
				erased = erased || rows.Erase == personal.Delete && rows.Only == "" || strings.Contains(" "+rows.Erase, " "+column.Name+" = ")
			}
		}
	}
	holdsText := column.Type == "TEXT" || column.Type == "BLOB"
	switch {
	case (column.KeyOfUser || namesUser.MatchString(column.Name)) && !followed:
		return "names a user. Give it a line of personal.Rows in its owner's Personal"
	case listed(impersonal, "*") && namesPerson.MatchString(column.Name):
		return "leads to a person, so not all of its table is impersonal"
	case holdsText && strings.Contains(column.Name, "address") && !expires:
		return "holds a network address. Give its owner's Personal an ExpireAddresses"
	case holdsText && !erased && !listed(erasedByCode, column.Name) && !listed(impersonal, column.Name) && !listed(impersonal, "*"):
		return "holds text that no erasure touches. Erase it in its owner's Personal, or list it in this test"
	}
	return ""
}

func TestEveryColumnThatCanTellOfAPersonIsAccountedFor(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Must(s.DB.Exec(t.Context(), "CREATE TABLE forgotten (user_id BIGINT, friend BIGINT REFERENCES users (id), note TEXT, size BIGINT)"))
	var columns []schemaColumn
	s.Must(s.DB.Select(t.Context(), &columns, `SELECT t.name AS table_name, c.name, c.type,
			EXISTS (SELECT 1 FROM pragma_foreign_key_list(t.name) k WHERE k."from" = c.name AND k."table" = 'users') AS key_of_user
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'`))
	exists, caught := map[string]bool{}, []string{}
	for _, column := range columns {
		exists[column.Table+"."+column.Name], exists[column.Table+".*"] = true, true
		if problem := unaccounted(column, s.Holders.All()); problem != "" && column.Table == "forgotten" {
			caught = append(caught, column.Name)
		} else if problem != "" {
			t.Errorf("%s.%s %s", column.Table, column.Name, problem)
		}
	}
	if !slices.Equal(caught, []string{"user_id", "friend", "note"}) {
		t.Errorf("of a table that nobody holds, only %v were noticed", caught)
	}
	for _, list := range []map[string]string{erasedByCode, impersonal} {
		for table, names := range list {
			for name := range strings.FieldsSeq(names) {
				if !exists[table+"."+name] {
					t.Errorf("%s.%s is listed, but is not in the schema", table, name)
				}
			}
		}
	}
}
