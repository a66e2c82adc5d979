package viewer

import (
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/scene"
)

const (
	// pathsInBlock is how many a square of pixels must hold to be compared, so that the map shows the preview's error
	// and not the path tracer's noise. The squares shrink to pixels as paths come in.
	pathsInBlock = 256
	// fewestForNoise is the number of paths a pixel from which their spread is believed.
	fewestForNoise = 4
	// darkShare of the picture's mean is added to both sides of a ratio, so that black against near black is no difference.
	darkShare = 0.01
)

// A difference compares the luminance of the preview with the path tracer's, as shares of the latter's mean.
type difference struct {
	Mean     float64 `json:"mean"`     // negative if the preview is darker
	Absolute float64 `json:"absolute"` // the mean of the blocks' absolute differences
	Block    int     `json:"block"`    // the side of one, in pixels
	Noise    *noise  `json:"noise,omitempty"`
}

type noise struct {
	Mean     float64 `json:"mean"`     // the standard error
	Absolute float64 `json:"absolute"` // what a perfect preview would score
}

// block is sums over a square of pixels.
type block struct{ preview, traced, variance, pixels float64 }

func luminance(r, g, b float64) float64 { return 0.2126*r + 0.7152*g + 0.0722*b }

// compare returns the difference, which is nil if the path trace is black, and its map.
func compare(preview, traced *tyndall.Image) (*difference, *layer) {
	side := int(math.Ceil(math.Sqrt(pathsInBlock / traced.Samples)))
	columns, rows := (traced.Width-1)/side+1, (traced.Height-1)/side+1
	blocks, variance := make([]block, columns*rows), traced.Pass(scene.PassVariance)
	of := func(v []float32) float64 { return luminance(float64(v[0]), float64(v[1]), float64(v[2])) }
	for i := range traced.Width * traced.Height {
		b, v := &blocks[i/traced.Width/side*columns+i%traced.Width/side], variance[3*i:]
		// The channels of one path rise and fall together, so their errors add.
		spread := luminance(math.Sqrt(float64(v[0])), math.Sqrt(float64(v[1])), math.Sqrt(float64(v[2])))
		*b = block{b.preview + of(preview.RGB[3*i:]), b.traced + of(traced.RGB[3*i:]), b.variance + spread*spread, b.pixels + 1}
	}
	var all block
	var apart, spread float64
	for _, b := range blocks {
		all = block{all.preview + b.preview, all.traced + b.traced, all.variance + b.variance, all.pixels + b.pixels}
		apart, spread = apart+math.Abs(b.preview-b.traced), spread+math.Sqrt(b.variance)
	}
	falseColor := &layer{"difference", traced.Width, traced.Height, sync.OnceValue(func() *image.NRGBA {
		out := image.NewNRGBA(image.Rect(0, 0, traced.Width, traced.Height))
		dark := max(darkShare*all.traced/all.pixels, 1e-30)
		for i, b := range blocks {
			shade := ramp(math.Log2((b.preview/b.pixels + dark) / (b.traced/b.pixels + dark)))
			square := image.Rect(0, 0, side, side).Add(image.Pt(i%columns*side, i/columns*side)).Intersect(out.Rect)
			for y := square.Min.Y; y < square.Max.Y; y++ {
				for x := square.Min.X; x < square.Max.X; x++ {
					out.SetNRGBA(x, y, shade)
				}
			}
		}
		return out
	})}
	if !(all.traced > 0) {
		return nil, falseColor
	}
	d := &difference{Mean: all.preview/all.traced - 1, Absolute: apart / all.traced, Block: side}
	if traced.Samples >= fewestForNoise {
		// The mean size of a normal error is sqrt(2/pi) of its standard deviation.
		d.Noise = &noise{Mean: (1 + d.Mean) * math.Sqrt(all.variance) / all.traced, Absolute: math.Sqrt(2/math.Pi) * spread / all.traced}
	}
	return d, falseColor
}

// ramp colours a ratio from two stops under, in blue, to two over, in amber. The page's legend has the same five colours.
func ramp(stops float64) color.NRGBA {
	knots := [...][3]float64{{0xbf, 0xec, 0xff}, {0x2a, 0x7f, 0xd4}, {0x16, 0x18, 0x1d}, {0xd4, 0x66, 0x1c}, {0xff, 0xe6, 0xa8}}
	at := 0.0
	if stops > -2 {
		at = min(stops+2, 4)
	}
	i := min(int(at), 3)
	mix := func(c int) uint8 { return uint8(knots[i][c] + (at-float64(i))*(knots[i+1][c]-knots[i][c]) + 0.5) }
	return color.NRGBA{mix(0), mix(1), mix(2), 0xff}
}
