name: Magic Number
category: forensics
description: |
  A file begins with `89 50 4e 47 0d 0a 1a 0a`. The flag is its usual extension, as in `podium{zip}`.
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{png}", data: case_insensitive}
attempts: 3
