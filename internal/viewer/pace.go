package viewer

import (
	"math"
	"time"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/scene"
)

// The time allowed for a preview of each kind.
const (
	// draftTime leaves room, at ten frames a second, for the browser. An edit waits for two drafts at most.
	draftTime   = 55 * time.Millisecond
	interimTime = 400 * time.Millisecond
	stillTime   = 2500 * time.Millisecond
)

const (
	fewestPixels = 32 * 18
	firstPixels  = 64 * 36 // until a draft has been timed
)

// pace predicts the time of a preview, as that of loading the scene plus so much for each pixel.
type pace struct{ loading, perPixel float64 } // seconds

// note learns from a draft. It believes a slow one sooner than a fast one, since a late frame is worse than a soft one.
func (p *pace) note(draft *tyndall.Image, took time.Duration) {
	loading := draft.Stats.LoadSeconds
	perPixel := max(took.Seconds()-loading, 1e-6) / float64(draft.Width*draft.Height)
	switch {
	case p.perPixel == 0:
		p.perPixel = perPixel // the first loading builds everything, and says nothing of the next
		return
	case perPixel > p.perPixel:
		p.perPixel += 0.6 * (perPixel - p.perPixel)
	default:
		p.perPixel *= math.Pow(perPixel/p.perPixel, 0.3)
	}
	p.loading += 0.3 * (min(loading, draftTime.Seconds()) - p.loading)
}

// scale returns the share of a frame's width and height that can be drawn in a time.
func (p *pace) scale(frame scene.Scene, allowed time.Duration) float64 {
	pixels := float64(firstPixels)
	if p.perPixel > 0 {
		// Where loading alone takes the time, fewer pixels would gain nothing.
		pixels = max(fewestPixels, max(allowed.Seconds()-p.loading, allowed.Seconds()/2)/p.perPixel)
	}
	return min(1, math.Sqrt(pixels/float64(frame.Render.Width*frame.Render.Height)))
}

// stillScale is 1, 1/2, 1/3 or the like: few choices, so that the size holds from one pause to the next.
func (p *pace) stillScale(frame scene.Scene) float64 {
	return 1 / math.Ceil(1/p.scale(frame, stillTime))
}
