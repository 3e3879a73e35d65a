name: Acrostic
category: forensics
description: |
  **E**very line has something to say,

  **d**own the side if not across;

  **g**ather what stands at the start of each,

  **e**nclose it as flags are enclosed.
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{edge}", data: case_insensitive}
