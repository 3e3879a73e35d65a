package pages

import (
	"time"

	"podium/internal/http/route"
	"podium/internal/teaching/retention"
)

func init() {
	subject(func(p *pages) {
		addPanel(p, "settings", 90, route.SignedIn, "own-data", nothing)
		addPanel(p, "course-settings", 10, route.CourseTeacher, "retention", p.loadRetention)
		addPanel(p, "course-top", 5, route.CourseMember, "retention-notice", func(c *route.Call) (*retentionData, error) {
			data, err := p.loadRetention(c)
			if data.Plan.Days == 0 {
				return nil, err
			}
			return data, err
		})
	})
}

type retentionData struct {
	Plan             retention.Plan
	MinDays, MaxDays int
}

func (p *pages) loadRetention(c *route.Call) (*retentionData, error) {
	plan, err := p.Retention.Plan(c, c.Course.Course, time.Now())
	return &retentionData{plan, retention.MinDays, retention.MaxDays}, err
}
