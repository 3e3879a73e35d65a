package lti

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"podium/internal/text/fault"
	"podium/internal/text/name"
)

const (
	// maxAnswer bounds one answer of a platform. Moodle sends a whole roster as one.
	maxAnswer = 16 << 20
	// maxPages bounds a list. Canvas has 50 people on a page.
	maxPages = 1000
)

// A redirect is not followed, since it would take the token along or turn a POST into a GET.
var client = &http.Client{
	Timeout:       20 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// request is one call to a platform. With a body it is a POST.
type request struct {
	address, token      string
	accept, contentType string
	body                []byte
}

// codeUnauthorized is the code of the refusal for a token that the platform does not take.
const codeUnauthorized = "platform_unauthorized"

// do reads the JSON of the answer into a value, unless that is nil. Its refusal is of the kind Unavailable if another try may
// succeed.
func (r request) do(ctx context.Context, into any) (http.Header, error) {
	method := http.MethodGet
	if r.body != nil {
		method = http.MethodPost
	}
	call, err := http.NewRequestWithContext(ctx, method, r.address, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	call.Header = http.Header{"User-Agent": {"Podium"}, "Accept": {cmp.Or(r.accept, "application/json")}}
	if r.body != nil {
		call.Header.Set("Content-Type", r.contentType)
	}
	if r.token != "" {
		call.Header.Set("Authorization", "Bearer "+r.token)
	}
	var answer []byte
	response, err := client.Do(call)
	if err == nil {
		defer response.Body.Close()
		answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	}
	if err != nil {
		// The whole error repeats the address, which may hold a token.
		slog.Warn("a learning platform cannot be reached", "host", call.URL.Host, "error", cmp.Or(errors.Unwrap(err), err))
		return nil, fault.Unavailable("platform_away", "The platform at %s cannot be reached.", call.URL.Host)
	}
	if response.StatusCode/100 != 2 {
		return nil, refusalOf(response, answer)
	}
	if into != nil && json.Unmarshal(answer, into) != nil {
		return nil, fault.Unavailable("platform_failed", "The answer of the platform at %s is not what LTI prescribes.", call.URL.Host)
	}
	return response.Header, nil
}

func refusalOf(response *http.Response, answer []byte) error {
	// Moodle gives its reason in the status line, and Canvas in the body.
	reason := response.Status
	if !bytes.HasPrefix(bytes.TrimSpace(answer), []byte("<")) {
		reason += " " + string(answer[:min(len(answer), 1000)])
	}
	refusal := fault.As(fault.Unavailable("platform_failed", "The platform answered: %s", name.ForeignLine(strings.ToValidUTF8(reason, ""))))
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	refusal.RetryAfter = time.Duration(min(seconds, 3600)) * time.Second
	// Moodle answers 409 for a score that is no newer than the one it has, and Canvas 403 when it is asked too often.
	passing := []int{http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized:
		refusal.Code = codeUnauthorized
	case status < 500 && !slices.Contains(passing, status) && !bytes.Contains(answer, []byte("Rate Limit Exceeded")):
		refusal.Kind, refusal.Code = fault.KindConflict, "platform_refused"
	}
	return refusal
}

type grant struct {
	platform Registration
	scope    string
}

type accessToken struct {
	text    string
	renewAt time.Time
}

// token returns an access token for one scope, since a platform may refuse all if one of several is not granted.
func (t *Tool) token(ctx context.Context, wanted grant) (string, error) {
	t.mu.Lock()
	known := t.tokens[wanted]
	t.mu.Unlock()
	if time.Now().Before(known.renewAt) {
		return known.text, nil
	}
	assertion, err := t.sign(ctx, wanted.platform, wanted.platform.TokenURL, map[string]any{"sub": wanted.platform.ClientID})
	if err != nil {
		return "", err
	}
	form := url.Values{
		"grant_type": {"client_credentials"}, "scope": {wanted.scope}, "client_assertion": {assertion},
		"client_assertion_type": {"urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
	}
	var answer struct {
		Token   string      `json:"access_token"`
		Seconds json.Number `json:"expires_in"`
	}
	call := request{address: wanted.platform.TokenURL, contentType: "application/x-www-form-urlencoded", body: []byte(form.Encode())}
	if _, err := call.do(ctx, &answer); fault.Is(err, fault.KindConflict) {
		// It may only have failed to fetch the tool's key, and if not, its administrator can mend that.
		return "", fault.Unavailable("platform_failed", "The platform gave this site no access. %s", fault.As(err))
	} else if err != nil {
		return "", err
	}
	seconds, _ := answer.Seconds.Int64()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tokens[wanted] = accessToken{answer.Token, time.Now().Add(time.Duration(min(seconds, 3600)) * time.Second / 2)}
	return answer.Token, nil
}

// call makes a request of a service, once more with a new token if the platform has forgotten the old.
func (t *Tool) call(ctx context.Context, wanted grant, r request, into any) (header http.Header, err error) {
	if err := wanted.platform.checkService(r.address); err != nil {
		return nil, err
	}
	for range 2 {
		if r.token, err = t.token(ctx, wanted); err != nil {
			return nil, err
		}
		if header, err = r.do(ctx, into); fault.Code(err) != codeUnauthorized {
			break
		}
		t.mu.Lock()
		delete(t.tokens, wanted)
		t.mu.Unlock()
	}
	return header, err
}

var nextLink = regexp.MustCompile(`(?i)<([^>]*)>[^<]*;\s*rel\s*=\s*(?:"(?:[^"]* )?next[" ]|next\b)`)

// eachPage follows the Link headers of a list to its end, or until visit has had enough.
func eachPage[Page any](ctx context.Context, t *Tool, wanted grant, r request, visit func(Page) (more bool)) error {
	for range maxPages {
		var page Page
		header, err := t.call(ctx, wanted, r, &page)
		if err != nil {
			return err
		}
		link := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ", "))
		if !visit(page) || link == nil {
			return nil
		}
		present, _ := url.Parse(r.address)
		next, err := present.Parse(link[1])
		if err != nil || next.Host != present.Host || next.String() == r.address {
			break
		}
		r.address = next.String()
	}
	return fault.Conflict("platform_refused", "The platform's list leads to another host, or does not end within %d pages.", maxPages)
}
