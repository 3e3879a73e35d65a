//go:build linux

package judge

import (
	"os"
	"strings"
	"testing"

	"podium/internal/model/job"
	"podium/internal/model/spec"
)

// Each program reads a word. It then prints "好" after deep recursion, spins, or eats memory.
var threeWayPrograms = map[string]string{
	"c": `#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char *volatile kept;
int main(void) {
  int word = getchar();
  if (word == 's') for (;;) kept = 0;
  if (word == 'e') for (;;) kept = memset(malloc(1 << 20), 1, 1 << 20);
  puts("好");
}`,
	"cpp":   cppThreeWay,
	"cpp17": cppThreeWay + "static_assert(__cplusplus == 201703);",
	"cpp23": cppThreeWay + "static_assert(__cplusplus > 202002);",
	"java": `// public class Comment {}
package contest.round1;
class Helper { public static class Inner {} }
public final class Task {
  static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
  public static void main(String[] args) throws Exception {
    int word = System.in.read();
    while (word == 's') {}
    java.util.List<long[]> kept = new java.util.ArrayList<>();
    while (word == 'e') kept.add(new long[1 << 17]);
    if (depth(300_000) + new byte[96 << 20].length > 0) System.out.println("好");
  }
}`,
	"python3": pythonThreeWay,
	"pypy3":   pythonThreeWay,
	"go": `package main
import ("bytes"; "fmt"; _ "container/heap"; _ "math/big"; _ "math/rand"; _ "regexp"; _ "sort")
func main() {
	var word string
	fmt.Scan(&word)
	for word == "spin" {}
	var kept [][]byte
	for word == "eat" { kept = append(kept, bytes.Repeat([]byte{1}, 1<<20)) }
	fmt.Println("好")
}`,
	"rust": `fn main() {
    let mut word = String::new();
    std::io::stdin().read_line(&mut word).unwrap();
    while word == "spin" {}
    let mut kept = vec![];
    while word == "eat" { kept.push(vec![1u8; 1 << 20]); eprint!("{:p}", kept[kept.len() - 1].as_ptr()); }
    println!("好");
}`,
	"javascript": `const word = require("fs").readFileSync(0, "utf8"), kept = [];
while (word == "spin");
while (word == "eat") kept.push(new Array(1 << 17).fill(1.5));
const depth = n => n ? 1 + depth(n - 1) : 0;
if (depth(300000)) console.log("好");`,
	"kotlin": `fun main() {
  val word = readLine()
  while (word == "spin") {}
  val kept = ArrayList<LongArray>()
  while (word == "eat") kept.add(LongArray(1 shl 17))
  println("好")
}`,
	"csharp": `using System;
class Task {
  static int Depth(int n) => n == 0 ? 0 : 1 + Depth(n - 1);
  static void Main() {
    var word = Console.ReadLine();
    while (word == "spin") {}
    var kept = new System.Collections.Generic.List<string>();
    while (word == "eat") kept.Add(new string('x', 1 << 19));
    if (Depth(300000) > System.Numerics.BigInteger.One) Console.WriteLine("好");
  }
}`,
	"haskell": `import qualified Data.Set as Set
main = getLine >>= \word -> case word of
  "spin" -> print (until (< 0) (+ 1) (toInteger (length word)))
  "eat" -> print (Set.size (Set.fromDistinctAscList [length word ..]))
  _ -> if foldr (+) 0 [1 .. 75000 * length word] > 0 then putStrLn "好" else pure ()`,
	"pascal": `var word: string; kept: pointer;
function depth(n: longint): longint;
begin if n = 0 then depth := 0 else depth := 1 + depth(n - 1) end;
begin
  readln(word);
  while word = 'spin' do;
  while word = 'eat' do begin getmem(kept, 1 shl 20); fillchar(kept^, 1 shl 20, 1) end;
  if depth(300000) > 0 then writeln('好')
end.`,
	"ruby": `word, kept = gets, []
nil while word == "spin"
kept << "x" * (1 << 20) while word == "eat"
def depth(n) = n == 0 ? 0 : 1 + depth(n - 1)
puts "好" if depth(300_000) > 0`,
	"php": `<?php $word = fgets(STDIN);
while ($word == "spin");
while ($word == "eat") $kept[] = str_repeat("x", 1 << 20);
function depth($n) { return $n ? 1 + depth($n - 1) : 0; }
if (depth(300000) && ctype_digit("1")) echo "好";`,
	"ocaml": `let rec depth n = if n = 0 then 0 else 1 + depth (n - 1)
let word, kept = read_line (), ref []
let () =
  while word = "spin" do () done;
  while word = "eat" do kept := Bytes.make (1 lsl 20) 'x' :: !kept done;
  if depth 1_000_000 > 0 then print_string "好"`,
	"lua": `local word, kept = io.read(), {}
while word == "spin" do end
while word == "eat" do kept[#kept + 1] = string.rep("12345678", 1 << 17) end
local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end
if depth(150000) > 0 then print("好") end`,
}

const cppThreeWay = `#include <cstdio>
#include <vector>
int main() {
  int word = getchar();
  if (word == 's') for (volatile int i = 0;;) i = 1;
  if (word == 'e') return std::vector<char>(1LL << 50, word)[word];
  puts("好");
}`

const pythonThreeWay = `word, kept = input(), []
while word == "spin": pass
while word == "eat": kept.append([len(kept)] * (1 << 17))
print("好")`

func TestEachLanguageGivesEachVerdict(t *testing.T) {
	f := open(t)
	for id, source := range threeWayPrograms {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			f.need(t, id)
			check(t, f.SelfTest(t.Context(), id))
			problem := f.problem("pass", "好\n", "eat", "好\n", "spin", "好\n")
			problem.Limits.TimeMS, problem.Limits.MemoryKB = 2000, 128<<10
			result := f.expect(t, spec.MemoryLimit, submit(problem, id, "\ufeff"+source))
			if result.Tests[0].Verdict != spec.Accepted || result.Tests[2].Verdict != spec.TimeLimit {
				t.Errorf("got %+v", result.Tests)
			}
			if result := f.expect(t, spec.CompileError, submit(problem, id, "<?php this is (not a program")); result.CompilerMessage == "" {
				t.Error("the compiler's message is missing")
			}
		})
	}
}

func TestThePrecompiledHeaderChangesNoMeaning(t *testing.T) {
	f := open(t)
	f.need(t, "cpp")
	const body = "\n#include <bits/stdc++.h>\n#include <bits/stdc++.h>\n" +
		"int main() { assert(std::puts(\"asserted\")); std::cout << sizeof(std::pair<char, long>); }"
	for prefix, output := range map[string]string{
		"/* first */ // comments": "asserted\n16",
		"#define NDEBUG":          "16",
	} {
		f.expect(t, spec.Accepted, submit(f.problem("", output), "cpp", prefix+body))
	}
	cpp, err := f.language("cpp")
	check(t, err)
	for prefix, used := range map[string]bool{"": true, "/* a */ // b": true, "#pragma pack(1)": false, "/* a */ int x; /* b */": false,
		"// a \\": false} {
		if cpp.Cache.When.MatchString(prefix+body) != used {
			t.Errorf("after %q, the use of the header is not %v", prefix, used)
		}
	}

	// With -H, g++ marks a precompiled header that it takes with "!".
	cpp.Compile = append(cpp.Compile, "-H")
	if result := f.expect(t, spec.Accepted, submit(f.problem("", "asserted\n16"), "cpp", body)); !strings.HasPrefix(result.CompilerMessage,
		"! /cache/") {
		t.Errorf("the header was not used: %.200s", result.CompilerMessage)
	}
}

func TestACompilerCannotWriteToItsCache(t *testing.T) {
	f := open(t, func(config *Config) {
		config.CacheDir = t.TempDir()
		check(t, os.WriteFile(config.LanguagesFile, []byte(`cached:
  {extensions: [.x], compile: [/bin/sh, "{main}"], run: [/bin/cat, "{dir}/built"], cache: {build: [/bin/sh, -c, echo clean > entry]}}`),
			0o600))
	})
	for range 2 {
		f.expect(t, spec.Accepted, submit(f.problem("", "clean"), "cached", "echo dirty > /cache/entry; rm /cache/entry; cp /cache/entry built"))
	}
}

func TestASubmissionMayHaveSeveralFiles(t *testing.T) {
	f := open(t)
	for language, sources := range map[string][]job.File{
		"c": files("lib/sum.h", "int sum(void);", "-o.c", "#include <stdio.h>\n#include \"lib/sum.h\"\n"+
			"int main() { printf(\"%d\", sum()); }", "lib/sum.c", "int sum(void) { return 7; }"),
		"python3": files("start.py", "import sum\nprint(sum.value)", "sum.py", "value = 7"),
		"java": files("x.java", "public class Zed { public static void main(String[] a) { System.out.println(Aid.VALUE); } }",
			"Aid.java", "class Aid { static long VALUE = 7L + 10_000_000_000L * 0; public static void main(String[] a) {} }"),
	} {
		t.Run(language, func(t *testing.T) {
			f.need(t, language)
			f.expect(t, spec.Accepted, job.Job{Revision: f.problem("", "7"), Files: sources})
		})
	}
}

func TestALoneFileMayHaveAnyName(t *testing.T) {
	f := open(t)
	f.need(t, "python3")
	for _, name := range []string{"random.py", "answer.txt", "../解答.py"} {
		f.expect(t, spec.Accepted,
			job.Job{Revision: f.problem("", "7"), Language: "python3", Files: files(name, "import random\nprint(random.randint(7, 7))")})
	}
}

func TestBadFilesAreACompileErrorWithTheCause(t *testing.T) {
	f := open(t)
	problem := f.problem("", "")
	problem.Limits.SourceKB = 1
	for cause, sources := range map[string][]job.File{
		"no file":       nil,
		"limit of 1 KB": files("a.sh", strings.Repeat("#", 1025)),
		`"../b.sh"`:     files("a.sh", "", "../b.sh", ""),
		`"/b.sh"`:       files("a.sh", "", "/b.sh", ""),
		"Two files":     files("a.sh", "", "a.sh", ""),
		"and a folder":  files("a.sh", "", "a.sh/b", ""),
	} {
		if result := f.expect(t, spec.CompileError, job.Job{Revision: problem, Language: "sh", Files: sources}); !strings.Contains(
			result.CompilerMessage, cause) {
			t.Errorf("%q does not mention %s", result.CompilerMessage, cause)
		}
	}
}

func TestOnlyALanguageThatWorksIsOfferedOrPassesItsSelfTest(t *testing.T) {
	f := open(t, func(config *Config) {
		check(t, os.WriteFile(config.LanguagesFile, []byte(`
absent: {extensions: [.x], tools: [{name: no-such-compiler}], run: [x]}
broken: {extensions: [.y], run: [/bin/sh, "{dir}/{main}"], self_test: echo 41}
refusing: {extensions: [.z], compile: [/bin/sh, -c, echo no library; exit 1], run: [x], self_test: x}`), 0o600))
	})
	for _, language := range f.Languages() {
		if language.ID == "absent" || strings.Contains(language.Compile+language.Run, "{dir}") {
			t.Errorf("offered: %+v", language)
		}
	}
	f.expectFault(t, "no-such-compiler", submit(f.problem("", ""), "absent", ""))
	f.expectFault(t, "no library", submit(f.problem("", ""), "refusing", ""))
	if err := f.SelfTest(t.Context(), "broken"); err == nil || !strings.Contains(err.Error(), "41") {
		t.Errorf("got %v", err)
	}
}
