package path

import (
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Assign gives an idle slot an item of the batch.
func Assign(_ *table.Work, p *Path, item uint32) {
	p.Stage = starting
	p.Item = item
	p.Sample = 0
}

// Busy reports whether the slot's item has samples left.
func Busy(p *Path) bool { return p.Stage != idle }

// Step advances a path by at most one shadow leg and one ray. The stages stand in the order in which they follow
// each other, so that GPU lanes mostly run the same one.
func Step(sc *table.Scene, work *table.Work, p *Path, counters *table.Counters) {
	if sc.Features.Survey {
		survey(sc, work, p, counters)
		return
	}
	if p.Stage == connecting {
		connect(sc, p, counters)
	}
	if p.Stage == shadowing || sc.Features.Gathering && p.Stage == approaching {
		traceLeg(sc, work, p, counters)
	}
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
	if sc.Features.Gathering && p.Stage == gathering {
		gatherNext(sc, p)
	}
	if p.Stage == flying {
		fly(sc, work, p, counters)
	}
}
