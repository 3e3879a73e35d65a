package guides

import (
	"fmt"

	"podium/internal/testing/sitetest"
	"podium/internal/text/locale"
)

// reader is a person at a browser, who finds things by their words.
type reader struct {
	*guide
	window *sitetest.Window
	// scope is a selector for the part of the page in which they look.
	scope string
}

// find is a script for the first visible element of a kind that has some words as a text of their own. While a dialog is
// open, only what is in it counts.
func (r *reader) find(selector, words string) string {
	return fmt.Sprintf(`[...([...document.querySelectorAll('dialog:modal')].at(-1) ?? document.querySelector(%q))?.querySelectorAll(%q) ?? []]
		.find((e) => e.checkVisibility() && !e.disabled && [e, ...e.querySelectorAll('*')]
			.some((part) => [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim() === %q)))`, r.scope, selector, words)
}

// do waits for an element, and runs a script with it as e.
func (r *reader) do(selector, words, script string) {
	r.Helper()
	r.window.Wait(fmt.Sprintf("((e) => e && (%s, true))(%s)", script, r.find(selector, words)))
}

const pressable = "a, button, summary"

// within returns the same person, looking only at a part of the page.
func (r *reader) within(selector string) *reader { return &reader{r.guide, r.window, selector} }

// under is within the section that has a heading.
func (r *reader) under(heading string) *reader {
	r.Helper()
	r.do("section", r.label(heading), "e.dataset.lookedAt = ''")
	return r.within("[data-looked-at]")
}

func (r *reader) see(label string) {
	r.Helper()
	r.do("*", r.label(label), "0")
}

// press presses something that stays on the page.
func (r *reader) press(label string) {
	r.Helper()
	r.do(pressable, r.label(label), "e.click()")
}

// open presses something that leads to another page or saves a form, and waits until that has happened.
func (r *reader) open(label string) {
	r.Helper()
	r.openNamed(r.label(label))
}

// openNamed is open for a name that the reader has typed, or that an example has.
func (r *reader) openNamed(words string) {
	r.Helper()
	r.do(pressable, words, "document.querySelector('[data-pressed]')?.removeAttribute('data-pressed'), e.dataset.pressed = ''")
	r.window.ClickAndLoad("[data-pressed]", "")
}

// confirm presses a button, and its twin in the dialog that asks.
func (r *reader) confirm(label string) {
	r.Helper()
	r.press(label)
	r.window.Wait("document.querySelector('dialog.confirm:modal')")
	r.open(label)
}

func (r *reader) fill(label, value string) {
	r.Helper()
	r.do("label", r.label(label), fmt.Sprintf("e.control.value = %q, e.control.dispatchEvent(new Event('input', {bubbles: true}))", value))
}

// choose gives a file that has been downloaded to the field with a label.
func (r *reader) choose(label, file string) {
	r.Helper()
	r.do("label", r.label(label), "document.querySelector('[data-chosen]')?.removeAttribute('data-chosen'), e.control.dataset.chosen = ''")
	r.window.Choose("[data-chosen]", r.saved(file))
}

// download takes files from the guide's own page on the site.
func (r *reader) download(files ...string) {
	r.Helper()
	r.window.Go("/help/" + r.topic)
	r.window.Wait(fmt.Sprintf("%t || [...document.images].every((image) => image.naturalWidth > 0)", writesPictures))
	for _, file := range files {
		r.do("a", file, "e.click()")
		r.saved(file)
	}
}

// picture takes the guide's picture of a name, with the height of its window in pixels.
func (r *reader) picture(name string, height int64) {
	r.Helper()
	if !r.unmet[name] {
		r.Fatalf("the guide has no picture %s", name)
	}
	delete(r.unmet, name)
	folder := docsPath("pictures")
	if r.language != locale.English {
		folder = docsPath(string(r.language), "pictures")
	}
	r.window.Eval("document.getElementById('toasts')?.replaceChildren(), scrollTo(0, 0)")
	savePicture(r.T, r.window, folder+"/"+name+".webp", 1100, height)
}

// getStarted makes a contest or a course from one file.
func (r *reader) getStarted(way, drop, file, title, create string) {
	r.Helper()
	r.open("Get started")
	form := r.under(way)
	form.choose(drop, file)
	form.fill("Title", title)
	form.press(create)
}
