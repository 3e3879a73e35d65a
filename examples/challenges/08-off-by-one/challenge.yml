name: Off by One
category: reverse
description: |
  What does this accept?

  ```c
  for (int i = 0; i < 15; i++)
      if (flag[i] + 1 != "qpejvn|tijgufe~"[i]) return 0;
  ```
type: dynamic
extra: {initial: 500, minimum: 100, decay: 20}
flags:
  - {type: static, content: "podium{shifted}", data: case_insensitive}
