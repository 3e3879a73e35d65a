package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// RedirectToHTTPS answers each request on a plain listener with the same address under HTTPS on a port, until ctx ends.
func RedirectToHTTPS(ctx context.Context, plain net.Listener, port int) error {
	server := &http.Server{ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second, MaxHeaderBytes: maxHeaderBytes}
	server.SetKeepAlivesEnabled(false)
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := net.JoinHostPort((&url.URL{Host: r.Host}).Hostname(), strconv.Itoa(port))
		http.Redirect(w, r, "https://"+strings.TrimSuffix(host, ":443")+r.URL.RequestURI(), http.StatusFound)
	})
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(plain); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
