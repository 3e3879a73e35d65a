package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/standings/board"
)

// news is all that a public board has to announce.
type news struct {
	frozen bool
	bloods []board.Solve
	tasks  []board.Task
}

func (s *Service) news(ctx context.Context, contestID int64) (n news, err error) {
	// Another node may have stored an earlier solve.
	if err := s.boards.Sync(contestID); err != nil {
		return n, err
	}
	err = s.boards.Read(ctx, contestID, func(b *board.Board) { n = news{b.Frozen(), b.Bloods(board.Public), b.Tasks(board.Public)} })
	return n, err
}

// message is what is said of one subject. The body is empty if another message covers it.
type message struct{ subject, body string }

func solveSubject(task any, entrantID int64) string {
	return fmt.Sprintf("solve/%v/%d", task, entrantID)
}

// payload is a message in plain JSON.
type payload struct {
	Event   string `json:"event"`
	Contest string `json:"contest"`
	*board.Solve
	Tasks []board.Task `json:"tasks,omitempty"`
}

var bloodNames = [...]string{"🩸 First blood", "🥈 Second blood", "🥉 Third blood"}

// messages returns what a webhook has to say beyond the subjects that it knows. A wave is one message.
func (n news) messages(host *contest.Contest, settings Settings, known map[string]bool) (all []message) {
	var wave []board.Task
	for _, task := range n.tasks {
		if subject := fmt.Sprint("task/", task.ID); settings.Releases && !task.Withdrawn && !known[subject] {
			wave, all = append(wave, task), append(all, message{subject: subject})
		}
	}
	if len(wave) > 0 {
		all[0].body = settings.Format.encode(payload{Event: "release", Contest: host.Slug, Tasks: wave}, describeWave(wave))
	}
	for _, solve := range n.bloods {
		if subject := solveSubject(solve.TaskID, solve.Entrant); solve.Blood <= *settings.Bloods && !known[subject] {
			text := fmt.Sprintf("%s on **%s** goes to **%s**.", bloodNames[solve.Blood-1], escape(solve.Title), escape(solve.Name))
			all = append(all, message{subject, settings.Format.encode(payload{Event: "blood", Contest: host.Slug, Solve: &solve}, text)})
		}
	}
	return all
}

// settled leaves out the bloods that a flag which was received earlier, but is not stored yet, could
// still take away. It says whether there are any.
func (n news) settled() (_ news, more bool) {
	for len(n.bloods) > 0 && time.Since(n.bloods[len(n.bloods)-1].At) < settling {
		n.bloods, more = n.bloods[:len(n.bloods)-1], true
	}
	return n, more
}

func describeWave(wave []board.Task) string {
	// Discord refuses a message of more than 2000 characters.
	const room = 1900
	var text strings.Builder
	text.WriteString("📣 Now open:")
	for i, task := range wave {
		line := "\n• **" + escape(task.Title) + "** " + escape(task.Category)
		if text.Len()+len(line) > room {
			return fmt.Sprintf("%s\n… and %d more", &text, len(wave)-i)
		}
		text.WriteString(line)
	}
	return text.String()
}

var markdownSigns = regexp.MustCompile("[\\\\*_~`|<>\\[\\]:@]")

// escape keeps a name from becoming formatting, a link or an emoji in Discord.
func escape(text string) string { return markdownSigns.ReplaceAllString(text, `\$0`) }

func (f Format) encode(plain payload, text string) string {
	var message any = plain
	if f == Discord {
		// Without the empty list, a team called @everyone would call everyone.
		message = map[string]any{"content": text, "allowed_mentions": map[string]any{"parse": []string{}}}
	}
	// Neither holds a value that JSON cannot.
	body, _ := json.Marshal(message)
	return string(body)
}
