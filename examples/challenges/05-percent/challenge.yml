name: Percent
category: web
description: |
  Found in an access log:

      GET /?q=%70%6f%64%69%75%6d%7b%75%72%6c%7d
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{url}", data: case_insensitive}
