GO_LINT := .tools/golangci-lint-2.15.0
VENDOR := internal/http/pages/static/vendor
VERSION := $(shell git describe --tags --always --dirty 2>/dev/null || echo development)
export CGO_ENABLED := 0

.PHONY: run build install dist reference pictures test race chaos bench lint format

run: build
	bin/podium serve --demo

# Without Node.js the pages do without the editor, typeset formulas and graphs.
LIBRARIES := $(if $(shell command -v npm),$(VENDOR)/editor.js)

build: $(LIBRARIES)
	go build -ldflags "-X podium/internal/cli/command.version=$(VERSION)" -o bin/podium .

PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
install: build
	scripts/install-files bin/podium "$(DESTDIR)$(PREFIX)"

# A release always has the pages' libraries, so this needs Node.js.
TARGETS := linux/amd64 linux/arm64 darwin/arm64 windows/amd64
dist: $(VENDOR)/editor.js build
	scripts/dist $(VERSION) $(TARGETS)

# Rewrites docs/openapi.json, docs/commands.md and docs/routes.md, unless that would break a program written against them.
reference:
	WRITE_REFERENCE=1 go test -count=1 -run TestTheReference ./internal/http/api ./internal/cli/command

# Walks the guides in both languages, and rewrites their pictures and the README's. It needs root for the live challenge, and
# the fonts Inter and Noto Sans CJK.
pictures: $(VENDOR)/editor.js
	CI=true WRITE_PICTURES=1 go test -count=1 -timeout 30m ./internal/testing/guides

# The linter runs vet.
test: $(LIBRARIES)
	scripts/with-databases go test -vet=off -timeout 30m ./...
	@test -d ../shared || { echo "There is no ../shared, so the tests of real contests' records were skipped in:"; \
		grep -rl --include='*_test.go' testenv.Shared internal; }

# The packages whose state is shared between goroutines, and one whose tests send requests as pages do.
# The detector needs a C compiler.
SHARING := standings/ledger standings/live core/queue store/bus judge/worker teaching/quiz
race: $(LIBRARIES)
	CGO_ENABLED=1 scripts/with-databases go test -race -vet=off -timeout 30m $(addprefix ./internal/,$(SHARING))

SEEDS := 20
chaos:
	go test -v -timeout 3h ./internal/testing/chaos -seeds $(SEEDS) -databases mysql,postgres

bench:
	go test -p 1 -run '^$$' -bench . ./...

lint: $(GO_LINT) node_modules
	$(GO_LINT) run
	GOOS=windows GOARCH=amd64 go build -o /dev/null .
	for system in darwin linux; do GOOS=$$system GOARCH=arm64 go build ./internal/judge/judge || exit 1; done
	npx biome ci --error-on-warnings
	npx tsc

format: $(GO_LINT) node_modules
	$(GO_LINT) fmt
	npx biome check --write

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

$(VENDOR)/editor.js: node_modules scripts/bundle.js $(wildcard internal/http/pages/bundled/*)
	node scripts/bundle.js

$(GO_LINT):
	GOBIN=$(CURDIR)/.tools go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	mv .tools/golangci-lint $@
