package live

import (
	"testing"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/board/boardtest"
)

func TestAFrozenSolveChangesTheStandingOfItsEntrantAndTheJuryAlone(t *testing.T) {
	s := newSite(t, running(event.ICPC)...)
	// The test gives the beats itself.
	s.timing.standing = time.Hour
	s.write(event.Reach(boardtest.Freeze, event.StepFreeze), event.Submit(boardtest.Freeze, 7, 1, 1))
	follow := func(view board.View, entrant int64) *client {
		c := s.connect(Watch{Standing: &view, Entrant: entrant})
		c.expect("standing")
		return c
	}
	ada, bob, visitor, jury := follow(board.Public, 1), follow(board.Public, 2), follow(board.Public, 0), follow(board.Jury, 0)

	s.write(event.Judge(boardtest.Freeze, event.Judgement{Submission: 7, Verdict: spec.Accepted}))
	s.loaded(contestID).tellStanding()
	ada.expect("verdict", `{"type":"standing","frozen":true,"tasks":[],"own":{"rank":1,"score":0,"solved":1}}`)
	jury.expect("standing")
	s.expectSilence(ada, bob, visitor, jury)

	s.write(event.Unfreeze(boardtest.End))
	s.loaded(contestID).tellStanding()
	bob.expect("unfreeze",
		`{"type":"standing","frozen":false,"tasks":[{"label":"A","value":0,"solves":1}],"own":{"rank":2,"score":0,"solved":0}}`)
}
