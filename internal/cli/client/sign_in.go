package client

import (
	"context"
	"net/http"
	"net/http/cookiejar"
	"net/url"
)

// TokenFor trades a password for a new API token with a label, through a session that it then ends. It calls askCode for an
// account that has a second factor.
func (c *Client) TokenFor(ctx context.Context, name, password, label string, askCode func() (string, error)) (string, error) {
	browser, session := *c.http, *c
	browser.Jar, _ = cookiejar.New(nil) // It cannot fail without options.
	session.http, session.token = &browser, ""
	var user struct {
		Name            string
		HasSecondFactor bool `json:"has_second_factor"`
	}
	if err := session.Call(ctx, http.MethodPost, "/session", map[string]string{"name": name, "password": password}, &user); err != nil {
		return "", err
	}
	// A session that cannot be ended expires, and its secret is not kept.
	defer session.Call(ctx, http.MethodDelete, "/session", nil, nil) //nolint:errcheck
	if user.HasSecondFactor {
		code, err := askCode()
		if err == nil {
			err = session.Call(ctx, http.MethodPost, "/session/code", map[string]string{"code": code}, &user)
		}
		if err != nil {
			return "", err
		}
	}
	var made struct{ Token string }
	err := session.Call(ctx, http.MethodPost, "/users/"+url.PathEscape(user.Name)+"/tokens", map[string]string{"label": label}, &made)
	return made.Token, err
}
