package guides

import (
	"fmt"
	"strings"
	"testing"
)

// The guide's commands need systemd, so only its pages are walked. Package e2e tests certificates, backups and restores.
func TestTheFirstStepsOnAServer(t *testing.T) {
	t.Parallel()
	follow(t, "server", func(g *guide) {
		admin := g.newWindow()
		admin.window.Go(g.setUp)
		admin.fill("Password", password)
		admin.picture("server-setup", 440)
		admin.open("Create")

		admin.open("Admin")
		admin.open("Workers")
		admin.see("Online")
		admin.picture("server-workers", 520)
		admin.open("Site")
		admin.do("label", admin.label("Close sign-up"), "e.click(), e.form.id = 'sign-up'")
		admin.within("#sign-up").open("Save")

		admin.open("Users")
		admin.press("New user")
		admin.fill("User name", "colleague")
		chooseStaff := fmt.Sprintf("[...e.control.options].find((o) => o.text === %q).selected = true", admin.label("Staff"))
		admin.do("label", admin.label("Role"), chooseStaff)
		admin.open("Create")
		admin.do("tr", "colleague", "e.id = 'colleague'")
		admin.within("#colleague").press("Password link")
		admin.press("Create")
		admin.window.See("dialog .secret", "/password")
		if link := admin.window.Eval("document.querySelector('dialog:modal .secret').textContent"); !strings.HasPrefix(link, g.url) {
			g.Errorf("the link is %s", link)
		}
	})
}
