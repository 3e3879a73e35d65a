package api

import (
	"time"

	"podium/internal/hall/clarification"
	"podium/internal/http/route"
)

func init() {
	const path = "/contests/{contest}/clarifications"
	subject(func(a *api) {
		handle(a, "GET "+path, route.Reader, "List questions with their answers, and announcements, newest first", a.listClarifications)
		handle(a, "GET "+path+"/latest", route.Reader, "Read the jury's newest message, or for the jury the newest waiting question",
			a.latestClarification)
		handleBody(a, "POST "+path, route.Participant, "Ask the jury", func(c *route.Call, body questionBody) (messageReply, error) {
			return sentMessage(a.Clarifications.Ask(c, c.Seat, body.Task, body.Text))
		}, onlyOnce)
		handleBody(a, "POST "+path+"/{id}/answers", route.Judge, "Answer a question", func(c *route.Call, body answerBody) (messageReply, error) {
			return sentMessage(a.Clarifications.Answer(c, c.Seat, c.ID("id"), body.Text, body.Everyone))
		}, onlyOnce)
		handleBody(a, "POST /contests/{contest}/announcements", route.Judge, "Tell everyone, or one entrant",
			func(c *route.Call, body announcementBody) (messageReply, error) {
				return sentMessage(a.Clarifications.Announce(c, c.Seat, body.Task, body.Entrant, body.Text))
			}, onlyOnce)
	})
}

type questionBody struct {
	Task string `json:"task,omitempty" doc:"A task's label. Without it the question is a general one."`
	Text string `json:"text"`
}

type answerBody struct {
	Text     string `json:"text"`
	Everyone bool   `json:"everyone,omitempty" doc:"Shows the question and this answer to all, without who asked."`
}

type announcementBody struct {
	Task    string `json:"task,omitempty" doc:"A task's label. The message is unseen until that task is released."`
	Entrant int64  `json:"entrant,omitempty" doc:"The id of the only entrant to tell."`
	Text    string `json:"text"`
}

type messageReply struct {
	ID     int64     `json:"id"`
	Kind   string    `json:"kind" doc:"question, answer or announcement."`
	Text   string    `json:"text"`
	At     time.Time `json:"at"`
	Public bool      `json:"public,omitempty"`
}

func messageOf(m clarification.Message) messageReply {
	kind := "announcement"
	if m.IsQuestion {
		kind = "question"
	} else if m.ReplyTo != 0 {
		kind = "answer"
	}
	return messageReply{m.ID, kind, m.Text, m.At.Time, m.Public}
}

func sentMessage(m clarification.Message, err error) (messageReply, error) { return messageOf(m), err }

type clarificationReply struct {
	ID      int64          `json:"id"`
	Kind    string         `json:"kind" doc:"question or announcement."`
	Text    string         `json:"text"`
	At      time.Time      `json:"at"`
	Public  bool           `json:"public,omitempty"`
	Task    string         `json:"task,omitempty"`
	Entrant int64          `json:"entrant,omitempty" doc:"Who asked or was told, for that entrant and the jury."`
	Waiting bool           `json:"waiting,omitempty"`
	Answers []messageReply `json:"answers"`
}

type clarificationList struct {
	Clarifications []clarificationReply `json:"clarifications"`
	More
}

func (a *api) listClarifications(c *route.Call, filter *clarification.Filter) (clarificationList, error) {
	threads, next, err := a.Clarifications.Threads(c, c.Seat, *filter)
	return clarificationList{each(threads, func(t clarification.Thread) clarificationReply {
		reply := clarificationReply{
			ID: t.ID, Kind: messageOf(t.Message).Kind, Text: t.Text, At: t.At.Time, Public: t.Public,
			Entrant: t.EntrantID, Waiting: t.Waiting, Answers: each(t.Answers, messageOf),
		}
		if t.Task != nil {
			reply.Task = t.Task.Label
		}
		return reply
	}), moreAfter(next)}, err
}

type latestMessageReply struct {
	Message *messageReply `json:"message,omitempty"`
	Count   int           `json:"count,omitempty" doc:"How many such messages there are. It also rises when an older one appears with its task."`
}

func (a *api) latestClarification(c *route.Call, _ *nothing) (latestMessageReply, error) {
	message, count, err := a.Clarifications.Latest(c, c.Seat)
	if message == nil {
		return latestMessageReply{}, err
	}
	return latestMessageReply{new(messageOf(*message)), count}, err
}
