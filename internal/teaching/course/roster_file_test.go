package course_test

import (
	"testing"

	"podium/internal/testing/sitetest"
)

func TestRostersOfLearningPlatformsAreReadAsTheyAreExported(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("cs")
	for table, want := range map[string][3]string{
		"Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n,,,,,Manual Posting\n    Points Possible,,,,,5\n" +
			"\"van Dam, Eva\",88,0071,evd,Tue,\n\"Student, Test\",89,,4f0c1b,Tue,\n": {"[evd]", "[Eva van Dam]", "[Tue]"},
		"Student,ID,SIS User ID,Section\n\"Wu, Li\",88,0071,Tue\n":                          {"[0071]", "[Li Wu]", "[Tue]"},
		"Student ID,Name,Surname,Class\n1,Eva,van Dam,a\n2,Li Wu,Wu,A\n":                    {"[1 2]", "[Eva van Dam Li Wu]", "[a a]"},
		"First name,Last name,ID number,Email address,Groups\nEva,Dam,7,e@example.org,G1":   {"[7]", "[Eva Dam]", "[G1]"},
		"SIS User ID,login,name,sections,class\n0071,evd,Eva,all,x\n":                       {"[evd]", "[Eva]", "[x]"},
		"First Name,Last Name,SID,Email,Role,Section\nEva,Dam,0071,e@example.org,Student,x": {"[0071]", "[Eva Dam]", "[x]"},
		"login,name,section\nkr,\"King, Jr.\",x\n":                                          {"[kr]", "[King, Jr.]", "[x]"},
	} {
		c.Teacher.Post(c.Path+"/roster?preview=true", sitetest.CSV(table)).
			Expect("changes.*.name", want[0], "changes.*.display_name", want[1], "changes.*.section", want[2])
	}
	c.Teacher.Post(c.Path+"/roster/columns", sitetest.CSV("Student,SIS Login ID\nPoints Possible,\nEva,evd\n")).
		Expect("columns.*.example", "[Eva evd]")
	c.Teacher.Post(c.Path+"/roster?columns=name,,username", sitetest.CSV("Student,ID,Matrikel\nEva Dam,88,0071\n")).
		Expect("changes.0.name", "0071", "columns.1.use", "")
}
