package pages

import (
	"errors"
	"html/template"
	"slices"

	"podium/internal/text/locale"
)

// topBar is all that the bar at the top of every page shows. It is the same on most of a reader's pages.
type topBar struct {
	Site, Logo, Help       string
	Links, Tools, UserMenu template.HTML
	Language               locale.Language
	// User is the name that is shown of one who has signed in. SignInPath is for anyone else.
	User, Avatar, SignInPath string
	Sitting                  bool
}

var topBars = newRepeated[topBar]("top-bar")

// OtherLanguages returns those that the reader can switch to.
func (b topBar) OtherLanguages() []locale.Language {
	return slices.DeleteFunc(slices.Clone(locale.Languages()), func(other locale.Language) bool { return other == b.Language.Plain() })
}

// TopBar shows the bar.
func (v *view) TopBar() (template.HTML, error) {
	site := v.Brand()
	links, linksErr := v.Menu(v.SiteLinks())
	tools, toolsErr := v.Panels("top-bar")
	userMenu, menuErr := v.Panels("user-menu")
	sitting, sittingErr := v.Sitting()
	if err := errors.Join(linksErr, toolsErr, menuErr, sittingErr); err != nil {
		return "", err
	}
	bar := topBar{Site: site.Shown(), Logo: site.Logo, Help: v.help(), Links: links, Tools: tools, UserMenu: userMenu, Language: v.Language}
	if v.User != nil {
		bar.User, bar.Avatar, bar.Sitting = v.User.Shown(), v.User.Avatar, sitting != nil
	} else {
		bar.SignInPath = v.SignInPath()
	}
	return topBars.each(v.Language, []topBar{bar})
}
