name: Second Wave
category: misc
description: |
  This one was held back at the start.

      70 6f 64 69 75 6d 7b 70 61 74 69 65 6e 63 65 7d
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{patience}", data: case_insensitive}
state: hidden
