package e2e

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/png"
	"maps"
	"mime/multipart"
	"testing"
	"time"

	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

func zipOf(t *testing.T, files map[string]string) sitetest.Upload {
	return sitetest.Zip(t, sitetest.Files(files))
}

func TestATeamSubmitsAndAsksThroughTheContestAPI(t *testing.T) {
	t.Parallel()
	const api = "/api/clics/contests/c/"
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	s.Admin.Post("/contests/c/tasks", M{"problem": "sum", "label": "Z", "held": true})
	ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
	zipped := []M{{"data": zipOf(t, map[string]string{"helper.py": "x = 1", "solve.py": sitetest.RightPython}).Content}}
	post := func(changes M) sitetest.Reply {
		body := M{"problem_id": "A", "language_id": "python3", "entry_point": "solve.py", "files": zipped, "id": nil, "reaction": []M{}}
		maps.Copy(body, changes)
		return ada.Fetch("POST", api+"submissions", body)
	}
	for status, changes := range map[int][]M{
		400: {
			{"time": time.Now()}, {"id": "7"}, {"files": nil}, {"problem_id": nil}, {"language_id": "cobol"}, {"problem_id": 1},
			{"files": []M{{"data": "not base64"}}}, {"files": []M{{"data": []byte("no zip")}}},
			{"files": []M{{"data": zipped[0]["data"], "mime": "text/plain"}}},
		},
		403: {{"team_id": fmt.Sprint(bob.Entrant)}},
		404: {{"problem_id": "Z"}, {"problem_id": "Q"}},
	} {
		for _, change := range changes {
			post(change).Expect("code", status)
		}
	}
	sent := post(M{"team_id": fmt.Sprint(ada.Entrant)}).OK().Expect("id", 1, "problem_id", "A", "team_id", ada.Entrant)
	if listed := ada.Page(sent.Header.Get("Location")); listed != string(sent.Body) {
		t.Errorf("%s is listed as %s", sent.Body, listed)
	}
	if files := s.Lease().Job.Files; len(files) != 2 || files[0].Name != "solve.py" {
		t.Errorf("the judge got %v", files)
	}

	asked := ada.Fetch("POST", api+"clarifications", M{"problem_id": "A", "text": "Why?"}).OK().Expect("from_team_id", ada.Entrant)
	ada.Fetch("GET", asked.Header.Get("Location"), nil).Expect("text", "Why?")
	ada.Fetch("POST", api+"clarifications", M{"reply_to_id": asked.Text("id"), "text": "And?"}).OK().Expect("problem_id", "A")
	bob.Fetch("POST", api+"clarifications", M{"reply_to_id": asked.Text("id"), "text": "And?"}).Expect("code", 404)
	bob.Fetch("POST", api+"clarifications", M{"to_team_id": "1", "text": "Psst."}).Expect("code", 400)
	s.Admin.Get("/contests/c/clarifications?waiting=true").Expect("clarifications.#", 2)
	ada.Fetch("GET", api+"access", nil).Expect("capabilities", "[team_submit team_clar]")
}

func TestTheCallsOfDOMjudgesSubmitScriptLeadToAVerdict(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", M{"languages": []string{"cpp"}}, "A")
	s.Contest("later", M{"starts_at": time.Now().Add(time.Hour)})
	s.Contest("not-entered", nil)
	ada := s.Entrant("c", "ada")
	ada.Post("/contests/later/entrants", M{})
	script := s.Visitor.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:"+ada.Token)))
	s.Visitor.Fetch("GET", "/api/contests", nil).Expect("code", 401)
	script.Fetch("GET", "/api/contests", nil).Expect("*.id", "[c]", "*.shortname", "[c]")
	script.Fetch("GET", "/api/contests/c/languages", nil).Expect("*.id", "[cpp]", "0.extensions.0", "cpp", "0.entry_point_required", false)
	script.Fetch("GET", "/api/contests/c/problems", nil).Expect("*.label", "[A]")

	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	s.Must(errors.Join(form.WriteField("problem", "A"), form.WriteField("language", "cpp")))
	file, err := form.CreateFormFile("code[]", "a.cpp")
	s.Must(err)
	fmt.Fprint(file, sitetest.RightCpp)
	s.Must(form.Close())
	upload := sitetest.Upload{Type: form.FormDataContentType(), Content: body.Bytes()}
	script.Fetch("POST", "/api/contests/c/submissions", upload).Expect("id", 1)
	s.Judge(spec.Accepted)
	expectText(t, ada.Page(ada.Fetch("GET", "/team/submission/1", nil).Header.Get("Location")), "Accepted")

	s.Contest("exam", M{"exam": true}, "A")
	ada.Post("/contests/exam/entrants", M{})
	script.Fetch("GET", "/api/contests", nil).Expect("*.id", "[exam]")
	script.Fetch("POST", "/api/contests/c/submissions", upload).Expect("code", 403)
	script.Fetch("POST", "/api/contests/exam/submissions", upload).Expect("id", 2)
}

func pngOf(width, height int) string {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))) // A buffer takes every write.
	return encoded.String()
}

func TestLogosCountriesAndPhotosReachTheBoardTheCeremonyAndTheFeed(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		const api = "/api/clics/contests/c/"
		s.Contest("c", nil, "A")
		files := map[string]string{
			"organizations.json": `[{"id": 7, "name": "TU/e", "country": "NLD"}, {"id": "x", "name": "Xanadu", "country": "Far away"}]`,
			"teams.json":         `[{"id": "t1", "name": "Ants", "organization_id": 7}, {"id": "t2", "name": "Bees", "organization_id": "x"}]`,
		}
		s.Admin.Post("/contests/c/entrants/import", zipOf(t, files))
		files["organizations/7/logo.png"], files["organizations/9/logo.png"], files["teams/t1/photo.png"] = pngOf(30, 10), pngOf(1, 1), "torn"
		refused := s.Admin.Try("POST", "/contests/c/pictures", zipOf(t, files)).Refused(422, "invalid_picture")
		expectText(t, refused.Text("detail"), "teams/t1/photo.png")
		s.Visitor.Get("/contests/c/board").Expect("rows.*.country", "[NL <nil>]", "rows.0.logo", "")
		files["teams/t1/photo.png"] = pngOf(10, 40)
		s.Admin.Post("/contests/c/pictures", zipOf(t, files)).Expect("logos", 1, "photos", 1, "unmatched", "[organizations/9/logo.png]")
		s.Admin.Post("/contests/c/pictures", zipOf(t, map[string]string{"logos/XANADU.png": pngOf(3, 9)})).Expect("logos", 1)

		row := s.Visitor.Get("/contests/c/board")
		logo, photo := row.Text("rows.0.logo"), row.Text("rows.0.photo")
		expectText(t, s.Visitor.Page("/contests/c/board"), `<img class="emblem" src="`+logo, `href="`+photo, "🇳🇱")
		s.Admin.Get("/contests/c/ceremony?force=true").Expect("start.rows.0.logo", logo, "start.rows.0.photo", photo)
		s.Visitor.Fetch("GET", api+"organizations", nil).Expect("0.country", "NLD", "0.logo.*.width", "[160 56]")
		team := s.Visitor.Fetch("GET", api+"teams/t1", nil).Expect("photo.0.width", 180, "photo.0.height", 720)
		served := s.Visitor.Fetch("GET", "/api/clics/"+team.Text("photo.0.href"), nil).OK()
		if got := served.Header.Get("Content-Type"); got != team.Text("photo.0.mime") {
			t.Errorf("the photo is served as %s", got)
		}

		late := s.Admin.Post("/contests/c/registrations", M{"name": "Cats", "organization": "tu/e"}).Expect("country", "NL").Text("id")
		s.Admin.Patch("/contests/c/entrants/"+late, M{"organization": "Elsewhere"}).Expect("country", "", "logo", "")
		s.Admin.Try("PATCH", "/contests/c/organizations/Xanadu", M{"country": "ZZZ"}).Refused(422, "invalid_country")
		s.Admin.Patch("/contests/c/organizations/Xanadu", M{"country": "deu"})
		s.Admin.Delete("/contests/c/organizations/TU%2Fe/logo")
		s.Visitor.Get("/contests/c/board").Expect("rows.*.country", "[NL DE <nil>]", "rows.0.logo", "", "rows.0.photo", photo)
		s.Admin.Post("/contests/c/rebuild", M{}).Expect("found", 0)
		s.Admin.Delete("/contests/c")
		var left int
		s.Must(s.DB.Get(t.Context(), &left, "SELECT COUNT(*) FROM pictures"))
		if left > 0 {
			t.Errorf("%d pictures are left", left)
		}
	})
}
