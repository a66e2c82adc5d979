package refractors

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// item is something to put in a BVH or, once it is in one, a branch.
type item struct {
	bounds bounds
	id     uint32
}

const (
	width = 8
	bins  = 12
	// leverShare is how far a unit change of the normal is taken to move light, as a share of the size of the whole:
	// refraction turns it by about a quarter of that angle, and receivers lie about a quarter of the size away.
	leverShare = 1.0 / 16
)

// grower splits items in two, again and again, and gathers the pieces into wide nodes on the way back up.
type grower struct {
	nodes    *[]table.RefractorNode
	leafSize int
	leaf     func([]item) uint32
	lever    float32
	balanced bool   // halve by count, whatever the beams
	pending  []item // branches that no node holds yet
}

// grow appends a BVH over the items, with at most so many levels, and returns its root. It reorders the items.
func grow(nodes *[]table.RefractorNode, items []item, levels, leafSize int, leaf func([]item) uint32) uint32 {
	all := emptyBounds()
	for i := range items {
		all.add(&items[i].bounds)
	}
	box, before := all.box(0), len(*nodes)
	g := grower{
		nodes: nodes, leafSize: leafSize, leaf: leaf, lever: float32(leverShare * box.Max.Sub(box.Min).Length()),
	}
	for {
		count, height := g.gather(items, 0, g.divideAhead(items, 0))
		if count > 1 {
			g.wrap(0, count)
			height++
		}
		if height <= levels || g.balanced {
			return g.pending[0].id
		}
		*nodes, g.pending, g.balanced = (*nodes)[:before], nil, true
	}
}

// A division is the size of the first part of some items, and the divisions of both parts.
type division struct {
	middle int
	parts  [2]*division
}

// aheadItems is the number of items that are worth a goroutine.
const aheadItems = 128

// divideAhead makes the divisions that gather would, side by side. It leaves those of few items to gather.
func (g *grower) divideAhead(items []item, depth int) *division {
	if len(items) < aheadItems {
		return nil
	}
	d := &division{middle: g.divide(items, depth)}
	var first sync.WaitGroup
	first.Go(func() { d.parts[0] = g.divideAhead(items[:d.middle], depth+1) })
	d.parts[1] = g.divideAhead(items[d.middle:], depth+1)
	first.Wait()
	return d
}

// gather appends up to eight pending branches that hold the items. It returns how many, and their most levels.
// Unless made is nil, the items have been divided by it.
func (g *grower) gather(items []item, depth int, made *division) (count, height int) {
	if len(items) <= g.leafSize {
		all := items[0].bounds
		all.add(&items[len(items)-1].bounds)
		g.pending = append(g.pending, item{all, g.leaf(items)})
		return 1, 0
	}
	var d division
	if made != nil {
		d = *made
	} else {
		d.middle = g.divide(items, depth)
	}
	start := len(g.pending)
	left, leftHeight := g.gather(items[:d.middle], depth+1, d.parts[0])
	right, rightHeight := g.gather(items[d.middle:], depth+1, d.parts[1])
	if left+right <= width {
		return left + right, max(leftHeight, rightHeight)
	}
	// One side has five or more. The other gets a node too, unless that would be less than half full.
	if right >= width/2 {
		g.wrap(start+left, right)
		right, rightHeight = 1, rightHeight+1
	}
	if left >= width/2 {
		g.wrap(start, left)
		left, leftHeight = 1, leftHeight+1
	}
	return left + right, max(leftHeight, rightHeight)
}

// wrap replaces a run of pending branches by a node that holds them.
func (g *grower) wrap(start, count int) {
	node, all := pack(g.pending[start : start+count])
	g.pending = slices.Replace(g.pending, start, start+count, item{all, uint32(len(*g.nodes))})
	*g.nodes = append(*g.nodes, node)
}

// centre returns twice the middle of an item along an axis.
func (it *item) centre(axis int) float32 { return it.bounds.low[axis] + it.bounds.high[axis] }

// divide parts the items by position or by normal, whichever leaves the narrowest beams, and returns the size of the
// first part.
func (g *grower) divide(items []item, depth int) int {
	centres := emptyBounds()
	for i := range items {
		var point bounds
		for axis := range 6 {
			point.low[axis] = items[i].centre(axis)
		}
		point.high = point.low
		centres.add(&point)
	}
	var spans [6]float32
	widest := 0
	for axis := range 6 {
		if spans[axis] = centres.high[axis] - centres.low[axis]; axis >= 3 {
			spans[axis] *= g.lever
		}
		if spans[axis] > spans[widest] {
			widest = axis
		}
	}
	// Near the root every axis is tried, since a few large faces may differ from the rest only in their normals.
	const thoroughLevels, deepest = 3, 64
	best := cut{cost: math.MaxFloat32}
	for axis := 0; axis < 6 && !g.balanced && depth < deepest && len(items) > 4*g.leafSize; axis++ {
		if spans[axis] > 1e-20 && (axis == widest || depth < thoroughLevels) {
			low := centres.low[axis]
			c := g.bestCut(items, cut{axis: axis, low: low, scale: bins / (centres.high[axis] - low)})
			if c.cost < best.cost {
				best = c
			}
		}
	}
	if best.cost == math.MaxFloat32 {
		slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.centre(widest), b.centre(widest)) })
		leaves := (len(items) + g.leafSize - 1) / g.leafSize
		return leaves / 2 * g.leafSize
	}
	first := 0
	for i := range items {
		if best.bin(&items[i]) < best.at {
			items[first], items[i] = items[i], items[first]
			first++
		}
	}
	return first
}

// cut parts items between two of the bins along an axis.
type cut struct {
	axis, at         int
	low, scale, cost float32
}

func (c *cut) bin(it *item) int { return min(int((it.centre(c.axis)-c.low)*c.scale), bins-1) }

// bestCut completes a cut with the place where the beams of the two parts, weighed by their counts, are least.
func (g *grower) bestCut(items []item, c cut) cut {
	var boxes [bins]bounds
	var counts [bins]int
	for i := range boxes {
		boxes[i] = emptyBounds()
	}
	for i := range items {
		bin := c.bin(&items[i])
		boxes[bin].add(&items[i].bounds)
		counts[bin]++
	}
	var after [bins]float32
	box, count := emptyBounds(), 0
	for i := bins - 1; i > 0; i-- {
		box.add(&boxes[i])
		count += counts[i]
		after[i] = box.beam(g.lever) * float32(count)
	}
	box, count, c.cost = emptyBounds(), 0, math.MaxFloat32
	for i := 1; i < bins; i++ {
		box.add(&boxes[i-1])
		count += counts[i-1]
		if cost := box.beam(g.lever)*float32(count) + after[i]; count > 0 && count < len(items) && cost < c.cost {
			c.at, c.cost = i, cost
		}
	}
	return c
}
