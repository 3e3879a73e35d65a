package enrolment_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
)

func listWithPasswords(count int) string {
	list := "username,password\n"
	for i := range count {
		list += fmt.Sprintf("u%d,given-password\n", i)
	}
	return list
}

func TestAnImportOutlastsItsRequestAndKeepsTheSlipsForItsCaller(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	const path = "/contests/c/entrants/import"
	judge := s.User("judge")
	s.Admin.Put("/contests/c/jury/judge", sitetest.M{"role": "judge"})

	ctx, leave := context.WithCancel(t.Context())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/api/v1"+path, strings.NewReader(listWithPasswords(60)))
	s.Must(err)
	request.Header.Set("Authorization", "Bearer "+s.Admin.Token)
	go func() {
		if reply, err := http.DefaultClient.Do(request); err == nil {
			reply.Body.Close()
		}
	}()
	sitetest.Eventually(t, "progress", func() bool { return s.Admin.Get(path).Text("total") == "60" })
	leave()
	sitetest.Eventually(t, "the end", func() bool { return s.Admin.Get(path).Text("state") != "running" })
	s.Admin.Get(path).Expect("state", "done", "outcome.slips.#", 60)
	judge.Get(path).Expect("state", "none")
	s.Visitor.Post("/session", sitetest.M{"name": "u59", "password": "given-password"})

	s.Admin.Post(path, sitetest.CSV("username\nlast"))
	s.Admin.Get(path).Expect("state", "none")
}

func TestABadLastRowIsFoundBeforeAnyPasswordIsHashed(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	const path = "/contests/c/entrants/import"
	refused := make(chan sitetest.Reply, 1)
	go func() {
		refused <- s.Admin.Try("POST", path, sitetest.CSV(listWithPasswords(200)+"no such name,given-password"))
	}()
	sitetest.Eventually(t, "the refusal", func() bool {
		if s.Admin.Get(path).Text("total") != "" {
			t.Fatal("passwords are being hashed")
		}
		return len(refused) > 0
	})
	if reply := <-refused; reply.Status != 422 || !strings.Contains(reply.Text("detail"), "202") {
		t.Errorf("got %s", reply.Body)
	}
}
