package picture

import (
	"bytes"
	"image"
	_ "image/gif" // It registers its format.
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // As above.

	"podium/internal/text/fault"
)

// Shape says how a picture is cut and scaled. Unless it is cropped, the whole picture is fitted into the size.
type Shape struct {
	size image.Point
	// cropped takes the square in the middle, and padded fills the size with transparent margins.
	cropped, padded bool
	asJPEG          bool
}

// The shapes. The sizes of an emblem are those that CLICS asks of an organisation's logo.
var (
	Avatar      = Shape{size: image.Pt(128, 128), cropped: true}
	Logo        = Shape{size: image.Pt(512, 128)}
	Emblem      = Shape{size: image.Pt(160, 160), padded: true}
	SmallEmblem = Shape{size: image.Pt(56, 56), padded: true}
	Photo       = Shape{size: image.Pt(1280, 720), asJPEG: true}
)

// Size returns the most that a picture of the shape measures.
func (s Shape) Size() image.Point { return s.size }

// frame returns the part of a source that is shown, and the size to which that is scaled.
func (s Shape) frame(source image.Rectangle) (cut image.Rectangle, size image.Point) {
	if s.cropped {
		side := min(source.Dx(), source.Dy())
		return centred(image.Pt(side, side), source), s.size
	}
	scale := min(float64(s.size.X)/float64(source.Dx()), float64(s.size.Y)/float64(source.Dy()))
	return source, image.Pt(max(1, int(float64(source.Dx())*scale)), max(1, int(float64(source.Dy())*scale)))
}

func centred(size image.Point, within image.Rectangle) image.Rectangle {
	return image.Rectangle{Max: size}.Add(within.Min.Add(within.Size().Sub(size).Div(2)))
}

var errUnreadable = fault.Invalid("invalid_picture", "The file is not a whole PNG, JPEG, GIF or WebP picture.")

func redraw(content []byte, shape Shape) (Kept, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil {
		return Kept{}, errUnreadable
	}
	if int64(config.Width)*int64(config.Height) > MaxPixels {
		return Kept{}, fault.TooLarge("picture_too_large", "The picture has more than the limit of %d megapixels. Scale it down.",
			MaxPixels/1_000_000)
	}
	source, _, err := image.Decode(bytes.NewReader(content))
	if err != nil || source.Bounds().Empty() {
		return Kept{}, errUnreadable
	}
	cut, size := shape.frame(source.Bounds())
	canvas, roughness := image.Rectangle{Max: size}, 4
	if shape.padded {
		canvas.Max = shape.size
	}
	if shape.asJPEG {
		roughness = 2
	}
	// A smooth scaler's memory grows with its source, so a rough one goes first.
	rough, smooth := image.NewRGBA(image.Rectangle{Max: size.Mul(roughness)}), image.NewRGBA(canvas)
	draw.ApproxBiLinear.Scale(rough, rough.Rect, source, cut, draw.Src, nil)
	draw.CatmullRom.Scale(smooth, centred(size, canvas), rough, rough.Rect, draw.Src, nil)
	var encoded bytes.Buffer
	if shape.asJPEG {
		err = jpeg.Encode(&encoded, smooth, nil)
	} else {
		err = png.Encode(&encoded, smooth)
	}
	return Kept{Size: canvas.Max, Content: encoded.Bytes()}, err
}
