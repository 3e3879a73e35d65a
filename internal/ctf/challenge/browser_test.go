package challenge_test

import (
	"testing"

	"podium/internal/testing/sitetest"
)

func TestAChallengeIsWrittenAndPlayedInTheBrowser(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil, "a")
	ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
	player := ada.Window()
	player.Go(base + "/challenges")
	player.See(".tile", "Title a")
	player.Eval("window.notReloaded = true")

	author := s.Admin.Window()
	author.Go(base + "/jury/tasks/new")
	author.Fill("title", "Fresh", "tags", "web", "points.curve", "linear", "attempts", "5")
	author.See("output", "Worth 500 at one solve, 410 at 10 and 50 at 100.")
	author.Click("button", "Add a hint")
	author.Eval(`for (const [key, value] of [['value', 'flag{fresh}'], ['markdown', 'Think fresh.'], ['cost', '20']])
		document.querySelector('[data-key=' + key + ']').value = value`)
	author.ClickAndLoad("button", "Save")
	author.See("h2", "Attachments")
	author.Fill("description", "Guess it.")
	author.ClickAndLoad("button", "Save")
	author.Go(base + "/jury/tasks")
	author.Click("button", "Release now")
	author.ClickAndLoad("button", "Release now")

	player.Click(".tile", "Fresh")
	player.See(".prose", "Guess it.")
	player.Fill("flag", "flag{stale}")
	player.Click("button", "Submit")
	player.See("output", "That is not the flag.")
	player.See("#flag-state", "4 of 5")
	player.Click("button", "Buy for 20")
	player.Wait("document.querySelector('dialog.confirm [value=yes]')")
	player.Eval("document.querySelector('dialog.confirm [value=yes]').click(), true")
	player.See(".hint", "Think fresh.")
	player.Fill("flag", "flag{fresh}")
	player.Click("button", "Submit")
	player.See("#flag-state", "First blood")
	player.Click("[data-close]", "")
	player.See("#own-standing", "480")
	solve(bob, "fresh")
	player.See(".tile.solved", "4902 solves")
	player.Wait("window.notReloaded")

	player.Go(base + "/board")
	player.See(".bloods li", "bob Fresh")
	player.See(".categories th", "web")
	solve(bob, "a")
	player.Wait(
		"[...document.querySelector('[data-table] tbody tr').cells].map((cell) => cell.textContent).join().match(/^1,bob,949,2,1,1:0\\d,1,2$/)",
	)
	player.ClickAndLoad("[data-table] a", "ada")
	player.See("#record tr", "-20")

	s.Admin.Patch("/problems/fresh/challenge", M{"flags": []M{{"value": "flag{stale}"}}})
	author.Go(base + "/jury/flags")
	author.Click("[data-set-label=fresh]", "")
	author.Click("button", "Only count")
	author.See("[data-field=now_wrong]", "2")
}
