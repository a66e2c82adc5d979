package path

import (
	"github.com/tyndall-render/tyndall/internal/kernel/group"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

const (
	// mostRounds bounds the shadow legs of one step.
	mostRounds = 6
	// stragglers is the share of a group that is not worth another round. They carry on in the next step.
	stragglers = 0.25
)

// Assign gives an idle slot an item of the batch.
func Assign(_ *table.Work, p *Path, item uint32) {
	p.Stage = starting
	p.Item = item
	p.Sample = 0
}

// Busy reports whether the slot's item has samples left.
func Busy(p *Path) bool { return p.Stage != idle }

// Step advances a path by at most a few shadow legs and one ray. All paths of a group must take it together, even
// idle ones. The stages stand in the order in which they follow each other, so that most paths take part in each.
func Step(sc *table.Scene, work *table.Work, p *Path, counters *table.Counters) {
	if sc.Features.Survey {
		if Busy(p) {
			survey(sc, work, p, counters)
		}
		return
	}
	illuminate(sc, work, p, counters)
	if p.Stage == leaving {
		leave(sc, p)
	}
	group.Wait()
	if p.Stage == ending {
		end(sc, work, p, counters)
	}
	if p.Stage == starting {
		start(sc, work, p, counters)
	}
	group.Wait()
	if p.Stage == casting {
		cast(sc, p, counters)
	}
	group.Wait()
	if p.Stage == flying {
		fly(sc, work, p, counters)
	}
}

// illuminate works through the connections of a vertex, in rounds of one leg each.
func illuminate(sc *table.Scene, work *table.Work, p *Path, counters *table.Counters) {
	held := false
	for round := range int32(mostRounds) {
		share := group.Share(p.Stage >= gathering && p.Stage <= shadowing && !held)
		if share == 0 || round > 0 && share < stragglers {
			return
		}
		if sc.Features.Gathering && p.Stage == gathering {
			gatherNext(sc, p)
		}
		if p.Stage == connecting && p.Vertex.Pending&ways == 0 {
			drawLight(sc, p)
			resume(p)
		}
		searches := isTimeToSearch(sc, p)
		held = awaitsSearch(sc, p) && !searches
		if p.Stage == connecting && p.Vertex.Pending&ways != 0 && !held {
			connect(sc, p, counters)
		}
		group.Wait()
		if p.Stage == shadowing || sc.Features.Gathering && p.Stage == approaching {
			traceLeg(sc, work, p, counters)
		}
	}
}

func awaitsSearch(sc *table.Scene, p *Path) bool {
	return sc.Features.Refraction && p.Stage == connecting && nextWay(p) == bySearch
}

// isTimeToSearch holds back searches for refracted paths until most of the group has one to make, since a search
// takes as long as all other stages together.
func isTimeToSearch(sc *table.Scene, p *Path) bool {
	if !sc.Features.Refraction {
		group.Wait()
		return false
	}
	waiting := group.Share(awaitsSearch(sc, p))
	busy := group.Share(Busy(p))
	return waiting >= 0.6*busy
}
