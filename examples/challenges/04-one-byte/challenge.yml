name: One Byte
category: crypto
description: |
  Every byte was combined with the same key byte:

      5a 45 4e 43 5f 47 51 52 45 58 57
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{xor}", data: case_insensitive}
requirements: [Et Tu]
hints:
  - {title: Where to start, content: "You know the first letter, so `0x5a ^ 'p'` is the key.", cost: 50}
