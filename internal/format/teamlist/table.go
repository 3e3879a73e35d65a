package teamlist

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"podium/internal/format/sheet"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

var columns = []sheet.Column{
	{Name: "username", Aliases: []string{"user", "login", "account", "用户名", "账号", "学号"}},
	{Name: "name", Aliases: []string{"display name", "full name", "姓名"}},
	{Name: "email", Aliases: []string{"email address", "mail", "邮箱"}},
	{Name: "password", Aliases: []string{"密码"}},
	{Name: "team", Aliases: []string{"team name", "队名", "队伍"}},
	{Name: "id", Aliases: []string{"team id", "external id", "编号"}},
	{Name: "organization", Aliases: []string{"organisation", "school", "university", "institution", "affiliation", "company", "学校"}},
	{Name: "seat", Aliases: []string{"location", "room", "座位", "座位号"}},
	{Name: "groups", Aliases: []string{"group", "category", "组别"}},
}

// readTable makes one team of the rows that share an id or, lacking one, a team's name.
func readTable(content []byte, charset string) (*List, error) {
	rows, err := sheet.Read(bytes.NewReader(content), charset, columns)
	if err != nil {
		return nil, err
	}
	list, byID, byName := &List{}, map[string]*Team{}, map[string]*Team{}
	for _, row := range rows {
		place, cell := Place{Line: row.Line}, row.Values
		read := &Team{
			Place:        place,
			ID:           cell["id"],
			Name:         cell["team"],
			Organization: cell["organization"],
			Seat:         cell["seat"],
			WantsAccount: true,
		}
		for _, group := range strings.FieldsFunc(cell["groups"], func(r rune) bool { return strings.ContainsRune(",;，；", r) }) {
			read.Groups = append(read.Groups, strings.TrimSpace(group))
		}
		if cell["username"]+cell["name"]+cell["team"] == "" {
			return nil, place.Blame(fault.Invalid("missing_field", "A row needs a user name, a name or a team."))
		}
		team := byID[read.ID]
		if namesake := byName[name.Key(read.Name)]; team == nil && namesake != nil && (read.ID == "" || namesake.ID == "") {
			team = namesake
		}
		if team == nil {
			team, list.Teams = read, append(list.Teams, read)
		} else if !team.absorb(read) {
			return nil, place.Blame(fault.Invalid("team_differs", "The team, its id, organisation or seat differs from line %d.", team.Line))
		}
		if team.ID != "" {
			byID[team.ID] = team
		}
		if team.Name != "" {
			byName[name.Key(team.Name)] = team
		}
		if cell["username"]+cell["name"]+cell["email"]+cell["password"] != "" {
			list.Accounts = append(list.Accounts, &Account{
				Place: place, UserName: cell["username"], DisplayName: cell["name"], Email: cell["email"], Password: cell["password"], Team: team,
			})
		}
	}
	return list, nil
}

// absorb adds what a further row says of the team, and reports whether the two agree.
func (t *Team) absorb(row *Team) bool {
	agree := t.Name != ""
	for own, other := range map[*string]string{&t.ID: row.ID, &t.Name: row.Name, &t.Organization: row.Organization, &t.Seat: row.Seat} {
		*own = cmp.Or(*own, other)
		agree = agree && (other == "" || name.Key(other) == name.Key(*own))
	}
	t.Groups = slices.Compact(slices.Sorted(slices.Values(append(t.Groups, row.Groups...))))
	return agree
}
