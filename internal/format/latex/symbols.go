package latex

// symbols are the commands that stand for fixed Markdown.
var symbols = map[string]string{
	"%": "%", "&": `\&`, "$": `\$`, "#": `\#`, "_": `\_`, "{": "{", "}": "}",
	" ": " ", "\n": " ", ",": "\u202F", ";": " ", ":": " ", "quad": "\u2003", "qquad": "\u2003\u2003", "space": " ",
	"ldots": "…", "dots": "…", "textellipsis": "…", "textendash": "–", "textemdash": "—", "slash": "/",
	"textbackslash": `\\`, "textasciitilde": `\~`, "textasciicircum": "^", "textunderscore": `\_`, "textbar": `\|`,
	"textless": `\<`, "textgreater": `\>`, "textquotesingle": "'", "textquotedbl": `"`, "textasteriskcentered": `\*`,
	"textquoteleft": "‘", "textquoteright": "’", "textquotedblleft": "“", "textquotedblright": "”", "lq": "‘", "rq": "’",
	"textdegree": "°", "textbullet": "•", "texttimes": "×", "textvisiblespace": "␣", "textdollar": `\$`,
	"copyright": "©", "textcopyright": "©", "textregistered": "®", "texttrademark": "™", "S": "§", "P": "¶", "dag": "†",
	"pounds": "£", "euro": "€", "texteuro": "€", "LaTeX": "LaTeX", "TeX": "TeX",
	"ss": "ß", "aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł",
	"i": "ı", "j": "ȷ", "th": "þ", "TH": "Þ", "dh": "ð", "DH": "Ð",
	"par": "\n\n", "medskip": "\n\n", "bigskip": "\n\n", "smallskip": "\n\n",
}

// accents are the combining characters that commands put on their argument.
var accents = map[string]string{
	"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307", `"`: "\u0308",
	"r": "\u030A", "H": "\u030B", "v": "\u030C", "d": "\u0323", "c": "\u0327", "k": "\u0328",
}

// styles put an element around their argument. \t is Polygon's short form of \texttt.
var styles = map[string]string{
	"textbf": "strong", "emph": "em", "textit": "em", "textsl": "em", "texttt": "code", "t": "code",
	"underline": "u", "uline": "u", "sout": "del", "textsuperscript": "sup", "textsubscript": "sub",
}

// switches put an element around the rest of their group.
var switches = map[string]string{
	"bf": "strong", "bfseries": "strong", "em": "em", "it": "em", "itshape": "em", "sl": "em", "tt": "code", "ttfamily": "code",
}

// layout commands mean nothing on a web page. The number is how many arguments go with them; any
// further one is ordinary text.
var layout = map[string]int{
	"-": 0, "/": 0, "@": 0, "!": 0, "noindent": 0, "indent": 0, "centering": 0, "raggedright": 0, "raggedleft": 0, "relax": 0,
	"hline": 0, "toprule": 0, "midrule": 0, "bottomrule": 0, "hfill": 0, "vfill": 0, "newpage": 0, "clearpage": 0,
	"pagebreak": 0, "nopagebreak": 0, "nobreak": 0, "allowbreak": 0, "protect": 0, "xspace": 0, "maketitle": 0, "sloppy": 0,
	"tiny": 0, "scriptsize": 0, "footnotesize": 0, "small": 0, "normalsize": 0, "large": 0, "Large": 0, "LARGE": 0, "huge": 0, "Huge": 0,
	"rm": 0, "sf": 0, "sc": 0, "rmfamily": 0, "sffamily": 0, "scshape": 0, "normalfont": 0,
	"text": 0, "textrm": 0, "textsf": 0, "textsc": 0, "textup": 0, "textnormal": 0, "mbox": 0, "hbox": 0, "fbox": 0, "makebox": 0,
	"centerline": 0, "subfloat": 0, "subfigure": 0, "num": 0, "nextsample": 0, "remainingsamples": 0, "Example": 0, "Examples": 0,
	"vspace": 1, "hspace": 1, "label": 1, "cline": 1, "cmidrule": 1, "usepackage": 1, "documentclass": 1, "color": 1, "textcolor": 1,
	"colorbox": 1, "cellcolor": 1, "rowcolor": 1, "parbox": 1, "scalebox": 1, "raisebox": 1, "phantom": 1, "pagestyle": 1,
	"thispagestyle": 1, "graphicspath": 1, "captionsetup": 1, "usetikzlibrary": 1, "lstset": 1, "selectlanguage": 1,
	"setlength": 2, "addtolength": 2, "setcounter": 2, "resizebox": 2, "multirow": 2, "multicolumn": 2, "rule": 2, "definecolor": 3,
}

// headings are the sections of Polygon's olymp.sty.
var headings = map[string]string{
	"InputFile": "Input", "OutputFile": "Output", "Interaction": "Interaction", "Scoring": "Scoring", "Note": "Note", "Notes": "Notes",
}
