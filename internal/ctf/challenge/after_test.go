package challenge_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

func unzip(s *sitetest.Site, reply sitetest.Reply) map[string]string {
	archive, err := zip.NewReader(bytes.NewReader(reply.Body), int64(len(reply.Body)))
	s.Must(err)
	files := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		s.Must(err)
		files[file.Name] = string(content)
	}
	return files
}

func TestWriteUpsAreHandedInAfterTheEndAndReachOnlyTheJury(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		open(s, nil, "a")
		reds, bob := team(s, "reds", 2), s.Entrant("c", "bob")
		handIn := func(by *sitetest.Client, query, text string) sitetest.Reply {
			return by.Try("POST", base+"/write-ups?"+query, sitetest.CSV(text))
		}
		handIn(bob, "name=a.md", "early").Refused(409, "not_ended")
		s.Admin.Patch(base, M{"ends_at": time.Now().Add(-time.Minute)})
		handIn(s.User("late"), "name=a.md", "x").Refused(403, "not_entered")
		handIn(bob, "name=../a.md", "x").Refused(422, "invalid_file_name")
		expect(s, atOnce(2, func(i int) sitetest.Reply { return handIn(reds[i], "name=a.md&task=a", "draft") }), "map[200:2]")
		id := handIn(reds[1], "name=a.md&task=a", "final").OK().Text("id")
		handIn(bob, "name=all.pdf", "whole").OK()
		reds[0].Get(base+"/write-ups").Expect("write_ups.*.name", "[a.md]")
		for _, method := range []string{"GET", "DELETE"} {
			bob.Try(method, base+"/write-ups/"+id, nil).Refused(404, "write_up_not_found")
		}
		expect(s, unzip(s, s.Admin.Get(base+"/write-ups.zip")), "map[1-reds/a/a.md:final 2-bob/all.pdf:whole]")

		s.Admin.Patch(base+"/write-up-terms", M{"due_at": time.Now().Add(-time.Second)})
		handIn(bob, "name=b.md", "late").Refused(409, "write_ups_closed")
		reds[0].Try("DELETE", base+"/write-ups/"+id, nil).Refused(409, "write_ups_closed")
		s.Admin.Delete(base + "/write-ups/" + id)
		s.Admin.Delete(base + "?force=true")
		expect(s, column(s, "SELECT id FROM write_ups"), "[]")
	})
}

func TestAFinishedCTFExportsAsASiteWithoutItsSecrets(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil)
	place(s, "a", M{"description": "![map](the%20map.svg)", "flags": []M{{"value": "zqflag"}}, "hints": []M{
		{"id": 1, "markdown": "Free."}, {"id": 2, "markdown": "zqhint ![](unlisted/x/h.png)", "cost": 5},
		{"id": 3, "markdown": "zqchained", "requires": []int{2}},
	}})
	place(s, "b", M{"held": true, "title": "zqheld"})
	const picture = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>`
	s.Admin.Post("/problems/p-a/challenge/files?name=the%20map.svg", sitetest.CSV(picture))
	s.Admin.Post("/problems/p-a/challenge/files?name=unlisted/x/h.png", sitetest.CSV("zqpicture"))
	s.Admin.Post(base+"/pages", M{"title": "Rules", "markdown": "[Scores](/contests/c/board)"})
	s.Admin.Post(base+"/pages", M{"title": "zqdraft", "audience": "jury", "markdown": "![](draft.png)"})
	s.Admin.Post(base+"/files?name=draft.png", sitetest.CSV("zqdraft"))
	ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
	s.Admin.Post(base+"/registrations", M{"name": "<script>", "groups": []string{"Open"}})
	s.Admin.Post(base+"/registrations", M{"name": "zqhidden", "hidden": true})
	ada.Post(base+"/tasks/a/hints/2", M{})
	send(ada, "a", "zqflag").OK()
	s.Admin.Patch(base, M{"freezes_at": time.Now()})
	send(bob, "a", "zqflag").OK()
	s.Admin.Try("GET", base+"/site.zip", nil).Refused(409, "not_ended")
	s.Admin.Patch(base, M{"ends_at": time.Now()})
	ada.Post(base+"/write-ups?name=a.md&task=a", sitetest.CSV("zqwriteup"))

	for query, want := range map[string]string{
		"": "[]", "hints=true": "[zqchained zqhint zqpicture]", "flags=true": "[zqflag]", "write_ups=true": "[zqwriteup]",
	} {
		files := unzip(s, s.Admin.Get(base+"/site.zip?"+query))
		all := strings.Join(slices.Collect(maps.Values(files)), " ")
		expect(s, slices.Sorted(slices.Values(regexp.MustCompile(`zq[a-z]+|<script`).FindAllString(all, -1))), want)
		for _, link := range regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(all, -1) {
			if name, _ := url.PathUnescape(link[1]); files[name] == "" {
				t.Errorf("with %q, a link leads to %s, which is not in the site", query, link[1])
			}
		}
		expect(s, strings.Contains(files["challenge-a.html"], "bob"), false)
	}

	folder := filepath.Join(t.TempDir(), "site")
	s.Must(os.CopyFS(folder, sitetest.Files(unzip(s, s.Admin.Get(base+"/site.zip")))))
	s.Stop()
	w := sitetest.OpenWindow(t, "file://"+folder)
	w.Go("/index.html")
	w.Click("a", "Title a")
	w.Wait("document.querySelector('article img')?.naturalWidth === 9")
	w.Click("a", "ada")
	w.See("td", "-5")
}
