package route

import (
	"bytes"
	"io"

	"podium/internal/text/fault"
)

const (
	// smallBody is the size up to which a body is received into memory.
	smallBody = 16 << 10
	// Decoding holds the text, a generic copy of it and the typed one. Each value is a map, a slice or a string in both.
	costPerByte, costPerValue = 5, 400
	maxDepth                  = 64
)

// BodyLimits bound a JSON body.
type BodyLimits struct {
	Bytes int64
	// Values counts the members of its objects and the items of its arrays.
	Values int64
}

// ReceiveJSON takes in the whole body, refusing it as soon as it is past a limit, and returns it once there is room to
// decode it.
func (c *Call) ReceiveJSON(limits BodyLimits) ([]byte, error) {
	upload, err := c.Upload(limits.Bytes)
	if err != nil {
		return nil, err
	}
	shape := &jsonShape{mostValues: limits.Values}
	upload = io.TeeReader(upload, shape)
	var (
		text  []byte
		whole *io.SectionReader
	)
	err = c.receive(func() (err error) {
		if text, err = io.ReadAll(io.LimitReader(upload, smallBody)); err != nil || len(text) < smallBody {
			return err
		}
		spool, err := c.openSpool()
		if err == nil {
			whole, err = spool.add(io.MultiReader(bytes.NewReader(text), upload))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := c.awaitRoom(shape.cost()); err != nil || whole == nil {
		return text, err
	}
	text = make([]byte, whole.Size())
	_, err = io.ReadFull(whole, text)
	return text, err
}

// jsonShape measures JSON as it passes, without decoding it. Whether it is valid is for the decoder to say.
type jsonShape struct {
	mostValues         int64
	bytes, values      int64
	depth              int
	inString, escaping bool
}

func (s *jsonShape) cost() int64 { return costPerByte*s.bytes + costPerValue*s.values }

func (s *jsonShape) Write(text []byte) (int, error) {
	s.bytes += int64(len(text))
	for _, char := range text {
		switch {
		case s.escaping:
			s.escaping = false
		case s.inString:
			s.inString, s.escaping = char != '"', char == '\\'
		case char == '"':
			s.inString = true
		case char == ',':
			s.values++
		case char == '{' || char == '[':
			s.values++
			s.depth++
			if s.depth > maxDepth {
				return 0, fault.TooLarge("too_large", "The request is nested deeper than the limit of %d levels.", maxDepth)
			}
		case char == '}' || char == ']':
			s.depth--
		}
	}
	if s.values > s.mostValues {
		return 0, fault.TooLarge("too_large", "The request has more than the limit of %d values.", s.mostValues)
	}
	return len(text), nil
}
