package course

import (
	"bytes"
	"testing"

	"podium/internal/format/sheet"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

func FuzzReadRoster(f *testing.F) {
	f.Add([]byte("username,name,email\n0071,张三,san@example.edu\n"))
	f.Add([]byte("Title\r\n\r\n学号;First name;Last name;班级\r\n'007;Ada;\"Love\nlace\";A\r\n'007;Ada;Love lace;A"))
	f.Fuzz(func(t *testing.T, file []byte) {
		students, _, err := readRoster(bytes.NewReader(file), sheet.Options{})
		if err != nil && fault.As(err) == nil {
			t.Fatalf("an error that names no cause: %v", err)
		}
		seen := map[string]bool{}
		for _, student := range students {
			if name.CheckUser(student.Name) != nil || seen[name.Key(student.Name)] || student.Line < 2 {
				t.Fatalf("took %+v", student)
			}
			seen[name.Key(student.Name)] = true
		}
	})
}
