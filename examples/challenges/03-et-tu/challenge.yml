name: Et Tu
category: crypto
description: |
  A Roman would have read this at once:

      cbqvhz{guvegrra_fgrcf}
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{thirteen_steps}", data: case_insensitive}
hints:
  - {title: "How far?", content: Halfway round the alphabet., cost: 25}
