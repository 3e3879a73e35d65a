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
	{Name: "username", Aliases: slices.Concat([]string{"user", "login", "account", "用户名", "账号", "学号"}, sheet.StudentIDs)},
	{Name: "name", Aliases: []string{
		"display name", "full name", "姓名", "student name", "member", "member name", "contestant", "学生姓名", "队员", "队员姓名", "选手姓名",
	}},
	sheet.FirstName,
	sheet.LastName,
	sheet.Email,
	{Name: "password", Aliases: []string{"密码"}},
	{Name: "team", Aliases: []string{"team name", "队名", "队伍", "队伍名称", "队伍名", "团队名称", "中文队名", "隊名", "隊伍名稱"}},
	{Name: "id", Aliases: []string{"team id", "external id", "编号", "队伍编号"}},
	{Name: "organization", Aliases: []string{
		"organisation", "school", "university", "institution", "affiliation", "company", "学校", "school name", "学校名称", "院校", "单位", "學校",
	}},
	{Name: "seat", Aliases: []string{"location", "room", "座位", "座位号"}},
	{Name: "groups", Aliases: []string{"group", "category", "组别", "division"}},
}

// readTable makes one team of the rows that share an id or, lacking one, a team's name.
func readTable(content []byte, options sheet.Options) (*List, error) {
	rows, headings, err := sheet.Read(bytes.NewReader(content), options, columns)
	if err != nil {
		return nil, err
	}
	list, byID, byName := &List{Columns: headings}, map[string]*Team{}, map[string]*Team{}
	for _, row := range rows {
		place, cell := Place{Line: row.Line}, row.Values
		cell["name"] = row.PersonName()
		if cell["username"], err = row.UserName(); err != nil {
			return nil, place.Blame(err)
		}
		read := &Team{
			Place:        place,
			ID:           cell["id"],
			Name:         cell["team"],
			Organization: cell["organization"],
			Seat:         cell["seat"],
			WantsAccount: true,
		}
		for _, group := range strings.FieldsFunc(cell["groups"], func(r rune) bool { return strings.ContainsRune(",;，；、", r) }) {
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
