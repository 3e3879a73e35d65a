# Compiles the driver, whose source holds the secret, and runs make with the compilers that link it in.
cc -c -O1 -fPIC -o /tmp/podium.o .podium.c && rm .podium.c && mkdir .podium || exit
PODIUM_PATH=$PATH PATH=/podium/bin:$PATH exec make --always-make --keep-going "$@" >/dev/null
