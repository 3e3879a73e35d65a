package live

import (
	"encoding/json"
	"strconv"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
)

// The topics of the bus.
const (
	noticeTopic  = "live.notice"
	recheckTopic = "live.recheck"
)

// Audience says whose sockets get a notice: Everyone, the Jury, or one Entrant.
type Audience int64

// The audiences that are not an entrant.
const (
	Everyone Audience = -1
	Jury     Audience = -2
)

// Entrant is the audience of one entrant's members. For the id 0 it is nobody.
func Entrant(id int64) Audience { return Audience(id) }

// The topics of the notices that the ledger causes, beside the steps "start", "freeze" and "end".
const (
	TopicTasks    = "tasks"
	TopicSettings = "settings"
	TopicFinal    = "final"
	// TopicEntrant tells an entrant's members of a ban, a mark or more time.
	TopicEntrant = "entrant"
	// TopicCorrected says that earlier solves have changed, by a ruling, a rejudge, a ban or a new name.
	TopicCorrected = "corrected"
	// topicTried, followed by a task's id, tells an entrant's members that one of them has used an attempt.
	topicTried = "tried-"
)

type notice struct {
	Contest  int64    `json:"contest"`
	Audience Audience `json:"audience"`
	Topic    string   `json:"topic"`
}

// Notify tells the audience's pages that something of the topic has changed, so that they fetch it
// again. Call it after the commit. A notice carries no content, and may be lost.
func (b *Boards) Notify(contestID int64, audience Audience, topic string) {
	b.bus.Publish(noticeTopic, string(encode(notice{contestID, audience, topic})))
}

func (b *Boards) deliverNotice(message string) {
	var n notice
	if json.Unmarshal([]byte(message), &n) != nil {
		return
	}
	if c := b.loaded(n.Contest); c != nil {
		c.notify(n.Audience, n.Topic)
	}
}

// Recheck has every socket ask Watch.Allowed now, instead of within a second.
func (b *Boards) Recheck() { b.bus.Publish(recheckTopic, "") }

func (b *Boards) recheckSockets(string) {
	b.eachContest(func(c *contest) {
		for _, s := range c.sockets.list() {
			signal(s.recheck)
		}
	})
}

// spread is over how long the pages should spread what they all fetch: a millisecond for each, in whole tenths of a second.
func (c *contest) spread() time.Duration {
	return (time.Duration(c.sockets.count()) * time.Millisecond).Truncate(100 * time.Millisecond)
}

func (c *contest) notify(audience Audience, topic string) {
	c.tell(audience, "notice", topic)
}

func (c *contest) tell(audience Audience, kind, topic string) {
	message := struct {
		Type     string `json:"type"`
		Topic    string `json:"topic,omitempty"`
		SpreadMS int64  `json:"spread_ms,omitempty"`
	}{Type: kind, Topic: topic}
	if audience == Everyone {
		message.SpreadMS = c.spread().Milliseconds()
	}
	c.sockets.send(audience, encode(message))
}

// announce sends the verdicts and notices that an entry causes, once it is folded in.
func (c *contest) announce(entry event.Entry, publicChange bool) {
	// What changed nothing public, such as an unreleased task, is not the public's to hear of.
	concerned := Jury
	if publicChange {
		concerned = Everyone
	}
	switch entry.Kind {
	case event.KindEntrant:
		c.notify(Entrant(entry.Entrant), TopicEntrant)
		// Most such entries are of new entrants, who are in no list of solves.
		if c.board.ShowsSolveOf(board.Public, entry.Entrant) {
			c.notify(concerned, TopicCorrected)
		} else if c.board.ShowsSolveOf(board.Jury, entry.Entrant) {
			c.notify(Jury, TopicCorrected)
		}
	case event.KindSubmission:
		c.noteTry(entry)
	case event.KindSettings:
		c.notify(Everyone, TopicSettings)
	case event.KindTask:
		c.notify(concerned, TopicTasks)
	case event.KindFinal:
		c.notify(concerned, TopicFinal)
	case event.KindStep:
		if entry.Detail.Step == event.StepRelease {
			c.notify(concerned, TopicTasks)
		} else {
			c.notify(Everyone, string(entry.Detail.Step))
		}
	case event.KindFlag:
		if entry.Verdict == spec.Accepted {
			c.sendVerdict(entry.Submission)
		}
		c.noteTry(entry)
	case event.KindJudgement:
		c.sendVerdict(entry.Submission)
	case event.KindRuling:
		c.sendVerdict(entry.Submission)
		c.notify(concerned, TopicCorrected)
	case event.KindRejudge:
		for _, judgement := range entry.Detail.Judgements {
			c.sendVerdict(judgement.Submission)
		}
		c.notify(concerned, TopicCorrected)
	}
}

func (c *contest) noteTry(entry event.Entry) {
	if c.sockets.has(entry.Entrant) {
		c.notify(Entrant(entry.Entrant), topicTried+strconv.FormatInt(entry.Task, 10))
	}
}

// sendVerdict carries no score or timings: how much of those an entrant sees is the API's business.
// So is the result of an expired submission, which waits while another contest uses its problem.
func (c *contest) sendVerdict(submission int64) {
	result, known := c.board.Result(submission)
	if !known || result.Expired || !c.board.OwnResultsShown() || !c.sockets.has(result.Entrant) {
		return
	}
	verdict := c.board.OwnVerdict(submission, time.Now())
	if verdict == spec.Unjudged {
		return
	}
	c.sockets.send(Entrant(result.Entrant), encode(struct {
		Type       string       `json:"type"`
		Submission int64        `json:"submission"`
		Task       string       `json:"task"`
		Verdict    spec.Verdict `json:"verdict"`
	}{"verdict", submission, result.Task, verdict}))
}
