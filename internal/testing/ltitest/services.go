package ltitest

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// pageSize is small, so that every list has several pages.
const pageSize = 2

type state struct {
	away bool
	key  int
	// launches is by hint, and tokens has each access token's scopes.
	launches map[string]M
	tokens   map[string]string
	members  []M
	columns  []M
	scores   []score
	// refusals has the status that a subject's scores get.
	refusals map[string]int
	links    []any
	// linksFramed says that the links came back into a frame.
	linksFramed bool
}

type score struct {
	column           string
	UserID           string
	Timestamp        time.Time
	ScoreGiven       *float64
	ScoreMaximum     float64
	ActivityProgress string
	GradingProgress  string
}

func (p *Platform) addServices(mux *http.ServeMux) {
	const grades = "https://purl.imsglobal.org/spec/lti-ags/scope/"
	mux.HandleFunc("POST /token", p.issueToken)
	mux.HandleFunc("POST /links", p.takeLinks)
	mux.HandleFunc("GET /configuration", func(w http.ResponseWriter, r *http.Request) {
		reply(w, M{
			"issuer": cmp.Or(r.FormValue("issuer"), p.URL), "authorization_endpoint": p.URL + "/auth?tenant=1", "token_endpoint": p.URL + "/token",
			"jwks_uri": p.URL + "/keys", "registration_endpoint": p.URL + "/register",
		})
	})
	mux.HandleFunc("POST /register", p.register)
	p.serve(mux, "GET /members", "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly",
		"lti-nrps.v2.membershipcontainer", func(w http.ResponseWriter, r *http.Request) { reply(w, M{"members": p.page(w, r, p.members)}) })
	p.serve(mux, "GET /lineitems", grades+"lineitem", "lis.v2.lineitemcontainer",
		func(w http.ResponseWriter, r *http.Request) { reply(w, p.page(w, r, p.columns)) })
	p.serve(mux, "POST /lineitems", grades+"lineitem", "lis.v2.lineitem", func(w http.ResponseWriter, r *http.Request) {
		var column M
		if json.NewDecoder(r.Body).Decode(&column) != nil || column["label"] == nil || column["scoreMaximum"] == nil {
			p.t.Errorf("the line item %v is not whole", column)
		}
		reply(w, p.addColumn(column))
	})
	p.serve(mux, "POST /lineitems/{column}/lineitem/scores", grades+"score", "lis.v1.score", p.takeScore)
}

// serve adds a service that needs a token with a scope, its media type and the query of its address.
func (p *Platform) serve(mux *http.ServeMux, pattern, scope, mediaType string, handle http.HandlerFunc) {
	mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if !slices.Contains(strings.Fields(p.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]), scope) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		named := cmp.Or(r.Header.Get("Content-Type"), r.Header.Get("Accept"))
		if named != "application/vnd.ims."+mediaType+"+json" || r.URL.Query().Get("type_id") != "1" {
			p.t.Errorf("%s %s came with the media type %q", r.Method, r.URL, named)
		}
		handle(w, r)
	})
}

func (p *Platform) page(w http.ResponseWriter, r *http.Request, all []M) []M {
	from, _ := strconv.Atoi(r.FormValue("from"))
	link := fmt.Sprintf(`<%s%s?type_id=1&from=%%d>; rel="%%s"`, p.URL, r.URL.Path)
	links := fmt.Sprintf(link, 0, "first")
	if from+pageSize < len(all) {
		links += "," + fmt.Sprintf(link, from+pageSize, "next")
	}
	w.Header().Set("Link", links)
	return append([]M{}, all[from:min(from+pageSize, len(all))]...)
}

// verify returns the claims of a token that the tool has signed for an audience, or nil.
func (p *Platform) verify(text, audience string) M {
	var toolKeys jose.JSONWebKeySet
	response, err := http.Get(p.toolURL + "/lti/jwks")
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	if json.NewDecoder(response.Body).Decode(&toolKeys) != nil {
		return nil
	}
	var usual jwt.Claims
	var all M
	token, err := jwt.ParseSigned(text, []jose.SignatureAlgorithm{jose.RS256})
	if err == nil {
		err = token.Claims(toolKeys, &usual, &all)
	}
	if err := cmp.Or(err, usual.ValidateWithLeeway(jwt.Expected{Issuer: ClientID, AnyAudience: jwt.Audience{audience}}, 0)); err != nil ||
		usual.Expiry == nil || !toolKeys.Keys[0].IsPublic() {
		p.t.Errorf("the tool's token %v is not valid: %v", all, err)
		return nil
	}
	return all
}

func (p *Platform) issueToken(w http.ResponseWriter, r *http.Request) {
	claims := p.verify(r.FormValue("client_assertion"), p.URL+"/token")
	if claims["sub"] != ClientID || claims["jti"] == nil || r.FormValue("grant_type") != "client_credentials" ||
		r.FormValue("client_assertion_type") != "urn:ietf:params:oauth:client-assertion-type:jwt-bearer" {
		http.Error(w, `{"error":"invalid_client"}`, http.StatusBadRequest)
		return
	}
	token := rand.Text()
	p.tokens[token] = r.FormValue("scope")
	reply(w, M{"access_token": token, "token_type": "Bearer", "expires_in": 3600})
}

// ForgetTokens ends all access tokens before their time.
func (p *Platform) ForgetTokens() { p.locked(func() { clear(p.tokens) }) }

// register answers as Canvas does, without a deployment.
func (p *Platform) register(w http.ResponseWriter, r *http.Request) {
	var tool M
	err := json.NewDecoder(r.Body).Decode(&tool)
	said := fmt.Sprint(tool["initiate_login_uri"], tool["redirect_uris"], tool["jwks_uri"], " ", tool["token_endpoint_auth_method"])
	if want := fmt.Sprintf("%s/lti/login[%[1]s/lti/launch]%[1]s/lti/jwks private_key_jwt", p.toolURL); err != nil || said != want {
		p.t.Errorf("the tool registers as %s, want %s", said, want)
	}
	if r.Header.Get("Authorization") != "Bearer registration-token" {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	tool["client_id"] = ClientID
	reply(w, tool)
}

// SetMembers replaces the roster.
func (p *Platform) SetMembers(members ...M) { p.locked(func() { p.members = members }) }

func (p *Platform) addColumn(column M) M {
	column["id"] = fmt.Sprintf("%s/lineitems/%d/lineitem?type_id=1", p.URL, len(p.columns))
	p.columns = append(p.columns, column)
	return column
}

// AddColumn adds a line item, and returns its address.
func (p *Platform) AddColumn(column M) (address string) {
	p.locked(func() { address = p.addColumn(column)["id"].(string) })
	return address
}

// Columns lists the labels of the line items.
func (p *Platform) Columns() (labels []string) {
	p.locked(func() {
		for _, column := range p.columns {
			labels = append(labels, fmt.Sprint(column["label"]))
		}
	})
	return labels
}

// Refuse has a subject's scores answered with a status, or for 0 taken again.
func (p *Platform) Refuse(subject string, status int) {
	p.locked(func() { p.refusals["id-"+subject] = status })
}

func (p *Platform) takeScore(w http.ResponseWriter, r *http.Request) {
	at, _ := strconv.Atoi(r.PathValue("column"))
	sent := score{column: fmt.Sprint(p.columns[at]["label"])}
	if err := json.NewDecoder(r.Body).Decode(&sent); err != nil || sent.ActivityProgress == "" || sent.GradingProgress == "" ||
		sent.ScoreGiven != nil && (*sent.ScoreGiven < 0 || sent.ScoreMaximum <= 0 || sent.GradingProgress != "FullyGraded") {
		p.t.Errorf("the score %+v is not valid: %v", sent, err)
	}
	if status := p.refusals[sent.UserID]; status != 0 {
		http.Error(w, "User not found in course or is not a student", status)
		return
	}
	// Moodle compares whole seconds.
	if slices.ContainsFunc(p.scores, func(earlier score) bool {
		return earlier.column == sent.column && earlier.UserID == sent.UserID && earlier.Timestamp.Unix() >= sent.Timestamp.Unix()
	}) {
		p.t.Errorf("the score %+v is no newer than an earlier one", sent)
	}
	p.scores = append(p.scores, sent)
	w.WriteHeader(http.StatusNoContent)
}

// Scores lists all that a subject has got in the column of a label, as in "80/100 none".
func (p *Platform) Scores(label, subject string) string {
	var all []string
	p.locked(func() {
		for _, one := range p.scores {
			if one.column != label || one.UserID != "id-"+subject {
				continue
			}
			if one.ScoreGiven == nil {
				all = append(all, "none")
			} else {
				all = append(all, fmt.Sprintf("%g/%g", *one.ScoreGiven, one.ScoreMaximum))
			}
		}
	})
	return strings.Join(all, " ")
}

func (p *Platform) takeLinks(w http.ResponseWriter, r *http.Request) {
	claims := p.verify(r.FormValue("JWT"), p.URL)
	said := fmt.Sprintln(claims[Claim+"message_type"], claims[Claim+"version"], claims[Claim+"deployment_id"], claims[LinkingClaim+"data"])
	if said != "LtiDeepLinkingResponse 1.3.0 deployment-1 opaque\n" || claims["nonce"] == nil {
		p.t.Errorf("the deep linking response is %v", claims)
	}
	p.links, _ = claims[LinkingClaim+"content_items"].([]any)
	p.linksFramed = r.Header.Get("Sec-Fetch-Dest") == "iframe"
	fmt.Fprint(w, "Added.")
}

// Links returns the content items that came back last, and whether they came into a frame.
func (p *Platform) Links() (items []any, framed bool) {
	p.locked(func() { items, framed = p.links, p.linksFramed })
	return items, framed
}
