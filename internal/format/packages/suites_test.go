package packages

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"podium/internal/store/blob"
)

func TestATeachersFolderBecomesASuite(t *testing.T) {
	const (
		unittest = "import unittest, shop\nclass T(unittest.TestCase): pass"
		exercise = `{"files": {"solution": ["two.c", "two.h"], "test": ["test_two.c"], "example": [".meta/example.c"]}}`
	)
	for want, files := range map[string]map[string]string{
		"unittest [shop.py] [*.py] test_shop.py; solutions:": {"hw/test_shop.py": unittest},
		"pytest [src/shop.py] [] src/shop.py tests/test_a.py; solutions: solution": {
			"tests/test_a.py": "def test_a(): pass", "src/shop.py": "", "solution/shop.py": "x", "README.md": "Do it", "venv/x.py": "",
		},
		"unittest [shop.py] [] shop.py test_shop.py; solutions: shop.py": {"test_shop.py": unittest, "shop.py": "x"},
		"unittest [shop.py] [*.py] 1.in test_shop.py; solutions:":        {"test_shop.py": unittest + "\nopen('1.in')", "1.in": ""},
		"make [two.c] [two.h] makefile test_two.c two.c two.h; solutions: .meta/example.c two.c": {
			"concepts/a/.meta/config.json": "{}", "practice/two/.meta/config.json": exercise, "practice/two/.meta/example.c": "x",
			"practice/two/makefile": "", "practice/two/test_two.c": "#include \"unity.h\"\n  TEST_IGNORE(); // Delete\n", "practice/two/two.c": "",
			"practice/two/two.h": "",
		},
		"gradescope [a.py b.py] [] requirements.txt run_autograder setup.sh t.py; solutions: solution; would install: valgrind, numpy==2.": {
			"run_autograder": "cp /autograder/submission/a.py .\r\n", "t.py": "check_submitted_files(['a.py', 'b.py'])", "solution/a.py": "x",
			"setup.sh":         "apt-get install -y python3 valgrind\npip3 install -r /autograder/source/requirements.txt\n# pip install old",
			"requirements.txt": "numpy==2 # arrays\n",
		},
		"gradescope [] [shop.py *] run_autograder run_tests.py shop.py; solutions:": {
			"run_autograder": "cp -r /autograder/submission/* .", "shop.py": "", "run_tests.py": "",
		},
	} {
		folder := fstest.MapFS{}
		for name, content := range files {
			folder[name] = &fstest.MapFile{Data: []byte(content)}
		}
		blobs, _ := blob.OpenScratch(t.TempDir())
		packs, err := ReadProblemsFS(folder, ".", blobs)
		if err != nil || len(packs) != 1 {
			t.Fatalf("%s: %v, %v", want, packs, err)
		}
		suite := packs[0].Revision.Suite
		got := fmt.Sprint(suite.Framework, " ", suite.Required, suite.Optional)
		for _, file := range suite.Files {
			got += " " + file.Name
			if content, _ := blobs.Read(file.Hash); strings.Contains(string(content), "\r") || strings.Contains(string(content), "TEST_IGNORE") {
				t.Errorf("%s is stored as %q", file.Name, content)
			}
		}
		got += "; solutions:"
		for _, solution := range packs[0].Solutions {
			got += " " + solution.Path
		}
		if _, rest, warns := strings.Cut(strings.Join(packs[0].Warnings, " "), "would install:"); warns {
			got += "; would install:" + strings.Split(rest, " Have")[0]
		}
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
