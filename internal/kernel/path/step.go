package path

import (
	"github.com/tyndall-render/tyndall/internal/kernel/group"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

const (
	// mostLegs bounds the shadow legs of one step.
	mostLegs = 6
	// stragglers is the share of a group that is not worth another leg. They carry on in the next step.
	stragglers = 0.2
)

// Step advances a path by at most a few shadow legs and one ray, and leaves one that waits for a solver as it is.
// All paths of a group must take it together, even idle ones. The stages stand in the order in which they follow each
// other, so that most paths take part in each.
func Step(sc *table.Scene, work *table.Work, p *Path, slot *Slot, counters *table.Counters) {
	if sc.Features.Survey {
		if Busy(p) {
			survey(sc, work, p, counters)
		}
		return
	}
	illuminate(sc, work, p, &slot.Roots, counters)
	if p.Stage == leaving {
		leave(sc, p)
	}
	if p.Stage == ending {
		end(sc, work, p, counters)
	}
	if p.Stage == starting {
		start(sc, work, p, counters)
	}
	if p.Stage == casting {
		cast(sc, p, counters)
	}
	if p.Stage == flying {
		fly(sc, work, p, counters)
	}
	// With its first light drawn, the vertex can be searched from before the next step.
	if sc.Features.Refraction && needsLight(p) {
		drawLight(sc, p)
	}
}

// illuminate works through the connections of a vertex, a leg at a time.
func illuminate(sc *table.Scene, work *table.Work, p *Path, roots *[2]manifold.Root, counters *table.Counters) {
	for leg := range int32(mostLegs) {
		share := group.Share(p.Stage >= gathering && p.Stage <= shadowing && NextTask(sc, p) == Stepping)
		if share == 0 || leg > 0 && share < stragglers {
			return
		}
		if sc.Features.Gathering && p.Stage == gathering {
			gatherNext(sc, p)
		}
		if needsLight(p) {
			drawLight(sc, p)
		}
		if p.Stage == connecting && nextWay(p)&knownWays != 0 {
			connect(sc, p, roots)
		}
		if p.Stage == shadowing || sc.Features.Gathering && p.Stage == approaching {
			traceLeg(sc, work, p, counters)
		}
	}
}

func needsLight(p *Path) bool { return p.Stage == connecting && p.Vertex.Pending&ways == 0 }
