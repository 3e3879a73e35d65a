package client

import (
	"context"
	"net/http"
	"net/http/cookiejar"
	"net/url"
)

// TokenFor trades a password for a new API token with a label, through a session that it then ends.
func (c *Client) TokenFor(ctx context.Context, name, password, label string) (string, error) {
	browser, session := *c.http, *c
	browser.Jar, _ = cookiejar.New(nil) // It cannot fail without options.
	session.http, session.token = &browser, ""
	var user struct{ Name string }
	if err := session.Call(ctx, http.MethodPost, "/session", map[string]string{"name": name, "password": password}, &user); err != nil {
		return "", err
	}
	// A session that cannot be ended expires, and its secret is not kept.
	defer session.Call(ctx, http.MethodDelete, "/session", nil, nil) //nolint:errcheck
	var made struct{ Token string }
	err := session.Call(ctx, http.MethodPost, "/users/"+url.PathEscape(user.Name)+"/tokens", map[string]string{"label": label}, &made)
	return made.Token, err
}
