package route

import (
	"podium/internal/core/contest"
	"podium/internal/people/account"
)

const (
	deviceCookie  = "podium_device"
	deviceSeconds = 365 * 24 * 60 * 60
)

// checkDevice refuses a second device in an exam that allows one, and lets the seat know which is calling.
func (c *Call) checkDevice() error {
	if c.Seat == nil || !c.Seat.NeedsOwnDevice() {
		return nil
	}
	c.Seat.Device = contest.Device{Key: account.HashSecret(c.deviceSecret()), Place: c.place()}
	return c.site.Devices.Check(c, c.Seat)
}

// deviceSecret tells a browser by a cookie that outlasts its sessions, and a program by its token and its address.
func (c *Call) deviceSecret() string {
	if !c.byCookie {
		return "program " + c.bearer() + " " + c.Address()
	}
	secret := c.Cookie(deviceCookie)
	if secret == "" {
		// It follows from the session, so that requests which a browser makes at once all get the same.
		secret = account.HashSecret("device " + c.SessionSecret())
		// The later checks of an open socket have no reply.
		if c.Writer != nil {
			c.setCookie(deviceCookie, secret, deviceSeconds)
		}
	}
	return "browser " + secret
}
