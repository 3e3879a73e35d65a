version: "2"

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, misspell, nilerr, revive, rowserrcheck, unconvert, usestdlibvars]
  settings:
    depguard:
      rules:
        types:
          list-mode: lax
          files: ["**/internal/event/**", "**/internal/spec/**", "**/internal/job/**", "**/internal/fault/**",
            "**/internal/locale/**", "**/internal/name/**", "**/internal/memo/**", "!$test", "!**/*test/*"]
          deny: [{pkg: podium/internal, desc: imports point down the layers of docs/architecture.md}]
          allow: [podium/internal/event, podium/internal/spec, podium/internal/job, podium/internal/fault,
            podium/internal/locale, podium/internal/name, podium/internal/memo]
        without-a-database:
          list-mode: lax
          files: ["**/internal/board/**", "**/internal/score/**", "**/internal/judge/**", "**/internal/sandbox/**",
            "**/internal/format/**", "**/internal/markup/**", "!$test", "!**/*test/*"]
          deny: [{pkg: podium/internal, desc: imports point down the layers of docs/architecture.md}]
          allow: [podium/internal/event, podium/internal/spec, podium/internal/job, podium/internal/fault,
            podium/internal/locale, podium/internal/name, podium/internal/memo, podium/internal/board,
            podium/internal/score, podium/internal/judge, podium/internal/sandbox, podium/internal/format,
            podium/internal/markup, podium/internal/blob]
        storage:
          list-mode: lax
          files: ["**/internal/ledger/**", "**/internal/db/**", "**/internal/bus/**", "**/internal/cache/**",
            "**/internal/setting/**", "**/internal/limit/**", "**/internal/blob/**", "!$test", "!**/*test/*"]
          deny: [{pkg: podium/internal, desc: imports point down the layers of docs/architecture.md}]
          allow: [podium/internal/event, podium/internal/spec, podium/internal/job, podium/internal/fault,
            podium/internal/locale, podium/internal/name, podium/internal/memo, podium/internal/ledger,
            podium/internal/db, podium/internal/bus, podium/internal/cache, podium/internal/setting,
            podium/internal/limit, podium/internal/blob]
        core:
          list-mode: lax
          files: ["**/internal/submission/**", "**/internal/contest/**", "**/internal/course/**",
            "**/internal/problem/**", "**/internal/account/**", "**/internal/audit/**", "**/internal/live/**",
            "**/internal/worker/**", "**/internal/client/**", "**/internal/mail/**", "!$test", "!**/*test/*"]
          deny: [{pkg: podium/internal, desc: imports point down the layers of docs/architecture.md}]
          allow: [podium/internal/event, podium/internal/spec, podium/internal/job, podium/internal/fault,
            podium/internal/locale, podium/internal/name, podium/internal/memo, podium/internal/board,
            podium/internal/score, podium/internal/judge, podium/internal/sandbox, podium/internal/format,
            podium/internal/markup, podium/internal/ledger, podium/internal/db, podium/internal/bus,
            podium/internal/cache, podium/internal/setting, podium/internal/limit, podium/internal/blob,
            podium/internal/submission, podium/internal/contest, podium/internal/course, podium/internal/problem,
            podium/internal/account, podium/internal/audit, podium/internal/live, podium/internal/worker,
            podium/internal/client, podium/internal/mail]
    misspell:
      locale: ""
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

issues:
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [podium]
