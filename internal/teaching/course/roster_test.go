package course_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"podium/internal/testing/sitetest"
)

type M = sitetest.M

const cleanRoster = "username,name,email\n0071,张三,san@example.edu\n0072,\"Lovelace, Ada\",ada@example.edu\n"

func workbook(t *testing.T, rows ...[]any) string {
	book := excelize.NewFile()
	padded, err := book.NewStyle(&excelize.Style{CustomNumFmt: new("0000")})
	if err == nil {
		err = book.SetColStyle("Sheet1", "A", padded)
	}
	for i := 0; i < len(rows) && err == nil; i++ {
		err = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &rows[i])
	}
	if err != nil {
		t.Fatal(err)
	}
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestOrdinaryVariantsOfARosterGiveTheSameMembers(t *testing.T) {
	t.Parallel()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanRoster)
	c := sitetest.Start(t).Class("c")
	for kind, file := range map[string]string{
		"clean":        cleanRoster,
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(cleanRoster, "\n", "\r\n"),
		"UTF-16":       utf16,
		"semicolons":   "sep=;\nUSERNAME;Name;E-Mail\n0071;张三;san@example.edu\n0072;Lovelace, Ada;ada@example.edu",
		"tabs and blanks": " Student ID \tFull name\tEmail address\n\n 0071 \t张三 \tsan@example.edu\n\t\t\n" +
			"0072\tLovelace,  Ada\tada@example.edu\n\n",
		"title and Chinese": "2027 春 程序设计,,,\n,,,\n序号,姓名,邮箱,学号\n1,张三,san@example.edu,0071\n2,\"Lovelace, Ada\",ada@example.edu,0072\n",
		"guarded zeros":     strings.NewReplacer("0071", `="0071"`, "0072", "'0072").Replace(cleanRoster),
		"a row twice":       cleanRoster + "0071,张三,san@example.edu\n",
		"xlsx": workbook(t, []any{"Class list"}, nil, []any{"学号", "姓名", "邮箱"},
			[]any{71, "张三", "san@example.edu"}, nil, []any{"0072", "Lovelace, Ada", "ada@example.edu"}),
	} {
		t.Log(kind)
		c.Teacher.Post(c.Path+"/roster?preview=true", sitetest.CSV(file)).Expect("added", 2, "changes.*.name", "[0071 0072]",
			"changes.*.display_name", "[张三 Lovelace, Ada]", "changes.*.email", "[san@example.edu ada@example.edu]")
	}
}

func TestARosterThatIsNotUnicodeNeedsItsEncodingNamed(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c")
	file, _ := simplifiedchinese.GB18030.NewEncoder().String(cleanRoster)
	c.Teacher.Try("POST", c.Path+"/roster", sitetest.CSV(file)).Refused(422, "charset_needed")
	c.Teacher.Post(c.Path+"/roster?preview=true&charset=GB18030", sitetest.CSV(file)).Expect("changes.0.display_name", "张三")
	c.Teacher.Post(c.Path+"/roster",
		sitetest.Upload{Type: "text/csv; charset=gb18030", Content: []byte(file)}).Expect("changes.0.display_name", "张三")
}

func TestARosterIsPreviewedAppliedOnceAndUpdated(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c := s.Class("c")
		c.Homework("h", nil)
		c.Teacher.Post(c.Path+"/roster?preview=true", sitetest.CSV(cleanRoster)).Expect("added", 2, "changes.*.action", "[create create]")
		c.Teacher.Get(c.Path+"/members").Expect("members.#", 2)
		s.Admin.Try("POST", "/users/0071/tokens", M{}).Refused(404, "user_not_found")

		c.Teacher.Post(c.Path+"/roster", sitetest.CSV(cleanRoster)).Expect("added", 2)
		version := c.Teacher.Get("/contests/h/board?view=jury").Expect("total", 2).Text("version")
		c.Teacher.Post(c.Path+"/roster", sitetest.CSV(cleanRoster)).Expect("added", 0, "changed", 0, "unchanged", 2)
		c.Teacher.Get("/contests/h/board?view=jury").Expect("version", version)

		s.User("grace")
		next := sitetest.CSV("username,name,section\n0071,,Monday\nGRACE,Grace Hopper,Friday\n")
		c.Teacher.Post(c.Path+"/roster?preview=true", next).Expect("changes.*.action", "[change add missing]")
		c.Teacher.Post(c.Path+"/roster?remove_missing=true", next).Expect("added", 1, "changed", 1, "removed", 1)
		c.Teacher.Get(
			c.Path+"/members",
		).Expect("members.*.name", "[c-teacher c-assistant 0071 grace]", "members.*.role", "[teacher assistant student student]",
			"members.2.display_name", "张三", "members.2.email", "san@example.edu")
		c.Teacher.Get("/contests/h/grades?group=Friday").Expect("rows.*.name", "[Grace Hopper]")
	})
}

func TestABadRowIsNamedByItsLineAndNothingIsApplied(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "0042")
	for row, code := range map[string]string{
		",Nobody,":                 "missing_field",
		"two words,Ada,":           "invalid_name",
		"0071,Another,":            "repeated_user",
		"0073,Ada,not an address":  "invalid_email",
		"2.02301E+11,Ada,":         "rounded_number",
		"20230001.0,Ada,":          "rounded_number",
		"42,Ada,":                  "lost_zeros",
		"0073,Hopper, Grace,g@h.i": "extra_cells",
	} {
		reply := c.Teacher.Try("POST", c.Path+"/roster", sitetest.CSV(cleanRoster+"\n"+row+"\n")).Refused(422, code)
		if !strings.Contains(reply.Text("detail"), "Line 5") {
			t.Errorf("%s: %s", row, reply.Body)
		}
	}
	c.Teacher.Try("POST", c.Path+"/roster", sitetest.CSV("name,email\nAda,\n")).Refused(422, "missing_column")
	c.Teacher.Try("POST", c.Path+"/roster", sitetest.CSV("username,name\n")).Refused(422, "empty_roster")
	c.Teacher.Get(c.Path+"/members").Expect("members.#", 3)
	c.Admin.Try("POST", "/users/0071/tokens", M{}).Refused(404, "user_not_found")
}

func TestATeacherSetsPasswordsOnlyOfTheStudentsThatTheirRosterMade(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/users", M{"name": "earlier", "email": "private@example.edu"})
	mine := s.Class("mine", "ada", "bob", "earlier", "promoted", "trusted")
	other := s.Class("other", "ada")
	s.Admin.Patch("/users/promoted", M{"role": "staff"})
	other.Teacher.Put(other.Path+"/members/trusted", M{"role": "assistant"})

	for _, name := range []string{"earlier", "promoted", "trusted", "mine-assistant"} {
		mine.Teacher.Try("POST", mine.Path+"/members/"+name+"/password-link", M{}).Refused(403, "not_your_account")
	}
	other.Teacher.Try("POST", other.Path+"/members/ada/password-link", M{}).Refused(403, "not_your_account")
	if refusal := other.Teacher.Try("POST", other.Path+"/password-links", M{}).Refused(409, "no_listed_accounts"); !strings.Contains(
		string(refusal.Body), "the course that made their accounts") {
		t.Errorf("no remedy is named: %s", refusal.Body)
	}
	mine.Teacher.Try("POST", mine.Path+"/members/other-teacher/password-link", M{}).Refused(404, "member_not_found")
	if members := mine.Teacher.Get(mine.Path + "/members").Body; strings.Contains(string(members), "private@") {
		t.Errorf("the teacher learns an address: %s", members)
	}

	for _, list := range []string{"members", "grades"} {
		if reply := other.Teacher.Get(other.Path + "/" + list).Body; strings.Contains(string(reply), "no_password") {
			t.Errorf("another teacher learns whose account is unclaimed: %s", reply)
		}
	}

	other.Teacher.Delete(other.Path + "/members/ada")
	_, code, _ := strings.Cut(mine.Teacher.Post(mine.Path+"/members/ADA/password-link", M{}).Text("path"), "#")
	s.Visitor.Post("/password/reset", M{"code": code, "password": "correct horse"})
	s.Visitor.Try("POST", "/password/reset", M{"code": code, "password": "another horse"}).Refused(403, "invalid_link")
	s.Visitor.Post("/session", M{"name": "ada", "password": "correct horse"})
	mine.Teacher.Post(mine.Path+"/password-links", M{}).Expect("links.*.name", "[bob]")
}
