package secrecy

import (
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

func TestABorrowerGetsNoQuizKeyByReleasingTheirOwnGrades(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Patch("/problems/"+s.Import(sitetest.Files(map[string]string{"words.gift": "The word?{=zqkey}"})), M{"public": true})
	judge := staff(s, "judge")
	own := host(judge, "own", M{"rules": "ioi"})
	judge.Post(own+"/tasks", M{"problem": "words"})
	ada := s.Entrant("own", "ada")
	sent := "/submissions/" + ada.Post(own+"/submissions", M{"task": "A", "answers": M{}}).Text("id")
	judge.Patch(own, M{"ends_at": time.Now()})
	judge.Put(own+"/grades/release", M{})
	practice := "/submissions/" + ada.Post("/problems/words/submissions", M{"answers": M{}}).Text("id")
	for _, caller := range []*sitetest.Client{s.Visitor, ada, judge} {
		hides(t, caller, "zqkey", sent, "/api/v1"+sent+"/answers", practice, own+"/tasks/A", "/api/v1"+own+"/tasks/A", own+"/jury/quizzes",
			"/api/v1"+own+"/tasks/A/statistics", "/problems/words", "/api/v1/problems/words", "/api/v1/problems/words/questions")
	}
	shows(t, ada, "The word?", "/problems/words", practice)
	shows(t, s.Admin, "zqkey", sent, practice)
}
