package e2e

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

type describedSchema struct {
	Ref        string `json:"$ref"`
	Type       any
	Properties map[string]describedSchema
}

type describedAPI struct {
	Paths map[string]map[string]struct {
		RequestBody *struct {
			Content map[string]struct{ Schema describedSchema }
		}
	}
	Components struct{ Schemas map[string]describedSchema }
}

// fieldOf names a body's first field of a type, or one that it lacks.
func (api describedAPI) fieldOf(body describedSchema, kind string) string {
	if name, named := strings.CutPrefix(body.Ref, "#/components/schemas/"); named {
		body = api.Components.Schemas[name]
	}
	for _, name := range slices.Sorted(maps.Keys(body.Properties)) {
		if strings.Contains(fmt.Sprint(body.Properties[name].Type), kind) {
			return name
		}
	}
	return "unknown"
}

// sendRaw returns the reply even if it comes before the whole body has been sent. The length may be a lie.
func sendRaw(c *sitetest.Client, request, contentType string, length int, body string) (status int, text string) {
	connection, err := net.Dial("tcp", strings.TrimPrefix(c.URL, "http://"))
	if err != nil {
		c.T.Fatal(err)
	}
	defer connection.Close()
	_ = connection.SetDeadline(time.Now().Add(time.Minute))
	go func() {
		fmt.Fprintf(connection, "%s HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n",
			request, c.Token, contentType, length)
		_, _ = io.WriteString(connection, body)
	}()
	reply, err := http.ReadResponse(bufio.NewReader(connection), nil)
	if err != nil {
		c.T.Fatalf("%s: %v", request, err)
	}
	defer reply.Body.Close()
	start, _ := io.ReadAll(io.LimitReader(reply.Body, 1000))
	return reply.StatusCode, string(start)
}

func firstNumber(pattern, text string) int {
	number := 0
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		number, _ = strconv.Atoi(match[1])
	}
	return number
}

func TestNoRouteTakesMoreThanTheCapForItsLargestOrItsMostWastefulBody(t *testing.T) {
	t.Parallel()
	// Files of gigabytes go to the disk as they come, so those routes get only this much.
	const capMB, largestSent = 400, 32 << 20
	data := t.TempDir()
	token, _, _ := sitetest.Run(t, "admin", "token", "--data", data)
	server := sitetest.Spawn(t, "serve", "--slots", "0", "--data", data, "--listen", "127.0.0.1:0")
	s := sitetest.Remote(t, server.URL(), strings.TrimSpace(token))
	s.Class("c", "ada")
	s.Contest("c", nil, "A")
	fill := strings.NewReplacer("{contest}", "c", "{course}", "c", "{problem}", "sum", "{user}", "ada", "{label}", "A", "{language}", "en")
	wastefulFiles := []string{
		strings.Repeat(",\n", 200_000),
		"- a: [" + strings.Repeat("1,", 1<<20) + "1]",
		string(sitetest.Zip(t, sitetest.Files(map[string]string{
			"xl/styles.xml": "<styleSheet><cellXfs>" + strings.Repeat("<xf/>", 1<<20),
			"problem.yaml":  "a: [" + strings.Repeat("1,", 500_000) + "1]", "challenge.yml": "a: [" + strings.Repeat("1,", 500_000) + "1]",
		})).Content),
	}

	var api describedAPI
	s.Admin.Get("/openapi.json").Into(&api)
	tried, filler := 0, strings.Repeat("a", largestSent)
	for _, path := range slices.Sorted(maps.Keys(api.Paths)) {
		for method, operation := range api.Paths[path] {
			if operation.RequestBody == nil {
				continue
			}
			caller := s.Admin
			if strings.HasPrefix(path, "/queue/") {
				caller = s.Worker()
			}
			request := strings.ToUpper(method) + " /api/v1" + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(fill.Replace(path), "1") + "?name=a.zip"
			status, refusal := sendRaw(caller, request, "application/json", 1<<40, "")
			limit := firstNumber(`limit of (\d+) KiB`, refusal) << 10
			if limit == 0 {
				if status != http.StatusUnprocessableEntity && status != http.StatusNotFound {
					t.Errorf("%s states no limit: %d %s", request, status, refusal)
				}
				continue
			}
			bodies := append([]string{filler[:min(limit, largestSent)]}, wastefulFiles...)
			if content, isJSON := operation.RequestBody.Content["application/json"]; isJSON && content.Schema.Type != "string" {
				list := func(items int) string {
					return fmt.Sprintf(`{%q:[%s{}]}`, api.fieldOf(content.Schema, "array"), strings.Repeat("{},", items))
				}
				_, refusal = sendRaw(caller, request, "application/json", limit, strings.Repeat(",", min(limit, 1<<20)))
				bodies = []string{
					fmt.Sprintf(`{%q:"%s"}`, api.fieldOf(content.Schema, "string"), filler[:min(limit, largestSent)-100]),
					list(firstNumber(`limit of (\d+) values`, refusal)/2 - 2),
				}
			}
			for _, body := range bodies {
				if status, reply := sendRaw(caller, request, "application/json", len(body), body); status >= 500 {
					t.Errorf("%s failed for %.40q: %s", request, body, reply)
				}
			}
			process, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid))
			s.Must(err)
			if peak := firstNumber(`VmHWM:\s*(\d+)`, string(process)) / 1000; peak > capMB {
				t.Fatalf("after %s the server has had %d MB", request, peak)
			}
			tried++
		}
	}
	if tried < 100 {
		t.Errorf("only %d routes were tried", tried)
	}
}
