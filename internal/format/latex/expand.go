package latex

import (
	"strconv"
	"strings"
)

type macro struct {
	body       string
	parameters int
	// fallback, if set, makes the first parameter optional.
	fallback *string
}

// expand removes comments, and carries out definitions, conditions and inputs. Formulas need that
// as much as text does, so it comes before both.
func (c *converter) expand(source string) string {
	if !c.enter(source) {
		return ""
	}
	defer c.leave()
	var out strings.Builder
	for s := (&scanner{stripComments(source)}); s.rest != ""; {
		if written, found := s.verbatim(); found {
			out.WriteString(written)
		} else if s.rest[0] == '\\' {
			out.WriteString(c.expandCommand(s, s.command()))
		} else {
			out.WriteString(s.take(1))
		}
	}
	return out.String()
}

func stripComments(source string) string {
	var out strings.Builder
	for s := (&scanner{source}); s.rest != ""; {
		written, found := s.verbatim()
		switch {
		case found:
		case strings.HasPrefix(s.rest, `\href{`), strings.HasPrefix(s.rest, `\url{`):
			// A percent sign in an address starts no comment.
			written = s.until("}") + "}"
		case s.rest[0] == '\\':
			written = s.take(2)
		case s.rest[0] == '%':
			s.until("\n")
			s.rest = strings.TrimLeft(s.rest, " \t")
			if strings.HasPrefix(s.rest, "\n") {
				written = "\n"
			}
		default:
			written = s.take(1)
		}
		out.WriteString(written)
	}
	return out.String()
}

func (c *converter) expandCommand(s *scanner, name string) string {
	switch name {
	case "newcommand", "renewcommand", "providecommand":
		c.define(s)
	case "DeclareMathOperator":
		s.accept("*")
		defined := strings.Trim(s.argument(), `\ `)
		c.macros[defined] = macro{body: `\operatorname{` + s.argument() + "}"}
	case "def", "gdef":
		defined := strings.Trim(s.argument(), `\ `)
		parameters := strings.Count(s.until("{"), "#")
		body, _ := s.upTo("}")
		c.macros[defined] = macro{body: body, parameters: min(parameters, 9)}
	case "makeatletter":
		s.until(`\makeatother`)
	case "input", "include":
		return c.input(strings.TrimSpace(s.argument()))
	case "iftrue", "ifplastex", "iffalse", "ifdefined":
		if name == "ifdefined" {
			s.argument()
		}
		then, otherwise := s.branches()
		if name == "iffalse" || name == "ifdefined" {
			then = otherwise
		}
		return c.expand(then)
	default:
		if defined, found := c.macros[name]; found {
			return c.call(s, defined)
		}
		return `\` + name
	}
	return ""
}

func (c *converter) define(s *scanner) {
	s.accept("*")
	name := strings.Trim(s.argument(), `\ `)
	var defined macro
	if count, found := s.option(); found {
		parameters, _ := strconv.Atoi(strings.TrimSpace(count))
		defined.parameters = min(parameters, 9)
	}
	if fallback, found := s.option(); found {
		defined.fallback = &fallback
	}
	defined.body = s.argument()
	c.macros[name] = defined
}

func (c *converter) call(s *scanner, called macro) string {
	var pairs []string
	size := len(called.body)
	for i := range called.parameters {
		var argument string
		if i > 0 || called.fallback == nil {
			argument = s.argument()
		} else if given, found := s.option(); found {
			argument = given
		} else {
			argument = *called.fallback
		}
		parameter := "#" + strconv.Itoa(i+1)
		pairs = append(pairs, parameter, argument)
		if c.work <= maxWork {
			size += len(argument) * strings.Count(called.body, parameter)
		}
	}
	c.work += size
	if !c.enter("") {
		return ""
	}
	defer c.leave()
	return c.expand(strings.NewReplacer(pairs...).Replace(called.body))
}

func (c *converter) input(name string) string {
	for _, candidate := range []string{name + ".tex", name} {
		if !c.enter("") {
			return ""
		}
		text, found := c.files.Text(candidate)
		c.leave()
		if found {
			return c.expand(text)
		}
	}
	c.warn("The file %s is missing.", name)
	return ""
}

// branches reads up to the \fi that ends a condition.
func (s *scanner) branches() (then, otherwise string) {
	var parts [2]strings.Builder
	part, depth := 0, 0
	for s.rest != "" {
		if s.rest[0] != '\\' {
			parts[part].WriteString(s.take(1))
			continue
		}
		name := s.command()
		switch {
		case name == "fi" && depth == 0:
			return parts[0].String(), parts[1].String()
		case name == "else" && depth == 0:
			part = 1
			continue
		case name == "fi":
			depth--
		case strings.HasPrefix(name, "if") && name != "iff" && name != "ifthenelse":
			depth++
		}
		parts[part].WriteString(`\` + name)
	}
	return parts[0].String(), parts[1].String()
}
