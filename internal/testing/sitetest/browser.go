package sitetest

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"podium/internal/testing/testenv"
)

// Window is a Chromium of its own, with its own cookies. A script error or a breach of the content
// security policy in it fails the test. Each step waits until its element is there.
type Window struct {
	t   testing.TB
	ctx context.Context
	url string
}

// OpenWindow starts Chromium for the site at an address.
func OpenWindow(t testing.TB, url string) *Window {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Tool(t, "chromium")), chromedp.WindowSize(1440, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("lang", "en"),
		chromedp.Flag("test-third-party-cookie-phaseout", true), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopAllocator)
	return attach(allocator, t, url)
}

func attach(parent context.Context, t testing.TB, url string, options ...chromedp.ContextOption) *Window {
	t.Helper()
	ctx, stop := chromedp.NewContext(parent, options...)
	var listening sync.WaitGroup
	t.Cleanup(func() {
		stop()
		listening.Wait()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	console := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range console {
			if err == nil && (message.Type == chromedp.ConsoleException || strings.Contains(message.Text, "Content Security Policy")) {
				t.Errorf("in the browser: %s", message.Text)
			}
		}
	})
	return &Window{t: t, ctx: ctx, url: url}
}

// OpenFromFrame goes to another site's page, follows the first link in its frame with the keyboard, and returns the window
// that this opens.
func (w *Window) OpenFromFrame(address string) *Window {
	w.t.Helper()
	w.do("opening "+address, chromedp.Navigate(address))
	opened := chromedp.WaitNewTarget(w.ctx, func(info *target.Info) bool { return info.Type == "page" })
	// No script of the page can tell when the frame's own has loaded.
	for deadline := time.Now().Add(patience / 2); time.Now().Before(deadline); {
		w.Eval("window.focus(), document.querySelector('iframe').focus(), true")
		w.Press(kb.Tab + kb.Enter)
		select {
		case id := <-opened:
			return attach(w.ctx, w.t, w.url, chromedp.WithTargetID(id))
		case <-time.After(2 * time.Second):
		}
	}
	w.t.Fatalf("the frame of %s opened no window", address)
	return nil
}

// Window opens Chromium as this client's user.
func (c *Client) Window() *Window {
	c.T.Helper()
	w := OpenWindow(c.T, c.URL)
	if c.Token != "" {
		w.Go("/readyz")
		w.Eval(fmt.Sprintf("document.cookie = %q", "podium_session="+c.Token))
	}
	return w
}

func (w *Window) do(what string, actions ...chromedp.Action[chromedp.Void]) {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		w.t.Fatalf("%s: %v", what, err)
	}
}

// Go opens a path.
func (w *Window) Go(path string) {
	w.t.Helper()
	w.do("opening "+path, chromedp.Navigate(w.url+path))
}

// Picture returns what the window shows, at a size in pixels, as WebP.
func (w *Window) Picture(width, height int64) (picture []byte) {
	w.t.Helper()
	w.do("resizing", chromedp.EmulateViewport(width, height))
	w.Eval("document.getAnimations().filter((a) => a.effect.getComputedTiming().endTime < 9000).forEach((a) => a.finish())")
	w.do("taking a picture", func(ctx context.Context, tab *chromedp.Target) (chromedp.Void, error) {
		taken, err := cdp.Call(ctx, tab, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "webp", Quality: new(int64(70))})
		picture = taken.Data
		return chromedp.Void{}, err
	})
	return picture
}

// SaveDownloads has the browser save what it downloads in a folder.
func (w *Window) SaveDownloads(folder string) {
	w.t.Helper()
	w.do("allowing downloads", func(ctx context.Context, tab *chromedp.Target) (chromedp.Void, error) {
		_, err := cdp.Call(ctx, tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
		return chromedp.Void{}, err
	})
}

// Resize gives pages a width, in pixels.
func (w *Window) Resize(width int64) {
	w.t.Helper()
	w.do("resizing", chromedp.EmulateViewport(width, 900))
}

// Eval returns what a script gives or promises, as fmt prints it.
func (w *Window) Eval(script string) string {
	w.t.Helper()
	value, err := w.eval(script)
	if err != nil {
		at, _ := w.eval("location.href")
		w.t.Fatalf("%.500s at %s: %v", script, at, err)
	}
	return value
}

func (w *Window) eval(script string) (string, error) {
	ctx, cancel := context.WithTimeout(w.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise))
	return fmt.Sprint(value), err
}

// ready is true once a page's scripts have started; they load after the page itself.
const ready = "document.readyState === 'complete' && (!document.scripts.length || 'ready' in document.documentElement.dataset)"

// Wait waits, across page loads, until a script gives something true.
func (w *Window) Wait(script string) {
	w.t.Helper()
	w.WaitElsewhere(ready + " && !!(" + script + ")")
}

// WaitElsewhere is Wait for a page that need not be Podium's.
func (w *Window) WaitElsewhere(script string) {
	w.t.Helper()
	for deadline := time.Now().Add(patience / 2); ; time.Sleep(50 * time.Millisecond) {
		if value, _ := w.eval(script); value == "true" {
			return
		}
		if time.Now().After(deadline) {
			text, _ := w.eval("location.href + '\\n' + document.body.innerText")
			w.t.Fatalf("gave up waiting for %s\n%.3000s", script, text)
		}
	}
}

// shown is a script for the first visible element that matches and contains a text. While a modal
// dialog is open, only what is in it counts.
func shown(selector, text string) string {
	return fmt.Sprintf(`[...([...document.querySelectorAll('dialog:modal')].at(-1) ?? document).querySelectorAll(%q)]
		.find((e) => e.checkVisibility() && e.textContent.includes(%q))`, selector, text)
}

// See waits until an element that matches shows a text.
func (w *Window) See(selector, text string) {
	w.t.Helper()
	w.Wait(shown(selector, text))
}

// Click clicks the first element that matches and contains a text, which may be empty.
func (w *Window) Click(selector, text string) {
	w.t.Helper()
	w.See(selector, text)
	w.Eval(shown(selector, text) + ".click(), true")
}

// ClickAndLoad is Click for something that leads to another page or saves a form, and waits until the page shows that.
func (w *Window) ClickAndLoad(selector, text string) {
	w.t.Helper()
	w.See(selector, text)
	w.Eval(`window.leaving = true;
		new MutationObserver((changes) => changes.some(({addedNodes}) => addedNodes[0]?.matches('p.good')) && (window.leaving = false))
			.observe(document.getElementById('toasts'), {childList: true});` + shown(selector, text) + ".click(), true")
	w.Wait("!window.leaving")
}

// Fill sets the visible fields of these names, in pairs with their values, as typing would.
func (w *Window) Fill(pairs ...string) {
	w.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		w.Wait(
			fmt.Sprintf(
				`((field) => field && (field.value = %q, ['input', 'change'].every((type) => field.dispatchEvent(new Event(type, {bubbles: `+
					`true})))))(%s)`,
				pairs[i+1],
				shown(fmt.Sprintf("[name=%q]", pairs[i]), ""),
			),
		)
	}
}

// Press sends keys to whatever has the focus. The package chromedp/kb names the special ones.
func (w *Window) Press(keys string) {
	w.t.Helper()
	w.do("pressing keys", chromedp.KeyEvent(keys))
}

// Choose gives a file field files from the disk.
func (w *Window) Choose(selector string, paths ...string) {
	w.t.Helper()
	w.Wait(fmt.Sprintf("document.querySelector(%q)?.closest('[aria-busy=true]') === null", selector))
	w.do("choosing files", chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

// Write replaces the text in the page's code editor, which is a plain box in a build without Node.js.
func (w *Window) Write(source string) {
	w.t.Helper()
	w.Wait(`((box) => {
		const field = 'libraries' in document.documentElement.dataset ? box?.lastElementChild.shadowRoot?.querySelector('.cm-content') : ` +
		`box?.querySelector('textarea');
		return field && (field.focus(), true);
	})(document.querySelector('.code-box'))`)
	// Typing over coloured text makes Chromium try an inline style, so the editor is pasted into.
	w.Eval(fmt.Sprintf(`((text, field = document.activeElement.shadowRoot?.activeElement, clipboardData = new DataTransfer()) => {
		if (!field) return document.execCommand('selectAll'), document.execCommand('insertText', false, text);
		clipboardData.setData('text/plain', text);
		field.dispatchEvent(new KeyboardEvent('keydown', {key: 'a', ctrlKey: true, bubbles: true}));
		return field.dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true}));
	})(%q)`, source))
}
