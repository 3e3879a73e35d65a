package ctfd

import (
	"strconv"
	"strings"

	"podium/internal/format/tree"
	"podium/internal/model/event"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

func (b *builder) addChallenges() error {
	curves := map[number]curveColumns{}
	for _, row := range b.dynamic {
		curves[row.ID] = row.curveColumns
		if row.DynamicInitial != nil {
			curves[row.ID] = curveColumns{row.DynamicInitial, row.DynamicMinimum, row.DynamicDecay, row.DynamicFunction}
		}
	}
	for _, row := range b.challenges {
		id := row.ID.id()
		if _, taken := b.challengeAt[id]; taken || id <= 0 {
			return fault.Invalid("invalid_challenge", "The challenge %q has no id of its own in challenges.json.", row.Name)
		}
		b.challengeAt[id] = len(b.Challenges)
		b.Challenges = append(b.Challenges, Challenge{
			ID: id, Description: string(row.Description), ConnectionInfo: string(row.ConnectionInfo),
			Type: string(row.Type), MaxAttempts: int(row.MaxAttempts), Author: string(row.Attribution), Logic: string(row.Logic),
			ScheduledAt: row.ScheduledAt.Time, InModule: row.ModuleID != 0,
			Task: event.Task{
				Label: strconv.FormatInt(id, 10), Title: string(row.Name), Category: string(row.Category),
				Order: len(b.Challenges), Points: b.points(row, curves[row.ID]),
				Held: row.State == "hidden" || row.State == "locked",
			},
		})
	}
	for i, row := range b.challenges {
		for _, required := range row.Requirements.Prerequisites {
			if b.challenge(required) != nil {
				b.Challenges[i].Prerequisites = append(b.Challenges[i].Prerequisites, required.id())
			}
		}
	}
	return nil
}

func (b *builder) challenge(id number) *Challenge {
	if i, found := b.challengeAt[id.id()]; found {
		return &b.Challenges[i]
	}
	return nil
}

// points returns a challenge's curve. Its "value" is only CTFd's last result, and so the last resort.
func (b *builder) points(row challengeRow, curve curveColumns) *event.Points {
	last := &event.Points{Curve: event.Static, Initial: max(0, row.Value.score())}
	if curve.Initial == nil {
		// In the table of challenges, a curve without a function is not in use.
		curve = row.curveColumns
		if curve.Function == "" {
			curve.Initial = nil
		}
	}
	if curve.Initial == nil || curve.Function == "static" {
		if row.Value < 0 {
			b.warn("the challenge %q has a negative value, and is read as worth nothing", row.Name)
		}
		return last
	}
	// CTFd takes any function that it does not know for the one that it calls logarithmic.
	points := &event.Points{
		Curve: event.Parabolic, Initial: curve.Initial.score(), Minimum: curve.Minimum.score(), Decay: float64(curve.Decay),
	}
	if strings.EqualFold(string(curve.Function), "linear") {
		points.Curve = event.Linear
	}
	if err := score.ValidatePoints(*points); err != nil {
		b.warn("the challenge %q keeps its last value, as its curve cannot be used: %v", row.Name, err)
		return last
	}
	return points
}

func (b *builder) addParts(from *tree.Tree) {
	for _, row := range b.flags {
		if c := b.challenge(row.ChallengeID); c != nil {
			c.Flags = append(c.Flags, Flag{string(row.Content), row.Type == "regex", row.Data == "case_insensitive"})
		}
	}
	for _, row := range b.hints {
		b.isHint[row.ID.id()] = b.challenge(row.ChallengeID) != nil
	}
	for _, row := range b.hints {
		hint := Hint{ID: row.ID.id(), Title: string(row.Title), Content: string(row.Content), Cost: max(0, row.Cost.score())}
		for _, required := range row.Requirements.Prerequisites {
			if b.isHint[required.id()] {
				hint.Prerequisites = append(hint.Prerequisites, required.id())
			}
		}
		if c := b.challenge(row.ChallengeID); c != nil {
			c.Hints = append(c.Hints, hint)
		}
	}
	for _, row := range b.tags {
		if c := b.challenge(row.ChallengeID); c != nil {
			c.Tags = append(c.Tags, string(row.Value))
		}
	}
	for _, row := range b.files {
		c, name := b.challenge(row.ChallengeID), b.Site.Upload(string(row.Location))
		if c != nil && from.IsFile(name) {
			c.Files = append(c.Files, name)
		} else if c != nil {
			b.warn("the file %s of the challenge %q is not in the export", name, c.Title)
		}
	}
}
