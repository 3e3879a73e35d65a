name: Welcome
category: misc
description: |
  Flags look like `podium{hello_flag}`. That one works.
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{hello_flag}", data: case_insensitive}
