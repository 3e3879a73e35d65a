# The demo's challenges. The first tag is the category, and the flag is podium{ANSWER}.
- title: Welcome
  tags: [misc]
  answer: hello_flag
  description: Flags look like `podium{hello_flag}`. That one works.
- title: Sixty-Four
  tags: [crypto]
  answer: not_encryption
  description: "Somebody thought that this was encrypted:\n\n    cG9kaXVte25vdF9lbmNyeXB0aW9ufQ=="
  hints: [{markdown: The padding at the end gives the encoding away.}]
- title: Et Tu
  tags: [crypto]
  answer: thirteen_steps
  description: "A Roman would have read this at once:\n\n    cbqvhz{guvegrra_fgrcf}"
  hints: [{title: How far?, markdown: Halfway round the alphabet., cost: 25}]
- title: One Byte
  tags: [crypto]
  answer: xor
  requires: Et Tu
  description: "Every byte was combined with the same key byte:\n\n    5a 45 4e 43 5f 47 51 52 45 58 57"
  hints: [{title: Where to start, markdown: "You know the first letter, so `0x5a ^ 'p'` is the key.", cost: 50}]
- title: Percent
  tags: [web]
  answer: url
  description: "Found in an access log:\n\n    GET /?q=%70%6f%64%69%75%6d%7b%75%72%6c%7d"
- title: Crumbs
  tags: [web]
  answer: read_the_headers
  description: The server said more than the page showed. Its reply is attached.
  file: reply.txt
  content: "HTTP/1.1 200 OK\nContent-Type: text/html\nSet-Cookie: note=podium%7Bread_the_headers%7D\n\n<p>Nothing to see here.</p>\n"
- title: Mirror
  tags: [reverse]
  answer: backwards
  description: "What does this accept?\n\n```python\nif input()[::-1] == \"}sdrawkcab{muidop\":\n    print(\"Right\")\n```"
- title: Off by One
  tags: [reverse]
  answer: shifted
  description: "What does this accept?\n\n```c\nfor (int i = 0; i < 15; i++)\n    if (flag[i] + 1 != \"qpejvn|tijgufe~\"[i]) return 0;\n```"
- title: Magic Number
  tags: [forensics]
  answer: png
  attempts: 3
  description: "A file begins with `89 50 4e 47 0d 0a 1a 0a`. The flag is its usual extension, as in `podium{zip}`."
- title: Acrostic
  tags: [forensics]
  answer: edge
  description: "**E**very line has something to say,\n\n**d**own the side if not across;\n\n**g**ather what stands at the start of each,\n\n**e**nclose it as flags are enclosed."
- title: Second Wave
  tags: [misc]
  answer: patience
  minutes: 10
  description: "This one opened ten minutes in.\n\n    70 6f 64 69 75 6d 7b 70 61 74 69 65 6e 63 65 7d"
