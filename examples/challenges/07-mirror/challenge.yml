name: Mirror
category: reverse
description: |
  What does this accept?

  ```python
  if input()[::-1] == "}sdrawkcab{muidop":
      print("Right")
  ```
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{backwards}", data: case_insensitive}
