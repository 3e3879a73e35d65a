package pages

import (
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"time"

	"podium/internal/http/route"
	"podium/internal/people/account"
	"podium/internal/teaching/lms"
	"podium/internal/teaching/lti"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// These are the addresses of LTI. A platform's page sends the browser to them, so they write although they answer with pages.
func init() {
	subject(func(p *pages) {
		p.declare("pages/lti-frame", reflect.TypeFor[*frameData]())
		const access = route.Anyone | route.Always
		p.table.Handle(route.Route{Method: http.MethodGet, Path: lti.LoginPath, Access: access}, p.beginLaunch, p.refuseInFrame)
		p.table.Handle(route.Route{Method: http.MethodPost, Path: lti.LoginPath, Access: access, CrossOrigin: true},
			p.beginLaunch, p.refuseInFrame)
		p.table.Handle(route.Route{Method: http.MethodPost, Path: lti.LaunchPath, Access: access, CrossOrigin: true},
			p.launch, p.refuseInFrame)
		p.table.Handle(route.Route{Method: http.MethodGet, Path: lti.RegisterPath, Access: access}, p.registerPlatform, p.refuseInFrame)
		p.file(lti.KeysPath, access, func(c *route.Call) error {
			keys, err := p.LMS.Tool.PublicKeys(c)
			if err == nil {
				c.Writer.Header().Set("Content-Type", "application/json")
				_ = json.NewEncoder(c.Writer).Encode(keys)
			}
			return err
		})
	})
}

// frameData is for the one page that a platform may show in a frame. One of its fields is set.
type frameData struct {
	// Login begins the launch again.
	Login string
	// Registered is the platform that has just registered itself.
	Registered string
	Refusal    string
}

func (p *pages) showInFrame(c *route.Call, status int, data *frameData) error {
	c.User = nil
	c.AllowFraming()
	return p.render(c, status, "lti-frame", data)
}

func (p *pages) refuseInFrame(c *route.Call, refusal *fault.Error) {
	message := c.Language().Refusal(refusal)
	if p.showInFrame(c, refusal.Kind.Status(), &frameData{Refusal: message}) != nil {
		http.Error(c.Writer, message, refusal.Kind.Status())
	}
}

// attemptCookie names the cookie with an attempt's secret after the state, so that launches in several tabs keep apart.
func attemptCookie(state string) string { return "podium_lti_" + state[:min(len(state), 16)] }

// launchedCookie has the session of the browser's last launch. The session's own cookie does not come along with a platform's
// form, so each click would otherwise begin another session, and ask for a second factor again.
const launchedCookie = "podium_launched"

// launchCookie returns a cookie that only a launch is sent.
func launchCookie(c *route.Call, called, value string, lifetime time.Duration) *http.Cookie {
	cookie := &http.Cookie{Name: called, Value: value, Path: lti.LaunchPath, MaxAge: int(lifetime.Seconds()), HttpOnly: true}
	// It must come along with the platform's form. Over plain HTTP browsers refuse None, and send a new cookie that says nothing.
	if strings.HasPrefix(c.SiteURL(), "https://") {
		cookie.Secure, cookie.SameSite = true, http.SameSiteNoneMode
	}
	return cookie
}

func (p *pages) beginLaunch(c *route.Call) error {
	request, err := c.Form()
	if err != nil {
		return err
	}
	platform, err := p.LMS.LoginPlatform(c, request)
	if err != nil {
		return err
	}
	// In a frame cookies may be blocked, and no page of the course could be shown. The platform has not been asked yet, so its
	// hints are still good in a new window.
	if place := c.Request.Header.Get("Sec-Fetch-Dest"); place == "iframe" || place == "frame" {
		c.AllowFormsElsewhere()
		return p.showInFrame(c, http.StatusOK, &frameData{Login: (&url.URL{Path: lti.LoginPath, RawQuery: request.Encode()}).String()})
	}
	attempt, state, address, err := lti.Begin(platform.Registration, request, c.SiteURL())
	if err != nil {
		return err
	}
	http.SetCookie(c.Writer, launchCookie(c, attemptCookie(state), attempt.Secret, 10*time.Minute))
	http.Redirect(c.Writer, c.Request, address, http.StatusFound)
	return nil
}

func (p *pages) launch(c *route.Call) error {
	answer, err := c.Form()
	if err != nil {
		return err
	}
	if answer.Has("error") {
		return fault.Forbidden("platform_refused", "The platform did not sign you in (%s). Reload its page, and click the link again.",
			name.Slug(answer.Get("error")))
	}
	cookie := launchCookie(c, attemptCookie(answer.Get("state")), "", -time.Second)
	arrival, err := p.LMS.Launch(c, lti.Attempt{Secret: c.Cookie(cookie.Name)}, answer.Get("state"), answer.Get("id_token"))
	if err != nil {
		return err
	}
	if arrival.User != nil {
		secret, err := c.ResumeOrSignIn(arrival.User, c.Cookie(launchedCookie))
		if err != nil {
			return err
		}
		http.SetCookie(c.Writer, launchCookie(c, launchedCookie, secret, account.SessionLifetime))
	}
	http.SetCookie(c.Writer, cookie)
	if arrival.Ticket != "" {
		http.SetCookie(c.Writer, &http.Cookie{
			Name: lms.TicketCookie, Value: arrival.Ticket, Path: "/", MaxAge: int(lms.TicketLifetime.Seconds()),
			HttpOnly: true, Secure: cookie.Secure, SameSite: http.SameSiteLaxMode,
		})
	}
	http.Redirect(c.Writer, c.Request, arrival.Path, http.StatusSeeOther)
	return nil
}

func (p *pages) registerPlatform(c *route.Call) error {
	brand, err := p.Brand.Get(c)
	if err != nil {
		return err
	}
	offer := lti.Offer{ConfigurationURL: c.Query("openid_configuration"), Token: c.Query("registration_token")}
	platform, err := p.LMS.Register(c, c.Query("code"), offer, c.SiteURL(), brand.Shown())
	if err != nil {
		return err
	}
	return p.showInFrame(c, http.StatusOK, &frameData{Registered: platform.Name})
}
