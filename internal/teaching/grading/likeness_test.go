package grading_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/internal/model/spec"
	"podium/internal/teaching/similarity"
	"podium/internal/testing/sitetest"
)

// The functions of a program that finds the farthest reachable town. A student takes one of each
// «choice‖of ways», so that honest solutions share the algorithm and most of its idioms.
var functions = []string{`
void $read() {
  «cin >> $n >> $m;‖scanf("%d %d", &$n, &$m);‖$n = nextInt(); $m = nextInt();»
  «$adj.resize($n + 1);‖$adj.assign($n + 1, {});‖$adj = vector<vector<Road>>($n + 5);»
  «for (int $i = 0; $i < $m; $i++)‖for (int $i = 1; $i <= $m; ++$i)‖while ($m--)‖for (int $i = $m; $i > 0; $i--)» {
    «int $u, $v, $w; cin >> $u >> $v >> $w;
    ‖int $u, $v, $w; scanf("%d%d%d", &$u, &$v, &$w);
    ‖int $u = nextInt(), $v = nextInt(), $w = nextInt();»
    «‖‖if ($u == $v) continue;»
    «$adj[$u].push_back({$v, $w}); $adj[$v].push_back({$u, $w});
    ‖$adj[$u].emplace_back($v, $w); $adj[$v].emplace_back($u, $w);
    ‖$adj[$v].push_back(Road($u, $w)); $adj[$u].push_back(Road($v, $w));»
  }
}`, `
void $search(int $s) {
  «$dist.assign($n + 1, $inf);
  ‖$dist.resize($n + 1); fill($dist.begin(), $dist.end(), $inf);
  ‖for (int $i = 0; $i <= $n; $i++) $dist.push_back($inf);»
  «priority_queue<Road, vector<Road>, greater<Road>> $q;‖priority_queue<pair<int, int>, vector<pair<int, int>>, greater<>> $q;‖MinHeap $q;»
  «$dist[$s] = 0; $q.push({0, $s});‖$q.push(make_pair(0, $s)); $dist[$s] = 0;‖$q.emplace($dist[$s] = 0, $s);»
  while («!$q.empty()‖$q.size()‖$q.size() > 0») {
    «auto [$d, $u] = $q.top();
    ‖int $u = $q.top().second, $d = $q.top().first;
    ‖auto $top = $q.top(); int $d = $top.first; int $u = $top.second;»
    $q.pop();
    «if ($d > $dist[$u]) continue;‖if ($dist[$u] != $d) continue;‖if ($done[$u]) continue; $done[$u] = true;‖»
    «for (auto [$v, $w] : $adj[$u]) {
    ‖for (auto &$e : $adj[$u]) { int $v = $e.first, $w = $e.second;
    ‖for (int $i = 0; $i < $adj[$u].size(); $i++) { int $v = $adj[$u][$i].first; int $w = $adj[$u][$i].second;»
      if («$d + $w < $dist[$v]‖$dist[$v] > $dist[$u] + $w‖$dist[$u] + $w < $dist[$v]‖$dist[$v] > $w + $d») {
        $dist[$v] = «$d + $w‖$dist[$u] + $w‖$w + $d»;
        «$q.push({$dist[$v], $v});‖$q.emplace($dist[$v], $v);‖$q.push(make_pair($d + $w, $v));»
      }
    }
  }
}`, `
int $farthest() {
  int $best = 1;
  «for (int $i = 1; $i <= $n; $i++)‖for (int $i = 2; $i < $n + 1; ++$i)‖for (int $i = 2; $i <= $n; $i += 1)» {
    «if ($dist[$i] != $inf && $dist[$i] > $dist[$best]) $best = $i;
    ‖if ($dist[$i] == $inf) continue; if ($dist[$best] < $dist[$i]) $best = $i;
    ‖if ($dist[$i] < $inf) $best = $dist[$i] > $dist[$best] ? $i : $best;»
  }
  return $best;
}`, `
int $lost() {
  «return count($dist.begin() + 1, $dist.end(), $inf);
  ‖int $d = 0; for (int $i = 1; $i <= $n; $i++) if ($dist[$i] == $inf) $d++; return $d;
  ‖int $d = $n; for (int $w : $dist) $d -= $w < $inf; return $d;»
}`, `
int main() {
  «‖‖setvbuf(stdout, NULL, _IOFBF, 4096);‖cin.tie(nullptr);»
  $read(); $search(1);
  «int $v = $farthest(); cout << $v << " " << $dist[$v] << endl;
  ‖printf("%d %d\n", $farthest(), $dist[$farthest()]);
  ‖int $v = $farthest(); printf("%d %d\n", $v, $dist[$v]);»
  «cout << $lost() << endl;‖printf("%d\n", $lost());‖puts(to_string($lost()).c_str());»
  «return 0;‖»
}`}

var choice, blank = regexp.MustCompile(`«[^»]*»`), regexp.MustCompile(`\$\w+`)

// solve returns one student's functions, with the names still blank.
func solve(random *rand.Rand) (own []string) {
	for _, function := range functions {
		own = append(own, choice.ReplaceAllStringFunc(function, func(match string) string {
			ways := strings.Split(strings.Trim(match, "«»"), "‖")
			return ways[random.IntN(len(ways))]
		}))
	}
	return own
}

// named fills the blanks with names that end in a suffix.
func named(own []string, suffix string) string {
	return blank.ReplaceAllStringFunc(strings.Join(own, "\n"), func(match string) string { return match[1:] + suffix })
}

func reordered(own []string) []string { return []string{own[3], own[1], own[4], own[0], own[2]} }

var commented = strings.NewReplacer(";\n", "; // my own idea\n\n", "{\n", "\n{ /* begins; here */\n")

var disguises = []func([]string) string{
	func(own []string) string { return named(own, "_mine") },
	func(own []string) string { return commented.Replace(named(own, "")) },
	func(own []string) string { return named(reordered(own), "") },
	func(own []string) string {
		return commented.Replace(strings.ReplaceAll(named(reordered(own), "2"), "int ", "long long "))
	},
	func(own []string) string {
		padded := append(reordered(own), "int $unused(int $x) { return $x * $x + 1; }")
		return commented.Replace(strings.ReplaceAll(named(padded, "X"), "qX.pop();", "qX.pop(); steps++;"))
	},
}

func TestFiveDisguisedCopiesLeadTheListAmong120Solutions(t *testing.T) {
	t.Parallel()
	names := make([]string, 120)
	for i := range names {
		names[i] = fmt.Sprintf("s%03d", i)
	}
	c := sitetest.Start(t).Class("c", names...)
	c.Homework("h", nil, "A")
	random, honest := rand.New(rand.NewPCG(1, 1)), len(names)-len(disguises)
	var solutions [][]string
	var planted []string
	for i, student := range c.Students {
		solutions = append(solutions, solve(random))
		source := named(solutions[i], "")
		if i >= honest {
			victim := (i - honest) * 20
			source, planted = disguises[i-honest](solutions[victim]), append(planted, names[victim]+" "+names[i])
		}
		student.Post("/contests/h/submissions", M{"task": "A", "language": "cpp", "source": source})
	}

	began := time.Now()
	report := c.Assistant.Get("/contests/h/similarity")
	t.Logf("the report took %s: %.40s", time.Since(began), report.Text("pairs.*.percent"))
	var leading []string
	for i := range planted {
		leading = append(leading, report.Text(fmt.Sprint("pairs.", i, ".first.user"))+" "+report.Text(fmt.Sprint("pairs.", i, ".second.user")))
	}
	if slices.Sort(leading); !slices.Equal(leading, planted) {
		t.Errorf("%q lead the list, not %q", leading, planted)
	}
	if cheated := c.Teacher.Get("/contests/h/board?view=jury").Text("rows.*.cheated"); strings.Contains(cheated, "true") {
		t.Error("the report marked someone")
	}
}

func TestDisguisedCopiesLeadInOtherClassesToo(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		random, index := rand.New(rand.NewPCG(seed, 7)), similarity.NewIndex()
		var solutions [][]string
		for i := range 115 {
			solutions = append(solutions, solve(random))
			index.Add(similarity.Source{Language: "cpp", Text: named(solutions[i], "")})
		}
		for i, disguise := range disguises {
			index.Add(similarity.Source{Language: "cpp", Text: disguise(solutions[i])})
		}
		if pairs := index.Pairs(5); slices.ContainsFunc(pairs, func(pair similarity.Pair) bool { return pair.Second != pair.First+115 }) {
			t.Errorf("seed %d: %.2v", seed, index.Pairs(7))
		}
	}
}

func TestAContestsAcceptedProgramsAreLaidSideBySide(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	own := solve(rand.New(rand.NewPCG(2, 2)))
	for name, source := range map[string]string{"ada": named(own, ""), "bob": "// mine\n" + named(own, "2")} {
		entrant := s.Entrant("c", name)
		entrant.Post("/contests/c/submissions", M{"task": "A", "language": "cpp", "source": source})
		s.Judge(spec.Accepted)
	}
	s.Admin.Get("/contests/c/similarity?task=A").Expect("pairs.*.percent", "[100]", "pairs.0.first.user", "ada")
	pair := s.Admin.Get("/contests/c/similarity/1/2")
	if shared := pair.Int("sides.0.shared_lines.#"); shared < 25 || pair.Int("sides.1.shared_lines.#") != shared {
		t.Errorf("the shared lines are %s", pair.Text("sides.*.shared_lines"))
	}
	s.Admin.Page("/contests/c/jury/similarity/1/2")
	s.Contest("other", nil, "A")
	s.Admin.Try("GET", "/contests/other/similarity/1/2", nil).Refused(404, "submission_not_found")
}
