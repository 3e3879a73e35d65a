# The built-in languages. docs/judging.md defines the fields; an operator's file has the same form.

c:
  name: C
  extensions: [.c]
  highlight: c
  tools: [{name: gcc}]
  version: ["{gcc}", --version]
  compile: ["{gcc}", -std=gnu17, -O2, -pipe, -DONLINE_JUDGE, -I., -o, program, "{sources}", -lm, -pthread]
  define: -D
  run: ["{dir}/program"]
  too_large_to_link: [relocation truncated to fit]
  self_test: |
    #include <stdio.h>
    int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("和 %d\n", a + b) < 0; }

cpp: &cpp
  name: C++
  extensions: [.cpp, .cc, .cxx, .c++, .C]
  highlight: cpp
  tools: [{name: g++}]
  version: ["{g++}", --version]
  compile: ["{g++}", -std=gnu++20, -O2, -pipe, -DONLINE_JUDGE, -I., -o, program, "{sources}", -pthread]
  define: -D
  # Checkers outlive the standard that they were written in.
  lenient: ["{g++}", -std=gnu++11, -fpermissive, -w, -O2, -pipe, -I., -include, bits/stdc++.h, -o, program, "{sources}", -pthread]
  run: ["{dir}/program"]
  out_of_memory: ["std::bad_alloc"]
  too_large_to_link: [relocation truncated to fit]
  cache:
    # Only comments may come first, so that the header means what it would mean uncompiled.
    when: &onlyCommentsFirst '\A(\s|//[^\n\\]*\n|/\*([^*]|\*+[^*/])*\*+/)*#[ \t]*include[ \t]*[<"]bits/stdc\+\+\.h[>"]'
    files: &wholeLibrary {bits/stdc++.h: "#include_next <bits/stdc++.h>\n", all.h: "#include <bits/stdc++.h>\n"}
    build: ["{g++}", -std=gnu++20, -O2, -pipe, -DONLINE_JUDGE, -pthread, -x, c++-header, -o, bits/stdc++.h.gch, all.h]
    flags: ["-I{cache}"]
  self_test: |
    #include <bits/stdc++.h>
    int main() { int a, b; std::cin >> a >> b; std::cout << "和 " << a + b << '\n'; }

java:
  name: Java
  extensions: [.java]
  highlight: java
  file: Main.java
  tools: [{name: javac, needs: [bin, lib, conf, release, /etc/java*, /etc/.java]}]
  version: ["{javac}", -version]
  compile: ["{javac}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xss64m, -J-Xmx1g, -J-Xms256m,
            -encoding, UTF-8, -proc:none, -d, ., "{sources}"]
  # The serial collector packs objects of any size. G1 rounds large arrays up to whole regions.
  run: ["{javac.home}/bin/java", -XX:+UseSerialGC, -XX:-UsePerfData, -XX:ActiveProcessorCount=1,
        "-Xms{heap}m", "-Xmx{heap}m", "-Xmn{young}m", "-Xss{stack}m",
        -Dfile.encoding=UTF-8, -DONLINE_JUDGE=true, -cp, "{dir}", "{class}"]
  named_after_class: true
  extra_memory_mb: 128
  out_of_memory: [java.lang.OutOfMemoryError]
  crashed: [Exception in thread]
  cache:
    files:
      Warm.java: |
        import java.io.*;
        import java.util.*;
        public class Warm<T extends Comparable<T>> {
          enum Side { LEFT, RIGHT }
          public static void main(String[] args) throws IOException {
            List<Long> list = new ArrayList<>();
            try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in))) {
              for (String word : in.readLine().split(" ")) list.add(Long.parseLong(word) * 2 + 1);
            }
            list.sort((a, b) -> a < b ? 1 : -1);
            switch (list.size()) { case 0: break; default: System.out.printf("%s" + Side.LEFT, new int[] {1}[0] / 2.0); }
          }
        }
    build: ["{javac}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xmx1g,
            -J-XX:ArchiveClassesAtExit=javac.jsa, -encoding, UTF-8, -proc:none, -d, /tmp, Warm.java]
    flags: ["-J-XX:SharedArchiveFile={cache}/javac.jsa", -J-Xshare:auto]
  self_test: |
    public class Sum {
      public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println("和 " + (in.nextInt() + in.nextInt()));
      }
    }

python3:
  name: Python 3
  extensions: [.py, .py3]
  highlight: python
  tools: [{name: python3, locate: [-c, "import sys; print(sys.executable)"]}]
  version: ["{python3}", --version]
  compile: ["{python3}", -I, -S, -m, py_compile, "{sources}"]
  run: ["{python3}", -X, utf8, "{dir}/{main}"]
  utf8_unless: '\A(.*\n)?[ \t\f]*#.*coding[:=]'
  out_of_memory: [MemoryError]
  crashed: ["Traceback (most recent call last)"]
  self_test: |
    print("和", sum(map(int, input().split())))

pypy3:
  name: PyPy 3
  dialect_of: python3
  extensions: [.py]
  highlight: python
  tools: [{name: pypy3, locate: [-c, "import sys; print(sys.executable)"]}]
  version: ["{pypy3}", -c, "import sys; print('PyPy %d.%d.%d' % sys.pypy_version_info[:3], '(Python %s)' % sys.version.split()[0])"]
  compile: ["{pypy3}", -I, -S, -m, py_compile, "{sources}"]
  run: ["{pypy3}", -X, utf8, "{dir}/{main}"]
  utf8_unless: '\A(.*\n)?[ \t\f]*#.*coding[:=]'
  # Left alone, the collector sizes itself by the host's cache and memory.
  env: [PYPY_GC_NURSERY=4MB, PYPY_GC_MIN=16MB]
  extra_memory_mb: 32
  out_of_memory: [MemoryError]
  crashed: ["Traceback (most recent call last)"]
  self_test: |
    print("和", sum(map(int, input().split())))

python2:
  name: Python 2
  extensions: [.py2, .py]
  highlight: python2
  shebang: python2
  tools: [{name: python2, locate: [-c, "import sys; print(sys.executable)"]}]
  version: ["{python2}", --version]
  compile: ["{python2}", -S, -m, py_compile, "{sources}"]
  run: ["{python2}", "{dir}/{main}"]
  env: [PYTHONIOENCODING=utf-8]
  out_of_memory: [MemoryError]
  crashed: ["Traceback (most recent call last)"]
  self_test: |
    # coding: utf-8
    print "和", sum(map(int, raw_input().split()))

go:
  name: Go
  extensions: [.go]
  highlight: go
  tools: [{name: go, locate: [env, GOROOT], located: bin/go, needs: [bin, pkg, src, lib, go.env, VERSION]}]
  version: ["{go}", version]
  # The go command would want to write to its cache. The compiler and linker only read one.
  compile: [/bin/sh, -ec, 'tools=$(echo "$0"/pkg/tool/linux_*);
            "$tools/compile" -p main -complete -importcfg {cache}/importcfg -o /tmp/main.a "$@";
            "$tools/link" -s -w -importcfg {cache}/importcfg -o program /tmp/main.a', "{go.home}", "{sources}"]
  shown: go build {sources}
  run: ["{dir}/program"]
  env: [GOMAXPROCS=1, "GOMEMLIMIT={memory}MiB"]
  extra_memory_mb: 16
  out_of_memory: ["runtime: out of memory", "runtime: cannot allocate memory"]
  too_large_to_link: [symbol too large, too much data]
  crashed: ["goroutine 1 ["]
  cache:
    required: true
    build: [/bin/sh, -ec, 'export GOCACHE=/tmp/cache GOPATH=/tmp/path GOTOOLCHAIN=local CGO_ENABLED=0 GOMAXPROCS=2 GOMEMLIMIT=off;
            wanted=$("$0" list std | grep -Ev "^(archive|compress|crypto|database|debug|expvar|go|html|image|internal|log/syslog|mime|net|plugin|runtime/(cgo|race|coverage|trace)|testing/.*|vendor)(/|$)");
            "$0" list -deps -export -f "{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}" $wanted > /tmp/list;
            while read -r name file; do
            mkdir -p "$(dirname "$name")"; cp "$file" "$name.a"; echo "packagefile $name={cache}/$name.a";
            done < /tmp/list > importcfg', "{go}"]
  self_test: |
    package main

    import "fmt"

    func main() {
    	var a, b int
    	fmt.Scan(&a, &b)
    	fmt.Println("和", a+b)
    }

rust:
  name: Rust
  extensions: [.rs]
  highlight: rust
  tools: [{name: rustc, locate: [--print, sysroot], located: bin/rustc}, {name: gcc}]
  version: ["{rustc}", --version]
  compile: ["{rustc}", --edition=2021, -O, --crate-name=program, -C, "linker={gcc}", -C, strip=debuginfo, -o, program, "{main}"]
  run: ["{dir}/program"]
  out_of_memory: [memory allocation of]
  too_large_to_link: [relocation truncated to fit, "relocation R_X86_64_PC32 out of range"]
  crashed: [panicked at]
  self_test: |
    fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!("和 {}", line.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>());
    }

javascript:
  name: JavaScript
  extensions: [.js, .mjs, .cjs]
  highlight: javascript
  tools: [{name: node, locate: [-p, process.execPath]}]
  version: ["{node}", --version]
  compile: ["{node}", --check, "{main}"]
  run: ["{node}", "--max-old-space-size={memory}", "--stack-size={stack_kb}", --v8-pool-size=1, "{dir}/{main}"]
  extra_memory_mb: 64
  out_of_memory: [heap out of memory, Array buffer allocation failed]
  crashed: ["\n    at "]
  self_test: |
    const [a, b] = require("fs").readFileSync("/dev/stdin", "utf8").split(" ").map(Number);
    console.log("和 " + (a + b));

kotlin:
  name: Kotlin
  extensions: [.kt]
  highlight: kotlin
  file: Main.kt
  tools:
    - {name: kotlinc, search: [/opt/kotlinc/bin, /opt/kotlin/libexec/kotlin/bin], needs: [bin, lib, build.txt]}
    - {name: java, needs: [bin, lib, conf, release, /etc/java*, /etc/.java]}
  # Asking the compiler would take seconds.
  version_jar: "{kotlinc.home}/lib/kotlin-stdlib.jar"
  compile: ["{kotlinc}", -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xss64m, -J-Xmx1g,
            -nowarn, -d, ., "{sources}"]
  # Its compiler needs a third of the usual limit for an empty program.
  compile_seconds: 45
  run: ["{java}", -XX:+UseSerialGC, -XX:-UsePerfData, -XX:ActiveProcessorCount=1,
        "-Xms{heap}m", "-Xmx{heap}m", "-Xmn{young}m", "-Xss{stack}m",
        -Dfile.encoding=UTF-8, -DONLINE_JUDGE=true,
        -cp, "{dir}:{kotlinc.home}/lib/kotlin-stdlib.jar", "{class}"]
  extra_memory_mb: 128
  out_of_memory: [java.lang.OutOfMemoryError]
  crashed: [Exception in thread]
  self_test: |
    fun main() = println("和 " + readLine()!!.split(" ").map { it.toInt() }.sum())

cpp17:
  <<: *cpp
  name: C++17
  gives_way: true
  dialect_of: cpp
  other_standard: true
  compile: ["{g++}", -std=gnu++17, -O2, -pipe, -DONLINE_JUDGE, -I., -o, program, "{sources}", -pthread]
  cache:
    when: *onlyCommentsFirst
    files: *wholeLibrary
    build: ["{g++}", -std=gnu++17, -O2, -pipe, -DONLINE_JUDGE, -pthread, -x, c++-header, -o, bits/stdc++.h.gch, all.h]
    flags: ["-I{cache}"]

cpp23:
  <<: *cpp
  name: C++23
  gives_way: true
  dialect_of: cpp
  other_standard: true
  compile: ["{g++}", -std=gnu++23, -O2, -pipe, -DONLINE_JUDGE, -I., -o, program, "{sources}", -pthread]
  cache:
    when: *onlyCommentsFirst
    files: *wholeLibrary
    build: ["{g++}", -std=gnu++23, -O2, -pipe, -DONLINE_JUDGE, -pthread, -x, c++-header, -o, bits/stdc++.h.gch, all.h]
    flags: ["-I{cache}"]

csharp:
  name: C#
  gives_way: true
  extensions: [.cs]
  highlight: csharp
  tools: [{name: mcs}, {name: mono, needs: [bin, lib, /etc/mono]}]
  version: ["{mcs}", --version]
  compile: ["{mcs}", -optimize+, -codepage:utf8, -define:ONLINE_JUDGE, -r:System.Numerics, -out:program.exe, "{sources}"]
  define: "-define:"
  run: ["{mono}", "--gc-params=soft-heap-limit={memory}m,minor=simple,major=marksweep", "{dir}/program.exe"]
  env: [MONO_CRASH_NOFILE=1, MONO_DISABLE_SHARED_AREA=1]
  extra_memory_mb: 32
  out_of_memory: [System.OutOfMemoryException]
  crashed: [Unhandled Exception]
  self_test: |
    using System;
    using System.Linq;
    class Sum { static void Main() => Console.WriteLine("和 " + Console.ReadLine().Split().Sum(int.Parse)); }

haskell:
  name: Haskell
  gives_way: true
  extensions: [.hs]
  highlight: haskell
  tools: [{name: ghc, needs: [bin, lib, /var/lib/ghc]}, {name: gcc}]
  version: ["{ghc}", --version]
  compile: ["{ghc}", -v0, -O2, -outputdir, /tmp/objects, -o, program, "{sources}"]
  define: -D
  compile_seconds: 45
  run: ["{dir}/program"]
  out_of_memory: [out of memory, heap exhausted]
  self_test: |
    main = interact $ ("和 " ++) . show . sum . map read . words

pascal:
  name: Pascal
  gives_way: true
  extensions: [.pas]
  highlight: objectpascal
  tools: [{name: fpc, needs: [bin, lib, /etc/fpc*.cfg]}]
  version: ["{fpc}", -iV]
  compile: ["{fpc}", -O2, -Sg, -XS, -l-, -v0ew, -dONLINE_JUDGE, -FU/tmp, -oprogram, "{main}"]
  define: -d
  run: ["{dir}/program"]
  out_of_memory: [Runtime error 203, EOutOfMemory]
  too_large_to_link: [relocation truncated to fit, Data element too large]
  crashed: [Runtime error, An unhandled exception]
  self_test: |
    var a, b: longint;
    begin readln(a, b); writeln('和 ', a + b) end.

ruby:
  name: Ruby
  gives_way: true
  extensions: [.rb]
  highlight: ruby
  tools: [{name: ruby, locate: [-e, print RbConfig.ruby]}]
  version: ["{ruby}", --version]
  compile: [/bin/sh, -c, 'exec "$0" -c "$1" >/dev/null', "{ruby}", "{main}"]
  shown: ruby -c {main}
  run: ["{ruby}", "{dir}/{main}"]
  env: ["RUBY_THREAD_VM_STACK_SIZE={stack_kb}000"]
  extra_memory_mb: 16
  out_of_memory: [NoMemoryError]
  crashed: ["Error)\n"]
  self_test: |
    puts "和 #{gets.split.sum(&:to_i)}"

php:
  name: PHP
  gives_way: true
  extensions: [.php]
  highlight: php
  tools: [{name: php, needs: [bin, lib, /etc/php/*/cli, /etc/php/*/mods-available]}]
  version: ["{php}", --version]
  compile: [/bin/sh, -c, 'exec "$0" -d display_errors=stderr -d log_errors=0 -d short_open_tag=1 -l "$1" >/dev/null', "{php}", "{main}"]
  shown: php -l {main}
  run: ["{php}", -d, memory_limit=-1, -d, display_errors=stderr, -d, log_errors=0, -d, short_open_tag=1, "{dir}/{main}"]
  extra_memory_mb: 16
  out_of_memory: [Out of memory]
  crashed: [Fatal error]
  self_test: |
    <?php echo "和 ", array_sum(fscanf(STDIN, "%d %d"));

ocaml:
  name: OCaml
  gives_way: true
  extensions: [.ml]
  highlight: ocaml
  tools: [{name: ocamlopt}, {name: ocamldep}, {name: gcc}]
  version: ["{ocamlopt}", -version]
  # A module must be linked after those that it uses.
  compile: [/bin/sh, -ec, 'order=$("{ocamldep}" -sort "$@");
            "$0" -inline 100 -I +str -I +unix -o program str.cmxa unix.cmxa $order; rm -f *.cm? *.o', "{ocamlopt}", "{sources}"]
  shown: ocamlopt -inline 100 str.cmxa unix.cmxa {sources}
  run: ["{dir}/program"]
  out_of_memory: [Out_of_memory, out of memory]
  crashed: ["Fatal error: exception"]
  self_test: |
    let () = Scanf.scanf " %d %d" (fun a b -> Printf.printf "和 %d\n" (a + b))

lua:
  name: Lua
  gives_way: true
  extensions: [.lua]
  highlight: lua
  tools: [{name: lua5.4}, {name: luac5.4}]
  version: ["{lua5.4}", -v]
  compile: ["{luac5.4}", -p, "{main}"]
  run: ["{lua5.4}", "{dir}/{main}"]
  env: ["LUA_PATH={dir}/?.lua"]
  out_of_memory: [not enough memory]
  crashed: [stack traceback]
  self_test: |
    print("和 " .. io.read("n") + io.read("n"))
