package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const postTimeout = 10 * time.Second

// notPublic lists the ranges that lead inwards although package netip calls them global.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("64:ff9b::/32"),
}

// refuseInward runs after the name is resolved, so no name can lead a jury into the server's network.
func refuseInward(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	ip := target.Addr().Unmap()
	if !ip.IsGlobalUnicast() || ip.IsPrivate() || slices.ContainsFunc(notPublic, func(p netip.Prefix) bool { return p.Contains(ip) }) {
		return errors.New("only an administrator's webhook may call an address that is not public")
	}
	return nil
}

// post sends one signed message. After a failure it returns how long the receiver asked to be left alone.
func post(ctx context.Context, hook Hook, id, body string) (wait time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.Settings.V.URL, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	now, signature := time.Now().Unix(), hmac.New(sha256.New, []byte(hook.Secret))
	fmt.Fprintf(signature, "%s.%d.%s", id, now, body)
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"Podium"}, "Podium-Delivery": {id},
		"Podium-Timestamp": {strconv.FormatInt(now, 10)}, "Podium-Signature": {fmt.Sprintf("sha256=%x", signature.Sum(nil))},
	}
	transport := &http.Transport{DisableKeepAlives: true, Proxy: http.ProxyFromEnvironment}
	if !hook.Trusted {
		transport.Proxy, transport.DialContext = nil, (&net.Dialer{Control: refuseInward}).DialContext
	}
	client := http.Client{
		Transport:     transport,
		Timeout:       postTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// The whole error repeats the address, which is often a secret.
		return 0, failure.Err
	} else if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return 0, nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return time.Duration(min(seconds, 3600)) * time.Second, fmt.Errorf("the receiver answered %d", response.StatusCode)
}
