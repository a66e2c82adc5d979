package plot

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// density is the pixels in one unit of the layout, which suits dense screens and print.
const density = 2

type point struct{ x, y float64 }

// A canvas draws smooth shapes and text, in units from its top left corner.
type canvas struct {
	image        *image.RGBA
	title, small font.Face
	rasterizer   vector.Rasterizer
}

func newCanvas(width, height int) (*canvas, error) {
	c := &canvas{image: image.NewRGBA(image.Rect(0, 0, width*density, height*density))}
	for i := range c.image.Pix {
		c.image.Pix[i] = 0xff
	}
	var err error
	if c.title, err = newFace(gomedium.TTF, 17); err != nil {
		return nil, err
	}
	c.small, err = newFace(goregular.TTF, 12)
	return c, err
}

func newFace(file []byte, size float64) (font.Face, error) {
	parsed, err := opentype.Parse(file)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: size, DPI: 72 * density})
}

func (c *canvas) polygon(ink color.Color, corners ...point) {
	var box image.Rectangle
	for _, p := range corners {
		x, y := int(p.x*density), int(p.y*density)
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	if box.Empty() || !box.In(c.image.Rect) {
		return
	}
	c.rasterizer.Reset(box.Dx(), box.Dy())
	to := c.rasterizer.MoveTo
	for _, p := range corners {
		to(float32(p.x*density)-float32(box.Min.X), float32(p.y*density)-float32(box.Min.Y))
		to = c.rasterizer.LineTo
	}
	c.rasterizer.ClosePath()
	c.rasterizer.Draw(c.image, box, image.NewUniform(ink), image.Point{})
}

func (c *canvas) line(ink color.Color, width float64, a, b point) {
	length := math.Hypot(b.x-a.x, b.y-a.y)
	if length == 0 {
		return
	}
	x, y := (a.y-b.y)/length*width/2, (b.x-a.x)/length*width/2
	c.polygon(ink, point{a.x + x, a.y + y}, point{b.x + x, b.y + y}, point{b.x - x, b.y - y}, point{a.x - x, a.y - y})
}

// mark draws a regular polygon with a corner on top: with many sides, a dot.
func (c *canvas) mark(ink color.Color, centre point, radius float64, sides int) {
	corners := make([]point, sides)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(sides))
		corners[i] = point{centre.x + radius*sin, centre.y - radius*cos}
	}
	c.polygon(ink, corners...)
}

// Where a point lies along its text.
const (
	left   = 0
	middle = 0.5
	right  = 1
)

// text writes on the baseline through a point, cut short to fit a width. It returns the width that it took.
func (c *canvas) text(face font.Face, ink color.Color, at point, anchor, room float64, text string) float64 {
	width := func(text string) float64 { return float64(font.MeasureString(face, text)) / (64 * density) }
	runes := []rune(text)
	for keep := min(len(runes), int(room)); keep > 0 && width(text) > room; keep-- {
		text = string(runes[:keep-1]) + "…"
	}
	start := fixed.P(int((at.x-anchor*width(text))*density), int(at.y*density))
	(&font.Drawer{Dst: c.image, Src: image.NewUniform(ink), Face: face, Dot: start}).DrawString(text)
	return width(text)
}
