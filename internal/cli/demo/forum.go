package demo

import (
	"context"

	"podium/internal/core/problem"
	"podium/internal/people/account"
	"podium/internal/practice/forum"
	"podium/internal/site"
)

type post struct {
	author *account.User
	text   string
}

// startThreads fills the site's board, and that of the problem about boats.
func startThreads(ctx context.Context, s *site.Site, host *account.User, users []*account.User, boats *problem.Problem) error {
	for _, thread := range []struct {
		place forum.Place
		title string
		posts []post
	}{
		{title: "Why is reading input so slow in Python?", posts: []post{
			{users[0], "My solution is $O(n)$ and still runs out of time at $n = 10^6$. All it does is call `input()` in a loop."},
			{users[2], "Each call costs far more than the line that it reads. Read everything at once:\n\n" +
				"```python\nimport sys\n\nnumbers = list(map(int, sys.stdin.buffer.read().split()))\n```"},
			{users[0], "That was it. Thank you!"},
		}},
		{title: "动态规划应该从哪道题开始练？", posts: []post{
			{users[14], "刚学完递归，想开始练动态规划，有推荐的入门题吗？"},
			{users[6], "先做《最好的一段日子》。设 $f_i$ 为以第 $i$ 天结尾的最大总利润，想清楚 $f_i$ 和 $f_{i-1}$ 的关系就行。"},
		}},
		{title: "Welcome to the demo", posts: []post{
			{host, "The posts here are **simulated**, like their authors. Sign up and add a real one.\n\n" +
				"Posts are Markdown, with `code` and formulas such as $\\sum_{i=1}^n i = \\frac{n(n+1)}{2}$."},
		}},
		{place: forum.Place{ProblemID: boats.ID}, title: "Right on the sample, wrong on test 2", posts: []post{
			{users[4], "I print `n // k + 1`. What am I missing?"},
			{users[1], "Run it on an input of your own in which $k$ divides $n$."},
		}},
	} {
		board, err := s.Forum.Board(ctx, thread.posts[0].author, thread.place)
		if err != nil {
			return err
		}
		open, err := s.Forum.Start(ctx, board, thread.title, thread.posts[0].text)
		if err != nil {
			return err
		}
		if err := continueThread(ctx, s, open.ID, thread.posts[1:]); err != nil {
			return err
		}
	}
	return nil
}

func continueThread(ctx context.Context, s *site.Site, id int64, replies []post) error {
	for _, reply := range replies {
		open, err := s.Forum.Thread(ctx, reply.author, id)
		if err != nil {
			return err
		}
		if _, err := s.Forum.Reply(ctx, open, reply.text); err != nil {
			return err
		}
	}
	return nil
}
