package boardtest

import (
	"math/rand/v2"
	"strconv"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
)

// LargeTasks is the number of tasks in LargeCTF.
const LargeTasks = 50

// LargeCTF returns the ledger of a running CTF with dynamic values: 10 solves and 67 wrong flags for
// each team. Submissions are numbered from 1.
func LargeCTF(teams int) []event.Entry {
	random := rand.New(rand.NewPCG(1, 0))
	entries := []event.Entry{event.SetSettings(Start, event.Settings{Rules: event.CTF, StartsAt: Start, EndsAt: End})}
	for id := range int64(LargeTasks) {
		label := "T" + strconv.FormatInt(id+1, 10)
		entries = append(entries, event.SetTask(Start, id+1, event.Task{Label: label, Title: "Task " + label, Category: "web"}))
	}
	var flags []event.Entry
	for team := int64(1); team <= int64(teams); team++ {
		entries = append(entries, event.SetEntrant(Start, team, event.Entrant{Name: "Team " + strconv.FormatInt(team, 10)}))
		for _, task := range random.Perm(LargeTasks)[:10] {
			flags = append(flags, event.Flag(Start, 0, team, int64(task+1), spec.Accepted))
		}
		for range 67 {
			flags = append(flags, event.Flag(Start, 0, team, 1+random.Int64N(LargeTasks), spec.WrongAnswer))
		}
	}
	for i, next := range random.Perm(len(flags)) {
		flag := flags[next]
		flag.Submission, flag.At = int64(i+1), Start.Add(time.Duration(i)*(4*time.Hour/time.Duration(len(flags)))).UnixMicro()
		entries = append(entries, flag)
	}
	return entries
}
