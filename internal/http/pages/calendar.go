package pages

import (
	"time"

	"podium/internal/practice/archive"
)

// calendar is a profile's activity as a picture: a column for each week, from Monday down.
type calendar struct {
	Squares []square
	// Months holds the first square of each month that has room for its name.
	Months            []square
	Submissions, Days int
}

type square struct {
	X, Y        int
	Date        time.Time
	Submissions int
	// Level is from 0, for no submission, to 4.
	Level int
}

// squarePitch is the distance between squares, in the units of the picture.
const squarePitch = 14

func calendarOf(activity []archive.Day, now time.Time) (c calendar) {
	counts := map[int64]int{}
	for _, day := range activity {
		counts[day.Start.Unix()] = day.Submissions
	}
	today := now.UTC().Truncate(24 * time.Hour)
	days := archive.CalendarDays - (7-int(today.Weekday()))%7
	for i := range days {
		date := today.AddDate(0, 0, i+1-days)
		s := square{X: i / 7 * squarePitch, Y: i % 7 * squarePitch, Date: date, Submissions: counts[date.Unix()]}
		for _, least := range []int{1, 3, 6, 12} {
			if s.Submissions >= least {
				s.Level++
			}
		}
		c.Squares, c.Submissions, c.Days = append(c.Squares, s), c.Submissions+s.Submissions, c.Days+min(1, s.Submissions)
		if date.Day() == 1 && i < archive.CalendarDays-7 {
			c.Months = append(c.Months, s)
		}
	}
	return c
}
