package pages

import (
	"html/template"
	"net/url"
	"strings"

	"podium/internal/http/route"
	"podium/internal/text/locale"
)

// menu names a row of links. Its value is the path under which its pages lie.
type menu string

const (
	siteMenu    menu = "/"
	contestMenu menu = "/contests/{contest}"
	juryMenu    menu = "/contests/{contest}/jury"
	problemMenu menu = "/problems/{problem}"
	courseMenu  menu = "/courses/{course}"
	archiveMenu menu = "/archive"
	adminMenu   menu = "/admin"
)

// The jury's menu has groups. A page joins one by adding it to its order.
const (
	settingUp = groupSize * (iota + 1)
	running
	marking
	finishing
)

const groupSize = 100

var groupHeadings = map[int]locale.Phrase{
	settingUp: locale.Say("Setting up"),
	running:   locale.Say("While it runs"),
	marking:   locale.Say("Grades"),
	finishing: locale.Say("Afterwards"),
}

// menuItem is a page that may be linked from a menu, for callers who may open it.
type menuItem struct {
	pages   *pages
	pattern string
	access  route.Access
	order   int
	label   locale.Phrase
	shown   func(*route.Call) bool
	topics  string
	// competitive marks a page that a course's homework lacks.
	competitive bool
}

// notInCourses takes the page, and its links in menus, away from a course's homework. It comes before in.
func (m *menuItem) notInCourses() *menuItem {
	m.competitive = true
	return m
}

func (m *menuItem) existsFor(c *route.Call) bool { return !m.competitive || outsideCourse(c) }

// in links the page from a menu. Lower orders come first.
func (m menuItem) in(parent menu, order int, label locale.Phrase) *menuItem {
	m.order, m.label = order, label
	m.pages.menus[parent] = append(m.pages.menus[parent], &m)
	return &m
}

// when leaves the link out unless shown says so.
func (m *menuItem) when(shown func(*route.Call) bool) *menuItem {
	m.shown = shown
	return m
}

// markedBy puts a dot on the link when a notice of one of the topics comes.
func (m *menuItem) markedBy(topics ...string) *menuItem {
	m.topics = strings.Join(topics, " ")
	return m
}

type link struct {
	Path    string
	Label   string
	Current bool
	Topics  string
	// Heading is set on the first link of a group.
	Heading string
}

// links returns a menu as the caller sees it, with the link that is nearest to the page marked.
func (v *view) links(name menu) (links []link) {
	current, longest, group := -1, 0, 0
	for _, item := range v.pages.menus[name] {
		if !v.Offers(item.access) || !item.existsFor(v.Call) || (item.shown != nil && !item.shown(v.Call)) {
			continue
		}
		// A profile lies under the archive's list of problems, but is not a part of it.
		isProfile := name == archiveMenu && v.Path("name") != ""
		if v.isUnder(item.pattern) && !isProfile && len(item.pattern) > longest {
			current, longest = len(links), len(item.pattern)
		}
		links = append(links, link{Path: v.fill(item.pattern), Label: v.Language.Phrase(item.label), Topics: item.topics})
		if own := item.order - item.order%groupSize; name == juryMenu && own != group {
			group, links[len(links)-1].Heading = own, v.Language.Phrase(groupHeadings[own])
		}
	}
	if current >= 0 {
		links[current].Current = true
	}
	return links
}

// fill puts the page's own contest, problem or course into a pattern.
func (v *view) fill(pattern string) string {
	if v.Seat != nil {
		pattern = strings.Replace(pattern, "{contest}", url.PathEscape(v.Seat.Slug), 1)
	}
	if v.Problem != nil {
		pattern = strings.Replace(pattern, "{problem}", url.PathEscape(v.Problem.Slug), 1)
	}
	if v.Course != nil {
		pattern = strings.Replace(pattern, "{course}", url.PathEscape(v.Course.Slug), 1)
	}
	return pattern
}

var menuLinks = newRepeated[link]("link")

// Menu shows the links of a menu.
func (v *view) Menu(links []link) (template.HTML, error) { return menuLinks.each(v.Language, links) }

// place returns the page's own pattern, or that of the list it belongs to if its address lies elsewhere.
func (v *view) place() string {
	_, own, _ := strings.Cut(v.Request.Pattern, " ")
	switch {
	case v.Seat == nil:
		return own
	case own == "/submissions/{id}" && v.Seat.Observes():
		return string(juryMenu) + "/submissions"
	case own == "/submissions/{id}":
		return string(contestMenu) + "/submissions"
	case own == "/rejudges/{id}":
		return string(juryMenu) + "/rejudges"
	case own == string(contestMenu)+"/entrants/{id}":
		return string(contestMenu) + "/board"
	case own == string(contestMenu)+"/tasks/{label}" && showsTiles(v.Call):
		return string(contestMenu) + "/challenges"
	}
	return own
}

// isUnder reports whether the page's place is, or lies below, another.
func (v *view) isUnder(pattern string) bool {
	own := v.place()
	if v.Seat != nil && v.Seat.CourseID != 0 && (pattern == "/" || pattern == "/courses") {
		return pattern == "/courses"
	}
	switch {
	case pattern == "/":
		return own == "/{$}" || v.Seat != nil
	case pattern == string(archiveMenu) && v.Problem != nil:
		return v.Problem.Public
	case pattern == "/forum" && own == "/threads/{id}":
		return v.Problem == nil && v.Course == nil
	case strings.HasSuffix(pattern, "}/forum") && own == "/threads/{id}":
		return true
	}
	return strings.HasPrefix(own+"/", pattern+"/")
}

// SiteLinks returns the links of the top bar.
func (v *view) SiteLinks() []link { return v.links(siteMenu) }

// Tabs returns the links of the contest, the problem, the course or the archive that the page belongs to.
func (v *view) Tabs() []link {
	switch {
	case v.Seat != nil:
		return v.withHostPages(v.links(contestMenu))
	case v.Problem != nil:
		return v.links(problemMenu)
	case v.Course != nil:
		return v.links(courseMenu)
	case v.isUnder(string(archiveMenu)):
		return v.links(archiveMenu)
	}
	return nil
}

// SideLinks returns the links beside a page of the jury or the administrator.
func (v *view) SideLinks() []link {
	switch {
	case v.Seat != nil && v.isUnder(string(juryMenu)):
		return v.links(juryMenu)
	case v.isUnder(string(adminMenu)):
		return v.links(adminMenu)
	}
	return nil
}
