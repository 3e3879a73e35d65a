package instance_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"podium/internal/ctf/instance"
	"podium/internal/http/server"
	"podium/internal/site"
	"podium/internal/testing/sitetest"
	"podium/internal/text/fault"
)

func TestWithoutAnEngineTheChecklistNamesWhatIsNotDeployed(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("ctf", M{"rules": "ctf"})
	place(s, "a", "flag{a}", M{"image": "vault", "port": 1337, "protocol": "tcp", "per_team": true})
	s.Admin.Get(ctf+"/checklist").Expect("ready", false, "findings.*.code", "[placeholder_left service_not_deployed]")
	ada := s.Entrant("ctf", "ada")
	ada.Try(http.MethodPost, own("a"), M{}).Refused(409, "no_engine")
	ada.Post(ctf+"/submissions", M{"task": "a", "flag": "flag{a}"}).Expect("verdict", "AC")
	s.Admin.Patch("/problems/a/challenge", M{"description": "Try {{7*7}}.", "connection": "nc elsewhere.example 1"})
	s.Admin.Get(ctf+"/checklist").Expect("ready", true, "findings.*.code", "[service_elsewhere]")

	for _, bad := range []M{{"port": nil}, {"image": "../x"}, {"image": "oci:/etc"}, {"memory_mb": 1}, {"flag_file": "flag"}, {"binds": "/"}} {
		if reply := s.Admin.Try(http.MethodPatch, "/problems/a/challenge/service", bad); reply.Status != http.StatusUnprocessableEntity {
			t.Errorf("%v: got %d %s", bad, reply.Status, reply.Body)
		}
	}
}

func TestTheSiteIsNotServedUnderTheNameOfItsChallenges(t *testing.T) {
	t.Parallel()
	absent := "unix://" + filepath.Join(t.TempDir(), "none")
	s := sitetest.Start(t, func(config *site.Config) {
		config.Services = instance.Config{Containers: absent, InstanceHost: "play.example"}
	})
	routes := server.Routes(s.Site)
	for address, status := range map[string]int{
		"http://ctf.example/sign-in": 200, "http://PLAY.example.:8080/sign-in": 403, "http://play.example/api/v1/contests": 403,
		"http://play.example/readyz": 200,
	} {
		reply := httptest.NewRecorder()
		routes.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, address, nil))
		if reply.Code != status {
			t.Errorf("%s: got %d", address, reply.Code)
		}
	}
	if err := (instance.Config{Containers: absent, InstanceHost: "127.0.0.1"}).RefuseAsSiteHost("127.0.0.1:8080"); err != nil {
		t.Error(err)
	}
}

func TestSettingsThatCannotWorkAreRefused(t *testing.T) {
	t.Parallel()
	const socket = "unix:///nowhere"
	for _, config := range []instance.Config{
		{Containers: "/var/run/docker.sock"}, {Containers: "tcp://engine.example:2375"}, {Containers: "kubernetes://a/nowhere"},
		{Containers: socket, InstanceHost: "http://play.example"}, {Containers: socket, InstanceHost: "play.example:80"},
		{Containers: socket, InstancePorts: "9-1"}, {Containers: socket, InstanceRange: "8.8.0.0/16"}, {Containers: socket, MaxInstances: -1},
	} {
		if _, err := config.Open(); fault.As(err) == nil {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	t.Parallel()
	web := &instance.Status{Addresses: []instance.Address{{Container: "main", Protocol: "http", Host: "h", Port: 30001}}}
	for text, filled := range map[string][2]string{
		"`nc {{ IP }} 5000`":                {"`nc h 30001`", "`nc HOST PORT`"},
		"See [it](http://{{ IP }}:3000/a).": {"See [it](http://h:30001/a).", "See it."},
		"ssh me@{{ip}} -p 2222":             {"ssh me@h -p 30001", "ssh me@HOST -p PORT"},
		"{{link}} {{ url }}":                {"[h:30001](http://h:30001) http://h:30001", "http://HOST:PORT http://HOST:PORT"},
		"`{{nc}}`":                          {"`nc h 30001`", "`nc HOST PORT`"},
		"http://{HOST}:{PORT}/":             {"http://h:30001/", "http://HOST:PORT/"},
		"{{host}} {{port}}":                 {"h 30001", "HOST PORT"},
		"[Bot]({instancer:game-admin})":     {"[Bot]({instancer:game-admin})", "Bot"},
		"{{7*7}} flag{HOST} {port} [a](b)":  {"{{7*7}} flag{HOST} {port} [a](b)", "{{7*7}} flag{HOST} {port} [a](b)"},
	} {
		if got := [2]string{web.Fill(text), new(instance.Status).Fill(text)}; got != filled {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
