package pages

import (
	"cmp"
	"net/url"

	"podium/internal/http/route"
	"podium/internal/practice/training"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/archive/training", route.Anyone, "training", p.loadTraining).in(archiveMenu, 15, locale.Say("Training"))
		addPage(p, "/archive/training/{id}", route.Anyone, "training-list", p.loadTrainingList)
		addPage(p, "/courses/{course}/training", route.CourseMember, "training", p.loadTraining).in(courseMenu, 28, locale.Say("Training"))
		addPage(p, "/courses/{course}/training/{id}", route.CourseMember, "training-list", p.loadTrainingList)
	})
}

func trainingPath(c *route.Call) string {
	if c.Course != nil {
		return "/courses/" + url.PathEscape(c.Course.Slug) + "/training"
	}
	return "/archive/training"
}

type trainingData struct {
	Path   string
	Lists  []training.Summary
	Writes bool
}

func (p *pages) loadTraining(c *route.Call) (*trainingData, error) {
	lists, err := p.Training.All(c, c.Trainee())
	return &trainingData{Path: trainingPath(c), Lists: lists, Writes: c.Trainee().Writes()}, err
}

type trainingListData struct {
	Path    string
	List    training.List
	Members []training.Member
	Next    int64
	Joined  bool
}

func (p *pages) loadTrainingList(c *route.Call) (*trainingListData, error) {
	page, pageErr := listPage(c)
	list, err := p.Training.One(c, c.Trainee(), c.ID("id"))
	if err := cmp.Or(pageErr, err); err != nil {
		return nil, err
	}
	data := &trainingListData{Path: trainingPath(c), List: list}
	if data.Members, data.Next, err = p.Training.Members(c, c.Trainee(), list, page); err == nil {
		data.Joined, err = p.Training.HasJoined(c, c.User, list.ID)
	}
	return data, err
}
