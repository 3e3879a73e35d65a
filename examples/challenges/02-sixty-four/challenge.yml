name: Sixty-Four
category: crypto
description: |
  Somebody thought that this was encrypted:

      cG9kaXVte25vdF9lbmNyeXB0aW9ufQ==
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{not_encryption}", data: case_insensitive}
hints:
  - The padding at the end gives the encoding away.
