# The order, labels and balloon colours of the tasks, as DOMjudge and BAPCtools keep them.
- {id: sum, label: A, rgb: "#e5484d"}
- {id: tram, label: B, rgb: "#3e63dd"}
- {id: lighthouse, label: C, rgb: "#ffc53d"}
- {id: ferry, label: D, rgb: "#30a46c"}
- {id: fence, label: E, rgb: "#f76b15"}
