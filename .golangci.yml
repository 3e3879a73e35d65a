version: "2"

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, lll, misspell, nilerr, revive, rowserrcheck, unconvert, usestdlibvars]
  settings:
    # Each group may import itself and those below it, in the order of docs/architecture.md. A rule
    # names what is allowed, so a new group is refused until it has its place.
    depguard:
      rules:
        cli:
          list-mode: lax
          files: ["**/internal/cli/**", "!$test"]
          deny: &up [{pkg: podium/internal, desc: imports point down the groups of docs/architecture.md}]
          allow: [podium/internal/cli/, podium/internal/http/, podium/internal/site$, podium/internal/transfer/,
            podium/internal/practice/, podium/internal/teaching/, podium/internal/ctf/, podium/internal/hall/,
            podium/internal/authoring/, podium/internal/core/, podium/internal/people/, podium/internal/format/,
            podium/internal/standings/, podium/internal/judge/, podium/internal/store/, podium/internal/model/,
            podium/internal/text/]
        http:
          list-mode: lax
          files: ["**/internal/http/**", "!$test"]
          deny: *up
          allow: [podium/internal/http/, podium/internal/site$, podium/internal/transfer/, podium/internal/practice/,
            podium/internal/teaching/, podium/internal/ctf/, podium/internal/hall/, podium/internal/authoring/,
            podium/internal/core/, podium/internal/people/, podium/internal/format/, podium/internal/standings/,
            podium/internal/judge/, podium/internal/store/, podium/internal/model/, podium/internal/text/]
        site:
          list-mode: lax
          files: ["**/internal/site/**", "!$test"]
          deny: *up
          allow: [podium/internal/site$, podium/internal/transfer/, podium/internal/practice/,
            podium/internal/teaching/, podium/internal/ctf/, podium/internal/hall/, podium/internal/authoring/,
            podium/internal/core/, podium/internal/people/, podium/internal/format/, podium/internal/standings/,
            podium/internal/judge/, podium/internal/store/, podium/internal/model/, podium/internal/text/]
        transfer:
          list-mode: lax
          files: ["**/internal/transfer/**", "!$test"]
          deny: *up
          allow: [podium/internal/transfer/, podium/internal/practice/, podium/internal/teaching/, podium/internal/ctf/,
            podium/internal/hall/, podium/internal/authoring/, podium/internal/core/, podium/internal/people/,
            podium/internal/format/, podium/internal/standings/, podium/internal/judge/, podium/internal/store/,
            podium/internal/model/, podium/internal/text/]
        practice:
          list-mode: lax
          files: ["**/internal/practice/**", "!$test"]
          deny: *up
          allow: [podium/internal/practice/, podium/internal/teaching/, podium/internal/ctf/, podium/internal/hall/,
            podium/internal/authoring/, podium/internal/core/, podium/internal/people/, podium/internal/format/,
            podium/internal/standings/, podium/internal/judge/, podium/internal/store/, podium/internal/model/,
            podium/internal/text/]
        teaching:
          list-mode: lax
          files: ["**/internal/teaching/**", "!$test"]
          deny: *up
          allow: [podium/internal/teaching/, podium/internal/ctf/, podium/internal/hall/, podium/internal/authoring/,
            podium/internal/core/, podium/internal/people/, podium/internal/format/, podium/internal/standings/,
            podium/internal/judge/, podium/internal/store/, podium/internal/model/, podium/internal/text/]
        ctf:
          list-mode: lax
          files: ["**/internal/ctf/**", "!$test"]
          deny: *up
          allow: [podium/internal/ctf/, podium/internal/hall/, podium/internal/authoring/, podium/internal/core/,
            podium/internal/people/, podium/internal/format/, podium/internal/standings/, podium/internal/judge/,
            podium/internal/store/, podium/internal/model/, podium/internal/text/]
        hall:
          list-mode: lax
          files: ["**/internal/hall/**", "!$test"]
          deny: *up
          allow: [podium/internal/hall/, podium/internal/authoring/, podium/internal/core/, podium/internal/people/,
            podium/internal/format/, podium/internal/standings/, podium/internal/judge/, podium/internal/store/,
            podium/internal/model/, podium/internal/text/]
        authoring:
          list-mode: lax
          files: ["**/internal/authoring/**", "!$test"]
          deny: *up
          allow: [podium/internal/authoring/, podium/internal/core/, podium/internal/people/, podium/internal/format/,
            podium/internal/standings/, podium/internal/judge/, podium/internal/store/, podium/internal/model/,
            podium/internal/text/]
        core:
          list-mode: lax
          files: ["**/internal/core/**", "!$test"]
          deny: *up
          allow: [podium/internal/core/, podium/internal/people/, podium/internal/format/, podium/internal/standings/,
            podium/internal/judge/, podium/internal/store/, podium/internal/model/, podium/internal/text/]
        people:
          list-mode: lax
          files: ["**/internal/people/**", "!$test"]
          deny: *up
          allow: [podium/internal/people/, podium/internal/format/, podium/internal/standings/, podium/internal/judge/,
            podium/internal/store/, podium/internal/model/, podium/internal/text/]
        format:
          list-mode: lax
          files: ["**/internal/format/**", "!$test"]
          deny: *up
          allow: [podium/internal/format/, podium/internal/standings/, podium/internal/judge/, podium/internal/store/,
            podium/internal/model/, podium/internal/text/]
        standings:
          list-mode: lax
          files: ["**/internal/standings/**", "!$test"]
          deny: *up
          allow: [podium/internal/standings/, podium/internal/judge/, podium/internal/store/, podium/internal/model/,
            podium/internal/text/]
        judge:
          list-mode: lax
          files: ["**/internal/judge/**", "!$test"]
          deny: *up
          allow: [podium/internal/judge/, podium/internal/store/, podium/internal/model/, podium/internal/text/]
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test", "!**/dbtest/*"]
          deny: *up
          allow: [podium/internal/store/, podium/internal/model/, podium/internal/text/]
        model:
          list-mode: lax
          files: ["**/internal/model/**", "!$test"]
          deny: *up
          allow: [podium/internal/model/, podium/internal/text/]
        text:
          list-mode: lax
          files: ["**/internal/text/**", "!$test"]
          deny: *up
          allow: [podium/internal/text/, podium/docs]
        without-a-database:
          list-mode: lax
          files: ["**/internal/format/**", "**/internal/judge/**", "**/internal/standings/board/**",
            "**/internal/standings/score/**", "!$test"]
          deny:
            - {pkg: podium/internal/store/db, desc: this works without a site}
            - {pkg: podium/internal/standings/ledger, desc: this works without a site}
    lll:
      line-length: 140
    misspell:
      locale: ""
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # A struct tag cannot be broken over lines.
      - {linters: [lll], source: '`(json|query|help|arg|cmd|name|short|default|required):".*"`$'}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports, golines]
  settings:
    goimports:
      local-prefixes: [podium]
    golines:
      max-len: 140
      tab-len: 1
      reformat-tags: false
      chain-split-dots: false
