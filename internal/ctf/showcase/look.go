package showcase

import (
	"context"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Look is how a contest's pages differ from the site's.
type Look struct {
	Accent string `json:"accent,omitempty" doc:"The colour of links and buttons, as #rrggbb."`
	Banner string `json:"banner,omitempty" doc:"The name of a picture among the contest's files."`
}

// UsualAccent is the colour of a contest that has chosen none.
const UsualAccent = "#4650d2"

var accentPattern = regexp.MustCompile(`^#[0-9a-f]{6}$`)

// IsPicture reports whether browsers show a file of that name as a picture.
func IsPicture(fileName string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"}, strings.ToLower(path.Ext(fileName)))
}

// Look returns a contest's look, usually without a query.
func (s *Service) Look(ctx context.Context, contestID int64) (Look, error) {
	return s.looks.Get(ctx, key(contestID))
}

// UpdateLook stores what a judge does to the look.
func (s *Service) UpdateLook(ctx context.Context, seat *contest.Seat, apply func(*Look) error) (look Look, err error) {
	err = s.write(ctx, seat, func(ctx context.Context, e *contest.Edit) error {
		look, err = s.looks.Update(ctx, key(e.ID), func(look *Look) error {
			before := *look
			if err := apply(look); err != nil {
				return err
			}
			look.Accent = strings.ToLower(look.Accent)
			e.Record("look_changed", "", audit.WithChanges(locale.Say("Changed the banner or the colour."), before, *look))
			return s.checkLook(ctx, seat, *look)
		})
		return err
	})
	return look, err
}

func (s *Service) checkLook(ctx context.Context, seat *contest.Seat, look Look) error {
	switch {
	case look.Accent != "" && !accentPattern.MatchString(look.Accent):
		return fault.Invalid("invalid_color", "%q is not a colour. Write it like #ff8800.", look.Accent)
	case look.Banner == "":
		return nil
	case !IsPicture(look.Banner):
		return fault.Invalid("invalid_picture", "The banner must be a PNG, JPEG, GIF, WebP or SVG picture.")
	}
	_, err := s.File(ctx, seat, look.Banner)
	return err
}

// AccentStyle returns the style sheet of an accent, or "" if that is no colour. Its shades are darkened or lightened until
// text in them, and white text on them, is legible in both themes.
func AccentStyle(accent string) string {
	if !accentPattern.MatchString(accent) {
		return ""
	}
	const legible = 5.5 // WCAG asks for 4.5, and the pages have several backgrounds near white and near black.
	white, black, night := parseColour("#ffffff"), colour{}, parseColour("#171a21")
	base := parseColour(accent)
	pale, deep := base.mix(white, 0.92), base.mix(night, 0.85)
	dark, light := base, base
	for dark.contrast(pale) < legible {
		dark = dark.mix(black, 0.04)
	}
	for light.contrast(deep) < legible {
		light = light.mix(white, 0.04)
	}
	return fmt.Sprintf(":root { --accent: light-dark(%s, %s); --accent-fill: %[1]s; --accent-soft: light-dark(%[3]s, %s); }\n",
		dark, light, pale, deep)
}

// colour is sRGB, from 0 to 1.
type colour [3]float64

func parseColour(hex string) (c colour) {
	for i := range c {
		part, _ := strconv.ParseUint(hex[1+2*i:3+2*i], 16, 8)
		c[i] = float64(part) / 255
	}
	return c
}

func (c colour) String() string {
	return fmt.Sprintf("#%02x%02x%02x", int(math.Round(c[0]*255)), int(math.Round(c[1]*255)), int(math.Round(c[2]*255)))
}

func (c colour) mix(other colour, share float64) colour {
	for i := range c {
		c[i] += (other[i] - c[i]) * share
	}
	return c
}

// luminance and contrast are those of WCAG 2.
func (c colour) luminance() (sum float64) {
	for i, weight := range [3]float64{0.2126, 0.7152, 0.0722} {
		linear := c[i] / 12.92
		if c[i] > 0.04045 {
			linear = math.Pow((c[i]+0.055)/1.055, 2.4)
		}
		sum += weight * linear
	}
	return sum
}

func (c colour) contrast(other colour) float64 {
	a, b := c.luminance()+0.05, other.luminance()+0.05
	return max(a, b) / min(a, b)
}
