package api

import (
	"podium/internal/http/route"
	"podium/internal/practice/training"
	"podium/internal/store/db"
)

func init() {
	subject(func(a *api) {
		a.trainingRoutes("/archive/training", route.Anyone, route.Staff)
		a.trainingRoutes("/courses/{course}/training", route.CourseMember, route.CourseTeacher)
		handleBody(a, "PUT /archive/training/{id}/joined", route.SignedIn, "Join a list, which shows one's progress on it, or leave it",
			func(c *route.Call, body joinedBody) (joinedBody, error) {
				return body, a.Training.SetJoined(c, c.User, c.ID("id"), body.Joined)
			})
	})
}

type joinedBody struct {
	Joined bool `json:"joined"`
}

type trainingLists struct {
	Lists []training.Summary `json:"lists"`
}

type trainingMembers struct {
	Members []training.Member `json:"members"`
	More
}

func (a *api) trainingRoutes(lists string, read, write route.Access) {
	handle(a, "GET "+lists, read, "List the training lists", func(c *route.Call, _ *nothing) (trainingLists, error) {
		all, err := a.Training.All(c, c.Trainee())
		return trainingLists{all}, err
	})
	handleBody(a, "POST "+lists, write, "Make a training list", func(c *route.Call, settings training.Settings) (training.List, error) {
		return a.Training.Create(c, c.Trainee(), settings)
	}, onlyOnce)
	handle(
		a,
		"GET "+lists+"/{id}",
		read,
		"Read a training list, with one's own progress",
		func(c *route.Call, _ *nothing) (training.List, error) {
			return a.Training.One(c, c.Trainee(), c.ID("id"))
		},
	)
	handleBody(
		a,
		"PATCH "+lists+"/{id}",
		write,
		"Change a training list",
		func(c *route.Call, body patch[training.Settings]) (training.List, error) {
			return a.Training.Update(c, c.Trainee(), c.ID("id"), func(settings *training.Settings) error {
				return merge(body, settings, training.Settings{})
			})
		},
	)
	handle(a, "DELETE "+lists+"/{id}", write, "Delete a training list", func(c *route.Call, _ *nothing) (nothing, error) {
		return nothing{}, a.Training.Delete(c, c.Trainee(), c.ID("id"))
	})
	handle(a, "GET "+lists+"/{id}/members", read, "List each member's progress", func(c *route.Call, page *db.Page) (trainingMembers, error) {
		list, err := a.Training.One(c, c.Trainee(), c.ID("id"))
		if err != nil {
			return trainingMembers{}, err
		}
		members, next, err := a.Training.Members(c, c.Trainee(), list, *page)
		return trainingMembers{orEmpty(members), moreAfter(next)}, err
	})
}
