#!/bin/sh
# Stands in for a compiler. It links the driver into each program. One with tests in it is kept for the judge, and make
# is left one that does nothing, so that no test runs during the build.
PATH=$PODIUM_PATH
compiler=${0##*/} program=a.out previous=
for word; do
	case $word in
	-c | -S | -E | -M | -MM | -r | -shared | -fsyntax-only | --version | -v | -print* | -dump*) exec "$compiler" "$@" ;;
	-o?*) program=${word#-o} ;;
	esac
	[ "$previous" = -o ] && program=$word
	previous=$word
done
for word; do
	shift
	case $word in
	-s) ;;
	# A main of the student's must clash with the library's, and not replace it.
	-lgtest_main | -lgmock_main | -lCatch2Main | *_main.a) set -- "$@" -Wl,--whole-archive "$word" -Wl,--no-whole-archive ;;
	*) set -- "$@" "$word" ;;
	esac
done
"$compiler" /tmp/podium.o -Wl,--wrap=main,--wrap=UnityDefaultTestRun,--wrap=UnityConcludeTest "$@" || exit
grep -qa "$PODIUM_SYMBOL" "$program" || exit 0
mv "$program" "/tmp/work/.podium/$(printf %s "$program" | tr / -)"
echo '#!/bin/sh' >"$program"
chmod +x "$program"
