name: Crumbs
category: web
description: |
  The server said more than the page showed. Its reply is attached.
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{read_the_headers}", data: case_insensitive}
files: [reply.txt]
